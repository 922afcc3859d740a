"""Records to Avro bytes and back."""

import io
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args

import fastavro
import msgspec
from fastavro.schema import fingerprint, load_schema, to_parsing_canonical_form

from streams.errors import BadInput
from streams.records import Record

INLINE_LIMIT = 2 * 1024 * 1024
"""Content under this many bytes travels inline; from here on a message carries its object key."""

RECORD_LIMIT = 3 * 1024 * 1024
"""An encoded record past this size is stored as an object, and a `Spilled` travels in its place."""

NESTING = 8
"""How deep a quoted triple may hold other quoted triples."""

SCHEMAS = Path(__file__).parent / "data" / "avro"
MARKER = b"\xc3\x01"

T = TypeVar("T", bound=msgspec.Struct)


@cache
def schema(kind: type) -> Any:
    return load_schema(str(SCHEMAS / f"pagetrail.{kind.__name__}.avsc"))


def _header(parsed: Any) -> bytes:
    return MARKER + bytes.fromhex(fingerprint(to_parsing_canonical_form(parsed), "CRC-64-AVRO"))


@cache
def header(kind: type) -> bytes:
    """The ten bytes that open the single-object encoding of this kind of record."""
    return _header(schema(kind))


def _unrolled(node: Any, name: str, inner: Any) -> Any:
    """A copy of a schema with `inner` wherever it refers to `name`."""
    if isinstance(node, dict):
        return {key: value if key == "name" else _unrolled(value, name, inner) for key, value in node.items()}
    if isinstance(node, list):
        return [_unrolled(each, name, inner) for each in node]
    return inner if node == name else node


def _bounded(parsed: Any) -> Any:
    """Limits how deep a type may hold itself. On thousands of levels fastavro overflows the stack and kills us."""
    named = {}
    for name, definition in parsed["__named_schemas"].items():
        named[name] = {"type": "enum", "name": "TooDeep", "symbols": []}
        for _ in range(NESTING):
            named[name] = _unrolled(_unmarked(definition), name, named[name])
    return {**parsed, "__named_schemas": named}


def _unmarked(definition: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in definition.items() if not key.startswith("__")}


@cache
def _writers() -> dict[bytes, tuple[Any, Any]]:
    """Each record class and writer's schema by header: today's, and every one that was released."""
    kinds = {f"pagetrail.{kind.__name__}": kind for kind in get_args(Record)}
    released = [fastavro.parse_schema(json.loads(path.read_bytes())) for path in SCHEMAS.glob("released/*.avsc")]
    parsed: list[Any] = [*released, *map(schema, kinds.values())]
    return {_header(each): (kinds[each["name"]], _bounded(each)) for each in parsed}


def _plain(record: msgspec.Struct) -> Any:
    return msgspec.to_builtins(record, builtin_types=(bytes,))


def encode(record: Record) -> bytes:
    """Avro single-object encoding."""
    out = io.BytesIO()
    out.write(header(type(record)))
    fastavro.schemaless_writer(out, schema(type(record)), _plain(record))
    return out.getvalue()


def encode_for_all(record: Record) -> bytes:
    """In the released schema with the fewest fields that loses nothing, so that older workers can read it too."""
    writers = [(opening, writer) for opening, (kind, writer) in _writers().items() if kind is type(record)]
    for opening, writer in sorted(writers, key=lambda each: len(each[1]["fields"])):
        out = io.BytesIO()
        out.write(opening)
        fastavro.schemaless_writer(out, writer, _plain(record))
        if decode(out.getvalue()) == record:
            return out.getvalue()
    return encode(record)


def kind_of(data: bytes) -> type | None:
    """The class of the record that these bytes open as, in any released schema."""
    return _writers().get(data[:10], (None, None))[0]


def decode(data: bytes) -> Record:
    """Raises BadInput for anything but a whole record."""
    if not data.startswith(MARKER):
        raise BadInput("The message is not in Avro single-object encoding: it does not start with C3 01.")
    if data[:10] not in _writers():
        raise BadInput(f"No known Avro schema has the fingerprint {data[2:10].hex()}. Is it from a newer release?")
    kind, writer = _writers()[data[:10]]
    return decode_body(kind, writer, data[10:], is_current=data[:10] == header(kind))


def decode_body(kind: type[T], writer: Any, body: bytes, is_current: bool = False) -> T:
    """Reads unframed Avro that was written with the schema `writer`."""
    stream = io.BytesIO(body)
    try:
        plain = fastavro.schemaless_reader(stream, writer, None if is_current else schema(kind))
        record = msgspec.convert(plain, kind, builtin_types=(bytes,))
    except Exception as error:  # On damaged bytes fastavro raises anything from IndexError to MemoryError.
        raise BadInput(f"The message is not a whole {kind.__name__} record: {error!r}") from error
    if stream.read(1):
        raise BadInput(f"The message goes on after its {kind.__name__} record.")
    return record


def pack(kind: type[T], records: Iterable[T]) -> bytes:
    """An Avro container file. It holds its own schema, so later releases can read it."""
    out = io.BytesIO()
    marker = header(kind).ljust(16, b".")  # Fixed, so that equal records give equal bytes.
    fastavro.writer(out, schema(kind), map(_plain, records), sync_marker=marker)
    return out.getvalue()


def unpack(kind: type[T], data: bytes) -> list[T]:
    return [msgspec.convert(plain, kind, builtin_types=(bytes,)) for plain in fastavro.reader(io.BytesIO(data))]
