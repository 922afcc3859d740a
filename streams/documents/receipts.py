"""Progress as a set of receipts, so that work done twice counts once."""

from collections.abc import Iterable
from functools import partial

from cachetools import LRUCache
from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import Receipt, Run
from streams.records import Usage
from streams.stores.sharing import Recent

DECODED = "decoded"
"""One a range of pages, once the chunker has entered it in the page table."""
CHUNKED = "chunked"
"""One a run, once all its chunks are stored."""
SEARCHABLE = "vectors"
EXTRACTED = "extracted"

RANGE_PAGES = 16
"""The most pages in one range: enough to tell what repeats in the margins, and few enough to share out."""

_NEIGHBOURS = 30
"""Receipts that are read together. So few come in a scan's first request."""


def range_count(page_count: int) -> int:
    return -(-page_count // RANGE_PAGES)


def range_pages(page_count: int, part: int) -> range:
    """Ranges are of equal length, so that the last is never a lone page."""
    count = range_count(page_count)
    return range(part * page_count // count + 1, (part + 1) * page_count // count + 1)


def _key(index: int) -> str:
    return f"{index:08d}"


class Receipts:
    def __init__(self, catalog: Catalog, run: Run) -> None:
        self._catalog = catalog
        self._table = catalog.receipts
        self._run = run

    def _partition(self, branch: str) -> str:
        return f"{self._run.id}/{branch}" + f"/{self._run.repairs}" * bool(self._run.repairs)

    def partitions(self) -> list[str]:
        return [*map(self._partition, (DECODED, CHUNKED, *self._run.branches))]

    async def add(self, receipts: Iterable[Receipt]) -> None:
        for receipt in receipts:
            await self._table.put(self._partition(receipt.branch), _key(receipt.index), receipt)

    async def remove(self, receipt: Receipt) -> None:
        await self._table.put(self._partition(receipt.branch), _key(receipt.index), None)

    async def has(self, branch: str, index: int = 0) -> bool:
        return await self._table.get(self._partition(branch), _key(index)) is not None

    async def of(self, branch: str) -> list[Receipt]:
        return await self._table.values(self._partition(branch))

    async def among(self, branch: str, indexes: range) -> set[int]:
        """Those that have their receipt."""
        found = set[int]()
        if indexes:
            async for _, receipt in self._table.scan(self._partition(branch), _key(indexes.start)):
                if receipt.index >= indexes.stop:
                    break
                found.add(receipt.index)
        return found

    async def of_chunks(self) -> list[Receipt]:
        return [receipt for branch in self._run.branches for receipt in await self.of(branch)]

    async def counts(self) -> dict[str, int]:
        return {branch: len(await self.of(branch)) for branch in (DECODED, CHUNKED, *self._run.branches)}

    async def drop(self) -> None:
        """Also those of a repair that a crash kept from starting."""
        for repairs in range(self._run.repairs + 2):
            for partition in Receipts(self._catalog, replace(self._run, repairs=repairs)).partitions():
                await self._table.drop(partition)


class Counts:
    """Counts a run's receipts, remembering where the first gap was so as not to read all of them each time."""

    def __init__(self, catalog: Catalog, trusted_seconds: float) -> None:
        self._catalog = catalog
        self._is_near = not trusted_seconds
        self._gaps = LRUCache[tuple[str, int, str], int](4096)
        self._reads = Recent[set[int]](10 * trusted_seconds)  # To miss a receipt only repeats some work.

    def at_least(self, run: Run, branch: str) -> int:
        """How many chunks this process knows to be through the branch."""
        return self._gaps.get((run.id, run.attempt, branch), 0)

    async def has(self, run: Run, branch: str, index: int, lately: bool = False) -> bool:
        """Neighbouring chunks share a read of a distant catalog. With `lately`, it may miss a new receipt."""
        if index < self.at_least(run, branch):
            return True
        if self._is_near:
            return await Receipts(self._catalog, run).has(branch, index)
        start = index - index % _NEIGHBOURS
        key = (run.try_id, branch, start)
        if not lately or (found := self._reads.known(key)) is None:
            read = partial(Receipts(self._catalog, run).among, branch, range(start, start + _NEIGHBOURS))
            found = await self._reads.read(key, read)
        return index in found

    def slowest_first(self, run: Run, branches: Iterable[str]) -> list[str]:
        """Whoever waits for all of them then mostly needs to read only one."""
        return sorted(branches, key=partial(self.at_least, run))

    async def below(self, run: Run, branch: str, end: int) -> int:
        """How many of the first `end` chunks are through the branch."""
        key = (run.id, run.attempt, branch)
        start = gap = min(self._gaps.get(key, 0), end)
        found = await Receipts(self._catalog, run).among(branch, range(start, end))
        while gap in found:
            gap += 1
        self._gaps[key] = max(gap, self._gaps.get(key, 0))
        return start + len(found)


def total_usage(receipts: Iterable[Receipt]) -> Usage:
    usages = [receipt.usage for receipt in receipts if receipt.usage]
    return Usage(*[sum(getattr(usage, field) for usage in usages) for field in Usage.__struct_fields__])
