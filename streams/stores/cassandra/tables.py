"""The catalog's tables in Cassandra. They share three CQL tables, so a new one needs no DDL."""

import asyncio
import heapq
import zlib
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Mapping
from weakref import WeakValueDictionary

from streams.errors import Unavailable
from streams.stores.cassandra.database import PAGE_ROWS, Database, Query
from streams.stores.tables import Table

_PARTITION = "name = ? AND part = ? AND bucket = ?"
_ENTRY = f"{_PARTITION} AND key = ?"
_BUCKETS = "name = ? AND part = ? AND bucket IN ?"
_FIRST_PAGE = 32
"""Entries of each bucket. Many scans stop after one or two."""
_SWAP_TRIES = 5

Place = tuple[str, str, int, str]


def _home(table: Table) -> str:
    return "guarded_entries" if table.guarded else "passing_entries" if table.passing else "plain_entries"


class CassandraTables:
    """A swap commits to a quorum before it is confirmed, so a plain quorum read sees it, and needs no Paxos round."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._swapping: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    def _place(self, table: Table, partition: str, key: str) -> Place:
        return table.name, self._database.key(partition), zlib.crc32(key.encode()) % table.buckets, key

    def _buckets(self, table: Table, partition: str) -> tuple[str, str, list[int]]:
        return table.name, self._database.key(partition), [*range(table.buckets)]

    async def get(self, table: Table, partition: str, key: str) -> bytes | None:
        cql = f"SELECT value FROM {_home(table)} WHERE {_ENTRY}"
        found = await self._database.execute(cql, self._place(table, partition, key))
        return found[0][0] if found else None

    async def put(self, table: Table, partition: str, values: Mapping[str, bytes | None]) -> None:
        changes = defaultdict(list)
        for key, value in values.items():
            cql, parameters = _change(table, self._place(table, partition, key), value)
            changes[cql].append(parameters)
        for cql, rows in changes.items():
            await self._database.execute_many(cql, rows)

    async def swap(self, table: Table, partition: str, key: str, old: bytes | None, new: bytes | None) -> bool:
        place = self._place(table, partition, key)
        cql, parameters = _change(table, place, new)
        # Paxos orders a whole partition, and rounds that meet there both start over.
        async with self._swapping.setdefault(place[:3], asyncio.Lock()):
            tries = 0
            while True:
                try:
                    is_applied = await self._database.applied(f"{cql} IF value = ?", (*parameters, old))
                    if tries and not is_applied:  # What stands in its way may be the earlier try, arriving late.
                        raise Unavailable("Cassandra", "a compare-and-set timed out, and its outcome is not known.")
                    return is_applied
                except Unavailable:
                    # Contention also ends in a timeout, so find out what came of it before calling it an outage.
                    found = await self._database.settled(f"SELECT value FROM {_home(table)} WHERE {_ENTRY}", place)
                    current = found[0][0] if found else None
                    if current == new:
                        return True
                    if current != old or (tries := tries + 1) == _SWAP_TRIES:
                        raise

    async def scan(self, table: Table, partition: str, start: str = "") -> AsyncIterator[tuple[str, bytes]]:
        """One request starts every bucket; only a bucket that runs dry is asked again."""
        select = f"SELECT bucket, key, value FROM {_home(table)} WHERE"
        name, part, buckets = self._buckets(table, partition)
        cql = f"{select} {_BUCKETS} AND key >= ? PER PARTITION LIMIT {_FIRST_PAGE}"
        pages: dict[int, deque[tuple[str, bytes, int]]] = defaultdict(deque)
        for bucket, key, value in await self._database.unpaged(cql, (name, part, buckets, start)):
            pages[bucket].append((key, value, bucket))
        unfinished = {bucket for bucket, page in pages.items() if len(page) == _FIRST_PAGE}
        heads = sorted(page.popleft() for page in pages.values())
        while heads:
            key, value, bucket = heapq.heappop(heads)
            yield key, value
            if not pages[bucket] and bucket in unfinished:
                cql = f"{select} {_PARTITION} AND key > ? LIMIT {PAGE_ROWS}"
                found = await self._database.unpaged(cql, (name, part, bucket, key))
                pages[bucket].extend((row[1], row[2], bucket) for row in found)
                if len(found) < PAGE_ROWS:
                    unfinished.remove(bucket)
            if pages[bucket]:
                heapq.heappush(heads, pages[bucket].popleft())

    async def everywhere(self, table: Table) -> AsyncIterator[bytes]:
        cql = f"SELECT value FROM {_home(table)} WHERE name = ? ALLOW FILTERING"
        async for (value,) in self._database.rows(cql, [table.name]):
            yield value

    async def drop(self, table: Table, partition: str) -> None:
        await self._database.execute(f"DELETE FROM {_home(table)} WHERE {_BUCKETS}", self._buckets(table, partition))


def _change(table: Table, place: Place, value: bytes | None) -> Query:
    if value is None:
        return f"DELETE FROM {_home(table)} WHERE {_ENTRY}", place
    return f"UPDATE {_home(table)} SET value = ? WHERE {_ENTRY}", (value, *place)
