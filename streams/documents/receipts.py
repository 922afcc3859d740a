"""Progress as a set of receipts, so that work done twice counts once."""

from collections.abc import Iterable

from streams.catalog import Catalog
from streams.catalog.entries import Receipt, Run
from streams.records import Usage

DECODED = "decoded"
"""One a range of pages, once the chunker has entered it in the page table."""
CHUNKED = "chunked"
"""One a run, once all its chunks are stored and sent."""
SEARCHABLE = "vectors"

RANGE_PAGES = 16
"""The most pages in one range: enough to tell what repeats in the margins, and few enough to share out."""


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
        self._table = catalog.receipts
        self._run = run

    def _partition(self, branch: str) -> str:
        return f"{self._run.id}/{branch}"

    async def add(self, receipts: Iterable[Receipt]) -> None:
        for receipt in receipts:
            await self._table.put(self._partition(receipt.branch), _key(receipt.index), receipt)

    async def remove(self, receipt: Receipt) -> None:
        await self._table.put(self._partition(receipt.branch), _key(receipt.index), None)

    async def has(self, branch: str, index: int = 0) -> bool:
        return await self._table.get(self._partition(branch), _key(index)) is not None

    async def of(self, branch: str) -> list[Receipt]:
        return await self._table.values(self._partition(branch))

    async def first_missing(self, branch: str, start: int = 0) -> int:
        async for _, receipt in self._table.scan(self._partition(branch), _key(start)):
            if receipt.index != start:
                break
            start += 1
        return start

    async def of_chunks(self) -> list[Receipt]:
        return [receipt for branch in self._run.branches for receipt in await self.of(branch)]

    async def counts(self) -> dict[str, int]:
        return {branch: len(await self.of(branch)) for branch in (DECODED, CHUNKED, *self._run.branches)}

    async def drop(self) -> None:
        for branch in (DECODED, CHUNKED, *self._run.branches):
            await self._table.drop(self._partition(branch))


def total_usage(receipts: Iterable[Receipt]) -> Usage:
    usages = [receipt.usage for receipt in receipts if receipt.usage]
    return Usage(*[sum(getattr(usage, field) for usage in usages) for field in Usage.__struct_fields__])
