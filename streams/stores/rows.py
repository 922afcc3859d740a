"""Rows and their evidence, kept apart by run, in one typed table for each layout of a schema."""

import re
import unicodedata
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Protocol

from streams.names import digest
from streams.records import FieldType, Metadata, Row, RowField, RowSchema, Scope
from streams.text.lazy import lazy
from streams.text.scripts import UNSPACED

Value = str | int | float | bool | date

_IDLE_SPACE = lazy(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_PARSERS: dict[FieldType, Callable[[str], Value]] = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": "true".__eq__,
    "date": date.fromisoformat,
}


class StoredRow(NamedTuple):
    key: str
    row: Row
    """Its evidence names its document and run."""


class RowStore(Protocol):
    """Reads give the rows of every run, live or not, in any order. A schema that was never written to is empty."""

    async def add(self, metadata: Metadata, chunk_index: int, schema: RowSchema, rows: Sequence[Row]) -> None:
        """Stores the rows, keyed by run, chunk and place in the list."""

    def scan(self, scope: Scope, schema: RowSchema) -> AsyncIterator[StoredRow]: ...

    def by_key(self, scope: Scope, schema: RowSchema, key: str) -> AsyncIterator[StoredRow]:
        """The key is from `row_key`."""

    async def keys_with(self, scope: Scope, schema: RowSchema, field: RowField, value: str) -> set[str]:
        """The keys of the rows in which one of `index_fields` has this value, as `comparable` sees it."""

    async def count(self, metadata: Metadata, schema: RowSchema) -> int:
        """How many rows the run has."""

    async def purge(self, metadata: Metadata, schema: RowSchema) -> None:
        """Removes the run's rows of this schema."""


def typed(field: RowField, value: str) -> Value:
    return _PARSERS[field.type](value)


def written(field: RowField, value: object) -> str:
    """The reverse of `typed`, for a value as a database gives it back."""
    if field.type == "boolean":
        return "true" if value else "false"
    return f"{Decimal(str(value)).normalize():f}" if field.type == "number" else str(value)


def comparable(value: str) -> str:
    """Case, width and spacing do not tell two values apart."""
    return _IDLE_SPACE.sub("", " ".join(unicodedata.normalize("NFKC", value).casefold().split()))


def index_fields(schema: RowSchema) -> list[RowField]:
    return [field for field in schema.fields if field.indexed or field.primary]


def row_key(schema: RowSchema, values: Mapping[str, str]) -> str:
    """Without a primary key, two rows are one only if all their values agree."""
    names = [field.name for field in schema.fields if field.primary] or values
    return digest(sorted((name, comparable(values[name])) for name in names))


def layout(schema: RowSchema) -> str:
    """Equal for two versions of a schema that can share a table."""
    return digest(schema.name, [(field.name, field.type, field.primary, field.indexed) for field in schema.fields])


def _slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower())[:16].strip("_")


def table_name(schema: RowSchema) -> str:
    """Names in SQL and CQL hold only ASCII letters, digits and underscores, whatever the schema's names hold."""
    return "_".join(filter(None, ("rows", _slug(schema.name), layout(schema)[:24])))


def columns(schema: RowSchema) -> dict[str, RowField]:
    return {f"f{number}_{_slug(field.name)}".rstrip("_"): field for number, field in enumerate(schema.fields, 1)}


def values_of(schema: RowSchema, cells: Sequence[object]) -> dict[str, str]:
    """From a table's typed columns, in their order."""
    pairs = zip(schema.fields, cells, strict=True)
    return {field.name: written(field, cell) for field, cell in pairs if cell is not None}
