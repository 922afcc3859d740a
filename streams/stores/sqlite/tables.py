"""The catalog's tables in SQLite."""

from collections.abc import AsyncIterator, Mapping
from sqlite3 import Connection

from streams.stores.sqlite.database import Database
from streams.stores.tables import Table

_PARTITION = "FROM entries WHERE name = ? AND partition = ?"


class SqliteTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _get(self, table: Table, partition: str, key: str) -> bytes | None:
        found = self._database.read(f"SELECT value {_PARTITION} AND key = ?", (table.name, partition, key))
        return found[0][0] if found else None

    async def get(self, table: Table, partition: str, key: str) -> bytes | None:
        return self._get(table, partition, key)

    async def put(self, table: Table, partition: str, values: Mapping[str, bytes | None]) -> None:
        if not values:
            return
        async with self._database.writing() as connection:
            for key, value in values.items():
                _set(connection, (table.name, partition, key), value)

    async def swap(self, table: Table, partition: str, key: str, old: bytes | None, new: bytes | None) -> bool:
        async with self._database.writing() as connection:
            if self._get(table, partition, key) != old:
                return False
            _set(connection, (table.name, partition, key), new)
            return True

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
        async with self._database.writing() as connection:
            connection.execute(f"DELETE {_PARTITION}", (table.name, partition))


def _set(connection: Connection, where: tuple[str, str, str], value: bytes | None) -> None:
    if value is None:
        connection.execute(f"DELETE {_PARTITION} AND key = ?", where)
    else:
        connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", (*where, value))
