"""Finds documents by their details, without reading any others."""

import struct
from collections.abc import AsyncIterator

from streams.catalog.details import Details, Value
from streams.catalog.table import TypedTable
from streams.names import scope_key
from streams.records import Scope
from streams.stores.tables import Table, TableStore

_PART = "\x01"
"""Sorts before every character that a key, value or id may hold."""
_PAST_PART = "\x02"


def type_of(value: Value) -> str:
    return "boolean" if isinstance(value, bool) else "text" if isinstance(value, str) else "number"


def _sortable(value: Value) -> str:
    """Sorts as the values of its type do. Integers past 2**53 may share one."""
    if isinstance(value, str | bool):
        return str(value)
    (bits,) = struct.unpack(">Q", struct.pack(">d", value + 0.0))
    return f"{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"


class AttributeIndex:
    """It lists every document that has a value, and until the sweep also some that had it. So check the document."""

    def __init__(self, store: TableStore) -> None:
        self._table = TypedTable(store, Table("attributes", buckets=16), str)

    def _keys(self, doc_id: str, details: Details) -> list[str]:
        return [
            _PART.join((key, type_of(value), _sortable(value), doc_id, details.revision))
            for key, value in details.indexed()
        ]

    async def add(self, scope: Scope, doc_id: str, details: Details) -> None:
        await self._table.put_all(scope_key(scope), dict.fromkeys(self._keys(doc_id, details), doc_id))

    async def remove(self, scope: Scope, doc_id: str, details: Details) -> None:
        await self._table.put_all(scope_key(scope), dict.fromkeys(self._keys(doc_id, details)))

    async def between(self, scope: Scope, key: str, low: Value | None, high: Value | None) -> AsyncIterator[str]:
        """The ids of documents with a value from `low` to `high`, both included, of the type of whichever is given."""
        bound = high if low is None else low
        assert bound is not None
        prefix = _PART.join((key, type_of(bound), ""))
        start = prefix + ("" if low is None else _sortable(low))
        end = None if high is None else prefix + _sortable(high) + _PAST_PART
        async for found, doc_id in self._table.scan(scope_key(scope), start, prefix):
            if end and found >= end:
                return
            yield doc_id

    async def having(self, scope: Scope, key: str, of_type: str | None = None) -> AsyncIterator[str]:
        """The ids of documents with any value for the key, in the order of the values."""
        prefix = _PART.join((key, *filter(None, [of_type]), ""))
        async for _, doc_id in self._table.scan(scope_key(scope), prefix=prefix):
            yield doc_id

    async def keys(self, scope: Scope) -> AsyncIterator[str]:
        """One read for each."""
        start = ""
        while found := await anext(self._table.scan(scope_key(scope), start), None):
            key = found[0].partition(_PART)[0]
            yield key
            start = key + _PAST_PART
