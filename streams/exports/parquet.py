"""Records as Parquet. The columns' types come from the record's, so an empty table or column has them too."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct, inspect

_SCALARS = {
    inspect.StrType: pa.string(),
    inspect.LiteralType: pa.string(),
    inspect.IntType: pa.int64(),
    inspect.FloatType: pa.float64(),
    inspect.BoolType: pa.bool_(),
    inspect.DateType: pa.date32(),
}


class _Column(NamedTuple):
    type: Any
    value: Callable[[Any], Any]
    """From a record's value to the one that Arrow takes."""


def _column(kind: inspect.Type) -> _Column:
    """What may be of several types becomes JSON text."""
    match kind:
        case inspect.StructType():
            fields = {field.name: _column(field.type) for field in kind.fields}
            return _Column(
                pa.struct([(name, each.type) for name, each in fields.items()]),
                lambda record: {name: each.value(getattr(record, name)) for name, each in fields.items()},
            )
        case inspect.ListType() | inspect.VarTupleType():
            item = _column(kind.item_type)
            return _Column(pa.list_(item.type), lambda items: [*map(item.value, items)])
        case inspect.UnionType(types=(only, inspect.NoneType()) | (inspect.NoneType(), only)):
            present = _column(only)
            return _Column(present.type, lambda value: None if value is None else present.value(value))
    if type(kind) in _SCALARS:
        return _Column(_SCALARS[type(kind)], lambda value: value)
    return _Column(pa.string(), lambda value: msgspec.json.encode(value).decode())


def _taken(written: io.BytesIO) -> bytes:
    """Arrow keeps its own count of the position."""
    piece = written.getvalue()
    written.seek(0)
    written.truncate()
    return piece


async def parquet(row: type[Struct], groups: AsyncIterator[list[Struct]]) -> AsyncIterator[bytes]:
    column, written = _column(inspect.type_info(row)), io.BytesIO()
    schema = pa.schema([*column.type])

    def write(group: list[Struct]) -> None:
        writer.write_table(pa.Table.from_pylist([*map(column.value, group)], schema))

    with pq.ParquetWriter(written, schema, compression="zstd") as writer:
        async for group in groups:
            await asyncio.to_thread(write, group)
            yield _taken(written)
    yield _taken(written)
