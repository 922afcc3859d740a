"""Records as messages on topics, and the little that a runner must offer to carry them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from streams import codec
from streams import records as r
from streams.errors import BadInput
from streams.names import digest, run_prefix
from streams.stores.objects import ObjectStore
from streams.topology import TOPICS

REQUEST_HEADER = "request-id"
"""A producer may set it on the documents topic. It comes back on the first event, or on the dead letter."""


@dataclass(frozen=True)
class Message:
    topic: str
    """Without the prefix."""
    key: bytes | None
    value: bytes
    headers: Mapping[str, bytes] = field(default_factory=dict)
    partition: int | None = None
    offset: int | None = None
    timestamp: int | None = None
    """Microseconds since 1970."""
    is_null: bool = False
    """It had no value at all, unlike an empty file."""

    @cached_property
    def record(self) -> r.Record:
        """Stages of one process that read the same message share it. Raises BadInput."""
        return codec.decode(self.value)


class Transport(Protocol):
    async def send(self, messages: Sequence[Message]) -> None:
        """Returns once every message is confirmed. Raises Unavailable otherwise."""

    async def workers(self, stage: str) -> int:
        """About how many processes run a stage. At least 1."""


def chunk_index(record: r.RunRecord) -> int | None:
    """None for a record that is about more than one chunk."""
    if isinstance(record, r.Chunk):
        return record.passage.chunk_index
    return record.chunk_index if isinstance(record, r.ChunkRecord) else None


def key_of(record: r.Record) -> bytes:
    return _key(record).encode()


def _key(record: r.Record) -> str:
    """A run's pages meet in one partition, and a document's requests and events keep their order. All else spreads."""
    match record:
        case r.Submission():
            return digest(
                record.user or "default", record.collection or "default", record.id or record.uri or record.name
            )
        case r.DocumentEvent(metadata=metadata):
            return digest(metadata.user, metadata.collection, metadata.id)
        case r.ProvisionChange():
            return record.change_id
        case r.DeadLetter():
            return record.id
        case r.Pages() | r.TextDocument() | r.Spilled():
            return record.metadata.run_id
        case r.Document():
            return f"{record.metadata.run_id}/{record.part}"
    return f"{record.metadata.run_id}/{chunk_index(record)}"


async def wrap(record: r.Record, objects: ObjectStore, headers: Mapping[str, bytes] | None = None) -> Message:
    value = codec.encode(record)
    if len(value) > codec.RECORD_LIMIT:
        if not isinstance(record, r.RunRecord):
            raise BadInput(f"The record has {len(value):,} bytes. From 2 MiB on, send a reference.")
        key = f"{run_prefix(record.metadata.run_id)}spilled/{hashlib.sha256(value).hexdigest()}"
        await objects.put(key, value)
        value = codec.encode(r.Spilled(metadata=record.metadata, object_key=key))
    return Message(TOPICS[type(record)], key_of(record), value, headers or {})


async def unspill(record: r.Spilled, objects: ObjectStore) -> r.Record:
    if not record.object_key.startswith(run_prefix(record.metadata.run_id)):
        raise BadInput("A spilled record must lie among the objects of its own run.")
    return codec.decode(await objects.get(record.object_key))
