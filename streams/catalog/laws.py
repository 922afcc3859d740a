"""Finds laws by their names and their clauses, and what cites a law, without reading any other document."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping

import msgspec
from msgspec import Struct

from streams.catalog.table import TypedTable
from streams.names import digest, scope_key
from streams.records import Scope
from streams.stores.tables import Table, TableStore

_PART = "\x01"
"""Sorts before every character that a key may hold."""
_NAME, _HEAD = "n", "h"
_WRITES_AT_ONCE = 16


class Listed(Struct, array_like=True):
    """It counts only while the document's live run has this structure part. The sweep removes it with the part."""

    doc_id: str
    part_id: str
    fit: int = 0
    """Of a name: how surely it stands for the law."""
    references: bytes = b""
    """Of a citing document: its references to one clause of the law, packed."""
    style: str = ""
    """Of a clause: what the law calls its clauses. Empty if it is not known."""


class _Written(Struct):
    """The keys of one part, by partition."""

    laws: dict[str, list[str]]
    citing: dict[str, list[str]]


class LawIndex:
    def __init__(self, store: TableStore) -> None:
        self._laws = TypedTable(store, Table("laws", buckets=4), Listed)
        self._citing = TypedTable(store, Table("citing"), Listed)
        self._written = TypedTable(store, Table("law_keys"), _Written)

    async def add(
        self,
        scope: Scope,
        doc_id: str,
        part_id: str,
        names: Mapping[str, int],
        heads: Iterable[str],
        style: str,
        cited: Mapping[str, Mapping[str, bytes]],
    ) -> None:
        """`cited` is by a law's name, then by the head of a target."""

        def key(*parts: str) -> str:
            return _PART.join((*parts, doc_id, part_id))

        own = {key(_NAME, name): Listed(doc_id, part_id, fit) for name, fit in names.items()}
        own |= {key(_HEAD, head): Listed(doc_id, part_id, style=style) for head in heads}
        citing = {
            _partition(scope, name): {key(head): Listed(doc_id, part_id, 0, each) for head, each in by_head.items()}
            for name, by_head in cited.items()
        }
        # The keys are noted first, so that the sweep finds them wherever this stops.
        written = _Written({scope_key(scope): [*own]}, {partition: [*rows] for partition, rows in citing.items()})
        await self._written.put(part_id, digest(written.laws, written.citing), written)
        await self._laws.put_all(scope_key(scope), own)
        await _put(self._citing, citing)

    async def remove(self, part_id: str) -> None:
        async for key, written in self._written.scan(part_id):
            for table, partitions in ((self._laws, written.laws), (self._citing, written.citing)):
                await _put(table, {partition: dict.fromkeys(keys) for partition, keys in partitions.items()})
            await self._written.put(part_id, key, None)

    async def entries_of(self, part_id: str) -> AsyncIterator[tuple[str, str, dict[str, bytes]]]:
        """For a backup, those of a part that do not stand in its collection's partition: table, partition, values."""
        async for key, written in self._written.scan(part_id):
            yield self._written.name, part_id, {key: msgspec.json.encode(written)}
            for partition, keys in written.citing.items():
                found = {each: await self._citing.get(partition, each) for each in keys}
                yield self._citing.name, partition, {k: msgspec.json.encode(v) for k, v in found.items() if v}

    async def named(self, scope: Scope, name: str) -> list[Listed]:
        return await self._laws.values(scope_key(scope), _PART.join((_NAME, name, "")))

    async def having(self, scope: Scope, head: str) -> AsyncIterator[Listed]:
        """The documents with a clause, recital, annex or heading of this number, in the order of their ids."""
        async for _, listed in self._laws.scan(scope_key(scope), prefix=_PART.join((_HEAD, head, ""))):
            yield listed

    async def citing(self, scope: Scope, name: str, head: str | None) -> list[Listed]:
        """With no head, what cites the law or anything in it."""
        return await self._citing.values(_partition(scope, name), "" if head is None else head + _PART)


def _partition(scope: Scope, name: str) -> str:
    return digest(scope_key(scope), name)


async def _put(table: TypedTable[Listed], partitions: Mapping[str, Mapping[str, Listed | None]]) -> None:
    rows = [*partitions.items()]
    for start in range(0, len(rows), _WRITES_AT_ONCE):
        await asyncio.gather(*[table.put_all(*each) for each in rows[start : start + _WRITES_AT_ONCE]])
