"""Keeps a message that cannot be processed, with the reason."""

import hashlib

from msgspec.structs import replace

from streams import codec
from streams.catalog.entries import Run
from streams.catalog.table import ALL
from streams.engine.messages import Message
from streams.errors import BadInput
from streams.names import digest, now, printable, run_prefix
from streams.records import DeadLetter
from streams.services import Services


def reason_of(failure: BadInput) -> str:
    return printable(" ".join(str(failure).split()))[:1000]


async def store(services: Services, stage: str, message: Message, run: Run | None, failure: BadInput) -> DeadLetter:
    """Returns the record to publish. A run's dead letters are kept under the run, and go when the document does."""
    content = hashlib.sha256(message.value).hexdigest()
    name = digest(stage, message.topic, message.partition, message.offset, content)
    letter = DeadLetter(
        id=f"{run.id}-{name[:12]}" if run else name,
        metadata=run.metadata if run else None,
        stage=stage,
        reason=reason_of(failure),
        at=now(),
        topic=message.topic,
        partition=message.partition,
        offset=message.offset,
        sent_at=message.timestamp,
        key=message.key and message.key[:1024],
        headers={key[:256]: value[:4096] for key, value in [*message.headers.items()][:64]},
        object_key=f"{run_prefix(run.id) if run else ''}dead-letters/{name}",
    )
    await services.stores.objects.put(letter.object_key, message.value)
    await services.catalog.dead_letters.put(ALL, letter.id, letter)
    return replace(letter, value=message.value if len(message.value) < codec.INLINE_LIMIT else None)
