"""Rows in SQLite: a table for each layout of a schema, with an index on each key and index field."""

from collections.abc import AsyncIterator, Sequence

import msgspec

from streams.names import scope_key
from streams.records import Evidence, Metadata, Row, RowField, RowSchema, Scope
from streams.stores.rows import StoredRow, columns, comparable, index_fields, row_key, table_name, typed, values_of
from streams.stores.sqlite.database import Database

_PAGE = 1000
_TYPES = {"string": "TEXT", "integer": "INTEGER", "number": "REAL", "boolean": "INTEGER", "date": "TEXT"}
_decode = msgspec.json.Decoder(Evidence).decode


def _match_column(schema: RowSchema, field: RowField) -> str:
    return f"match{schema.fields.index(field) + 1}"


class SqliteRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _exists(self, schema: RowSchema) -> bool:
        return bool(self._database.read("SELECT 1 FROM sqlite_master WHERE name = ?", (table_name(schema),)))

    async def _create(self, schema: RowSchema) -> None:
        table, matches = table_name(schema), [_match_column(schema, field) for field in index_fields(schema)]
        fields = [
            *[f"{name} {_TYPES[field.type]}" for name, field in columns(schema).items()],
            *[f"{name} TEXT" for name in matches],
        ]
        async with self._database.writing() as connection:
            connection.execute(
                f"""CREATE TABLE IF NOT EXISTS {table} (
                    scope TEXT NOT NULL, run_id TEXT NOT NULL, chunk_index INTEGER NOT NULL, place INTEGER NOT NULL,
                    row_key TEXT NOT NULL, evidence BLOB NOT NULL, {", ".join(fields)},
                    UNIQUE (run_id, chunk_index, place))"""
            )
            connection.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_scope ON {table} (scope)")
            for name in ("row_key", *matches):
                connection.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_{name} ON {table} ({name}, scope)")

    async def add(self, metadata: Metadata, chunk_index: int, schema: RowSchema, rows: Sequence[Row]) -> None:
        if not self._exists(schema):
            await self._create(schema)
        owner = (scope_key(metadata.scope), metadata.run_id, chunk_index)
        async with self._database.writing() as connection:
            for place, row in enumerate(rows):
                cells = (
                    *owner,
                    place,
                    row_key(schema, row.values),
                    msgspec.json.encode(row.evidence),
                    *[_cell(field, row.values.get(field.name)) for field in schema.fields],
                    *[comparable(row.values.get(field.name, "")) or None for field in index_fields(schema)],
                )
                marks = ", ".join("?" * len(cells))
                connection.execute(f"INSERT OR IGNORE INTO {table_name(schema)} VALUES ({marks})", cells)

    async def _select(self, schema: RowSchema, where: str, *parameters: str) -> AsyncIterator[StoredRow]:
        sql = (
            f"SELECT rowid, row_key, evidence, {', '.join(columns(schema))} FROM {table_name(schema)} "
            f"WHERE {where} AND rowid > ? ORDER BY rowid LIMIT {_PAGE}"
        )
        page = self._database.read(sql, (*parameters, 0)) if self._exists(schema) else []
        while page:
            for _, key, evidence, *cells in page:
                yield StoredRow(key, Row(values_of(schema, cells), _decode(evidence)))
            page = self._database.read(sql, (*parameters, page[-1][0])) if len(page) == _PAGE else []

    def scan(self, scope: Scope, schema: RowSchema) -> AsyncIterator[StoredRow]:
        return self._select(schema, "scope = ?", scope_key(scope))

    def by_key(self, scope: Scope, schema: RowSchema, key: str) -> AsyncIterator[StoredRow]:
        return self._select(schema, "scope = ? AND row_key = ?", scope_key(scope), key)

    async def keys_with(self, scope: Scope, schema: RowSchema, field: RowField, value: str) -> set[str]:
        where = f"scope = ? AND {_match_column(schema, field)} = ?"
        return {each.key async for each in self._select(schema, where, scope_key(scope), comparable(value))}

    async def count(self, metadata: Metadata, schema: RowSchema) -> int:
        sql = f"SELECT count(*) FROM {table_name(schema)} WHERE run_id = ?"
        return self._database.read(sql, (metadata.run_id,))[0][0] if self._exists(schema) else 0

    async def purge(self, metadata: Metadata, schema: RowSchema) -> None:
        if self._exists(schema):
            async with self._database.writing() as connection:
                connection.execute(f"DELETE FROM {table_name(schema)} WHERE run_id = ?", (metadata.run_id,))


def _cell(field: RowField, value: str | None) -> object:
    """SQLite's own form of a date is the text."""
    return value if value is None or field.type == "date" else typed(field, value)
