"""A table with a type."""

from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from streams.stores.tables import Table, TableStore

T = TypeVar("T")

ALL = "all"
"""The partition of a table that has only one."""


class TypedTable(Generic[T]):
    def __init__(self, store: TableStore, table: Table, kind: type[T]) -> None:
        self.name = table.name
        self._store = store
        self._table = table
        self._decode = msgspec.json.Decoder(kind).decode

    async def get(self, partition: str, key: str) -> T | None:
        data = await self._store.get(self._table, partition, key)
        return None if data is None else self._decode(data)

    async def put(self, partition: str, key: str, value: T | None) -> None:
        """None removes the key."""
        await self.put_all(partition, {key: value})

    async def put_all(self, partition: str, values: Mapping[str, T | None]) -> None:
        assert not self._table.guarded
        await self._store.put(self._table, partition, {key: _encode(value) for key, value in values.items()})

    async def swap(self, partition: str, key: str, old: T | None, new: T | None) -> bool:
        """Compare and set. Compares values, not bytes, since an earlier release may have written fewer fields."""
        if await self._store.swap(self._table, partition, key, expected := _encode(old), _encode(new)):
            return True
        data = await self._store.get(self._table, partition, key)
        if data == expected or (None if data is None else self._decode(data)) != old:
            return False
        return await self._store.swap(self._table, partition, key, data, _encode(new))

    async def update(self, partition: str, key: str, change: Callable[[T | None], T | None]) -> T | None:
        """Applies `change` by compare-and-set and returns the result. It may be called several times."""
        while True:
            data = await self._store.get(self._table, partition, key)
            old = None if data is None else self._decode(data)
            new = change(old)
            if new == old or await self._store.swap(self._table, partition, key, data, _encode(new)):
                return new

    async def put_if_absent(self, partition: str, key: str, value: T) -> T:
        """Returns what is stored afterwards: `value`, or what another writer put first."""
        if await self._store.swap(self._table, partition, key, None, _encode(value)):
            return value
        stored = await self.update(partition, key, lambda old: value if old is None else old)
        assert stored is not None
        return stored

    async def scan(self, partition: str, start: str = "", prefix: str = "") -> AsyncIterator[tuple[str, T]]:
        async for key, data in self._store.scan(self._table, partition, max(start, prefix)):
            if not key.startswith(prefix):
                return
            yield key, self._decode(data)

    async def values(self, partition: str, prefix: str = "") -> list[T]:
        return [value async for _, value in self.scan(partition, prefix=prefix)]

    def scan_bytes(self, partition: str) -> AsyncIterator[tuple[str, bytes]]:
        return self._store.scan(self._table, partition)

    async def load(self, partition: str, values: Mapping[str, bytes]) -> None:
        """Stores what `scan_bytes` gave."""
        if not self._table.guarded:
            return await self._store.put(self._table, partition, values)
        for key, value in values.items():
            await self._store.swap(
                self._table, partition, key, await self._store.get(self._table, partition, key), value
            )
        return None

    async def everywhere(self) -> AsyncIterator[T]:
        async for data in self._store.everywhere(self._table):
            yield self._decode(data)

    async def drop(self, partition: str) -> None:
        await self._store.drop(self._table, partition)


def tables_in(*holders: object) -> "list[TypedTable[Any]]":
    """The tables among these objects and their attributes."""
    members = [each for holder in holders for each in (holder, *getattr(holder, "__dict__", {}).values())]
    return [each for each in members if isinstance(each, TypedTable)]


def _encode(value: object) -> bytes | None:
    return None if value is None else msgspec.json.encode(value)
