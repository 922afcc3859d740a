"""Small values by table, partition and key: what the catalog is built on."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Table:
    name: str
    guarded: bool = False
    """Changed only by `swap`, or dropped. Cassandra cannot mix conditional and plain writes safely."""
    buckets: int = 1
    """How many pieces a back end may spread one partition over, by a hash of the key. Fixed for good."""
    passing: bool = False
    """A work list: every entry is removed again, and one that came back would only be looked at once more."""


class TableStore(Protocol):
    """A read sees every write that was confirmed before it began. Tables come into being on first use."""

    async def get(self, table: Table, partition: str, key: str) -> bytes | None: ...

    async def put(self, table: Table, partition: str, values: Mapping[str, bytes | None]) -> None:
        """Sets each key, or removes it if its value is None. Not atomic."""

    async def swap(self, table: Table, partition: str, key: str, old: bytes | None, new: bytes | None) -> bool:
        """Compare and set; None stands for an absent key. After Unavailable, the swap may have happened or not."""

    def scan(self, table: Table, partition: str, start: str = "") -> AsyncIterator[tuple[str, bytes]]:
        """The partition's entries from the key `start` on, in code point order, fetched a page at a time."""

    def everywhere(self, table: Table) -> AsyncIterator[bytes]:
        """The values of all partitions. It is slow, and may give those of other installations on the same server."""

    async def drop(self, table: Table, partition: str) -> None:
        """Removes a partition that nobody will use again."""
