"""Rows in Cassandra: a typed table for each layout of a schema, an index, and each run's list of what it wrote."""

import asyncio
from collections.abc import AsyncIterator, Sequence

import msgspec
from cassandra.query import UNSET_VALUE

from streams.records import Evidence, Metadata, Row, RowField, RowSchema, Scope
from streams.stores.cassandra.database import Database, Query
from streams.stores.rows import StoredRow, columns, comparable, index_fields, row_key, table_name, typed, values_of

BUCKETS = "0123456789abcdef"
"""A table, and the rows with one indexed value, are spread over partitions by the first digit of the key."""

_TYPES = {"string": "text", "integer": "bigint", "number": "double", "boolean": "boolean", "date": "date"}
_SHARED = (
    """CREATE TABLE IF NOT EXISTS row_index (
        part text, row_key text, run_id text, PRIMARY KEY (part, row_key, run_id))""",
    """CREATE TABLE IF NOT EXISTS row_writes (
        part text, chunk_index int, place int, row_key text, index_parts frozen<list<text>>,
        PRIMARY KEY (part, chunk_index, place))""",
)
_decode = msgspec.json.Decoder(Evidence).decode


class CassandraRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def _exists(self, schema: RowSchema) -> bool:
        return await self._database.has_table(table_name(schema))

    async def _table(self, schema: RowSchema) -> str:
        """Only a write makes one."""
        table = table_name(schema)
        fields = ", ".join(f"{name} {_TYPES[field.type]}" for name, field in columns(schema).items())
        create = f"""CREATE TABLE IF NOT EXISTS {table} (
            part text, row_key text, run_id text, chunk_index int, place int, evidence blob, {fields},
            PRIMARY KEY (part, row_key, run_id, chunk_index, place))"""
        await self._database.define(table, (*_SHARED, create))
        return table

    def _part(self, scope: Scope, bucket: str, *within: str) -> str:
        return self._database.key(scope.user, scope.collection, bucket, *within)

    def _index_part(self, scope: Scope, bucket: str, table: str, field: RowField, value: str) -> str:
        return self._part(scope, bucket, table, field.name, comparable(value))

    async def add(self, metadata: Metadata, chunk_index: int, schema: RowSchema, rows: Sequence[Row]) -> None:
        table, scope, run_id = await self._table(schema), metadata.scope, metadata.run_id
        names = ["part", "row_key", "run_id", "chunk_index", "place", "evidence", *columns(schema)]
        insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        note = "INSERT INTO row_writes (part, chunk_index, place, row_key, index_parts) VALUES (?, ?, ?, ?, ?)"
        index = "INSERT INTO row_index (part, row_key, run_id) VALUES (?, ?, ?)"
        notes: list[Query] = []
        writes: list[Query] = []
        for place, row in enumerate(rows):
            key, values = row_key(schema, row.values), row.values
            indexed = [field for field in index_fields(schema) if field.name in values]
            parts = [self._index_part(scope, key[0], table, field, values[field.name]) for field in indexed]
            # Binding None would write a tombstone.
            cells = [typed(f, values[f.name]) if f.name in values else UNSET_VALUE for f in schema.fields]
            where = (self._part(scope, key[0]), key, run_id, chunk_index, place)
            notes.append((note, (self._database.key(run_id, table), chunk_index, place, key, parts)))
            writes.append((insert, (*where, msgspec.json.encode(row.evidence), *cells)))
            writes += [(index, (part, key, run_id)) for part in parts]
        await self._database.execute_all(notes)  # First, so that a purge finds even what a crash left half written.
        await self._database.execute_all(writes)

    async def _select(self, schema: RowSchema, where: str, *parameters: str) -> AsyncIterator[StoredRow]:
        if not await self._exists(schema):
            return
        cql = f"SELECT row_key, evidence, {', '.join(columns(schema))} FROM {table_name(schema)} WHERE {where}"
        async for key, evidence, *cells in self._database.rows(cql, parameters):
            yield StoredRow(key, Row(values_of(schema, cells), _decode(evidence)))

    async def scan(self, scope: Scope, schema: RowSchema) -> AsyncIterator[StoredRow]:
        for bucket in BUCKETS:
            async for row in self._select(schema, "part = ?", self._part(scope, bucket)):
                yield row

    def by_key(self, scope: Scope, schema: RowSchema, key: str) -> AsyncIterator[StoredRow]:
        return self._select(schema, "part = ? AND row_key = ?", self._part(scope, key[0]), key)

    async def keys_with(self, scope: Scope, schema: RowSchema, field: RowField, value: str) -> set[str]:
        if not await self._exists(schema):
            return set()
        table, cql = table_name(schema), "SELECT row_key FROM row_index WHERE part = ?"
        parts = [self._index_part(scope, bucket, table, field, value) for bucket in BUCKETS]
        found = await asyncio.gather(*[self._database.execute(cql, (part,)) for part in parts])
        return {key for rows in found for (key,) in rows}

    async def count(self, metadata: Metadata, schema: RowSchema) -> int:
        if not await self._exists(schema):
            return 0
        table, run_id = table_name(schema), metadata.run_id
        notes = await self._database.execute(
            "SELECT row_key FROM row_writes WHERE part = ?", [self._database.key(run_id, table)]
        )
        cql, count = f"SELECT count(*) FROM {table} WHERE part = ? AND row_key = ? AND run_id = ?", 0
        for (key,) in {*notes}:
            count += (await self._database.execute(cql, (self._part(metadata.scope, key[0]), key, run_id)))[0][0]
        return count

    async def purge(self, metadata: Metadata, schema: RowSchema) -> None:
        if not await self._exists(schema):
            return
        table, run_id = table_name(schema), metadata.run_id
        notes, own = self._database.key(run_id, table), "WHERE part = ? AND row_key = ? AND run_id = ?"
        written = await self._database.execute(
            "SELECT chunk_index, place, row_key, index_parts FROM row_writes WHERE part = ?", (notes,)
        )
        deletes: list[Query] = []
        for _, _, key, parts in written:
            deletes.append((f"DELETE FROM {table} {own}", (self._part(metadata.scope, key[0]), key, run_id)))
            deletes += [(f"DELETE FROM row_index {own}", (part, key, run_id)) for part in parts or ()]
        await self._database.execute_all(deletes)
        # One by one, so that the note of a late write stays for the next purge.
        forget = "DELETE FROM row_writes WHERE part = ? AND chunk_index = ? AND place = ?"
        await self._database.execute_all((forget, (notes, chunk_index, place)) for chunk_index, place, _, _ in written)
