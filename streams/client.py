"""Submits a file through the documents topic and waits for the result. It needs Kafka, and S3 for large files.

async with connect() as client:
    result = await client.submit("report.pdf", collection="reports")
"""

import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from streams import codec
from streams.documents.sources import Upload
from streams.engine.kafka.follower import follow
from streams.engine.kafka.producer import Producer
from streams.engine.kafka.topics import Admin
from streams.engine.messages import REQUEST_HEADER, Message, key_of
from streams.errors import BadInput, UsageError
from streams.names import digest, printable
from streams.records import DeadLetter, DocumentEvent, Submission
from streams.settings import Settings, load_settings
from streams.stores.backends import Stores
from streams.stores.buckets import Address
from streams.topology import TOPICS

_FINAL = ("done", "partial", "failed", "deleted")


class Client:
    def __init__(self, settings: Settings, cleanup: AsyncExitStack) -> None:
        self._kafka = settings.kafka
        self._stores = Stores(settings, cleanup)
        self._admin = Admin(settings.kafka)
        self._producer = Producer(settings.kafka, self._admin)
        cleanup.push_async_callback(self._admin.close)
        cleanup.push_async_callback(self._producer.close)

    async def submit(
        self,
        file: str | Path,
        *,
        id: str | None = None,
        user: str | None = None,
        collection: str | None = None,
        flow: str | None = None,
    ) -> DocumentEvent:
        """The document's last event. A bad file gives the state `failed`, and a bad request raises BadInput.

        It waits for as long as no worker runs, so put it inside `asyncio.timeout` to set a limit.
        """
        path = Path(file)
        name = printable(path.name)
        submission = Submission(name=name, id=id, user=user, collection=collection, flow=flow)
        if path.stat().st_size < codec.INLINE_LIMIT:
            submission.data = path.read_bytes()
            return await self._ask(submission)

        if not self._kafka.allowed_buckets:
            raise UsageError("A file of 2 MiB or more travels through a bucket. Name one in kafka.allowed_buckets.")
        by_content = await Upload(name, path).default_id()
        # The dot keeps a connector on the same bucket from submitting the file a second time.
        staged = Address(self._kafka.allowed_buckets[0], f".pagetrail/.{digest(user, collection, id, by_content)}")
        submission.id, submission.uri = id or by_content, str(staged)
        await self._stores.buckets.upload(staged, path)
        try:
            result = await self._ask(submission)
        except BadInput:
            await self._stores.buckets.delete(staged)
            raise
        # Not after any other error: the request may still be on its way to a worker.
        await self._stores.buckets.delete(staged)
        return result

    async def _ask(self, submission: Submission) -> DocumentEvent:
        tag = uuid.uuid4().hex.encode()
        value = codec.encode_for_all(submission)
        request = Message(TOPICS[Submission], key_of(submission), value, {REQUEST_HEADER: tag})
        await self._admin.create_topics()
        async with follow(self._kafka, TOPICS[DocumentEvent], TOPICS[DeadLetter]) as messages:
            await self._producer.send([request])
            return await _outcome(messages, tag)


async def _outcome(messages: AsyncIterator[Message], tag: bytes) -> DocumentEvent:
    """The answer to the request names a run. If a newer request replaces that run, the newer one's end counts."""
    ended: dict[str, DocumentEvent] = {}
    ours: DocumentEvent | None = None
    while not (ours and ours.state in _FINAL):
        message = await anext(messages)
        is_answer = message.headers.get(REQUEST_HEADER) == tag
        try:
            record = codec.decode(message.value)
        except BadInput:
            continue
        if isinstance(record, DeadLetter) and is_answer and not record.metadata:
            raise BadInput(record.reason)
        if not isinstance(record, DocumentEvent):
            continue
        if is_answer:
            ours = ended.get(record.metadata.run_id, record)
        elif ours is None and record.state in _FINAL:
            ended[record.metadata.run_id] = record
        elif ours and (record.metadata.scope, record.metadata.id) == (ours.metadata.scope, ours.metadata.id):
            is_news = record.metadata == ours.metadata or record.state == "queued" or REQUEST_HEADER in message.headers
            ours = record if is_news else ours
    return ours


@asynccontextmanager
async def connect(settings: Settings | None = None) -> AsyncIterator[Client]:
    """By default with the settings that the `pagetrail` command would use."""
    async with AsyncExitStack() as cleanup:
        yield Client(settings or load_settings(), cleanup)
