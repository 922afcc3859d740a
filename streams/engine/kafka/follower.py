"""Reads topics as an onlooker: every partition, and no group."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer

from streams.engine.kafka.batches import forgive_header_names
from streams.engine.kafka.connection import MESSAGE_LIMIT, client_options, close_consumer, reaching
from streams.engine.messages import Message
from streams.settings.kafka import Kafka


@asynccontextmanager
async def follow(settings: Kafka, *topics: str, from_start: bool = False) -> AsyncIterator[AsyncIterator[Message]]:
    """Every message that is sent to these topics once the context is entered. The topics must exist."""
    forgive_header_names()
    names = [settings.prefix + topic for topic in topics]
    consumer = AIOKafkaConsumer(*names, **client_options(settings), max_partition_fetch_bytes=MESSAGE_LIMIT)

    async def messages() -> AsyncIterator[Message]:
        async for raw in consumer:
            topic, headers = raw.topic.removeprefix(settings.prefix), dict(raw.headers)
            yield Message(topic, raw.key, raw.value or b"", headers, raw.partition, raw.offset, raw.timestamp * 1000)

    try:
        async with reaching(settings):
            await consumer.start()
            partitions = [*consumer.assignment()]
            offsets = await (consumer.beginning_offsets if from_start else consumer.end_offsets)(partitions)
            for partition, offset in offsets.items():
                consumer.seek(partition, offset)
        yield messages()
    finally:
        await close_consumer(consumer)
