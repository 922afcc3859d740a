"""The catalog's tables in SQLite."""

from collections.abc import AsyncIterator, Mapping

from streams.stores.sqlite.database import Database
from streams.stores.tables import Table

_PARTITION = "FROM entries WHERE name = ? AND partition = ?"
_ENTRY = "name = ? AND partition = ? AND key = ?"


class SqliteTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, table: Table, partition: str, key: str) -> bytes | None:
        found = self._database.read(f"SELECT value FROM entries WHERE {_ENTRY}", (table.name, partition, key))
        return found[0][0] if found else None

    async def put(self, table: Table, partition: str, values: Mapping[str, bytes | None]) -> None:
        changes = [_change((table.name, partition, key), value) for key, value in values.items()]
        if len(changes) == 1:
            await self._database.write(*changes[0])
        elif changes:
            async with self._database.writing() as connection:
                for sql, parameters in changes:
                    connection.execute(sql, parameters)

    async def swap(self, table: Table, partition: str, key: str, old: bytes | None, new: bytes | None) -> bool:
        where, write = (table.name, partition, key), self._database.write
        if old is None and new is None:
            return await self.get(table, partition, key) is None
        if old is None:
            return bool(await write("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)", (*where, new)))
        if new is None:
            return bool(await write(f"DELETE FROM entries WHERE {_ENTRY} AND value = ?", (*where, old)))
        return bool(await write(f"UPDATE entries SET value = ? WHERE {_ENTRY} AND value = ?", (new, *where, old)))

    async def scan(self, table: Table, partition: str, start: str = "") -> AsyncIterator[tuple[str, bytes]]:
        compare, size = ">=", 8  # Many scans stop after an entry or two.
        while True:
            sql = f"SELECT key, value {_PARTITION} AND key {compare} ? ORDER BY key LIMIT ?"
            page = self._database.read(sql, (table.name, partition, start, size))
            for entry in page:
                yield entry
            if len(page) < size:
                return
            compare, start, size = ">", page[-1][0], 500

    async def everywhere(self, table: Table) -> AsyncIterator[bytes]:
        for (partition,) in self._database.read("SELECT DISTINCT partition FROM entries WHERE name = ?", (table.name,)):
            async for _, value in self.scan(table, partition):
                yield value

    async def drop(self, table: Table, partition: str) -> None:
        await self._database.write(f"DELETE {_PARTITION}", (table.name, partition))


def _change(where: tuple[str, str, str], value: bytes | None) -> tuple[str, tuple[object, ...]]:
    if value is None:
        return f"DELETE FROM entries WHERE {_ENTRY}", where
    return "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", (*where, value)
