"""Sends messages and waits for the brokers' word on each."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from aiokafka import AIOKafkaProducer

from streams.engine.kafka.connection import MESSAGE_LIMIT, client_options, reaching
from streams.engine.kafka.topics import Admin
from streams.engine.messages import Message
from streams.errors import Unavailable
from streams.settings.kafka import Kafka

_CLOSE_SECONDS = 3


class Producer:
    """Connects on first use."""

    def __init__(self, settings: Kafka, admin: Admin) -> None:
        self._settings = settings
        self._admin = admin
        self._client: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()

    async def _connected(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._client is None:
                # Left to itself, a broker would create a topic on first use, with its own 1 MB limit.
                await self._admin.create_topics()
                client = AIOKafkaProducer(
                    **client_options(self._settings), acks="all", max_request_size=MESSAGE_LIMIT, max_batch_size=2**18
                )
                try:
                    await client.start()
                except BaseException:
                    await client.stop()
                    raise
                self._client = client
            return self._client

    async def send(self, messages: Sequence[Message]) -> None:
        """Returns once every message is confirmed. Raises Unavailable otherwise."""
        async with reaching(self._settings):
            client = await self._connected()
            # `send` only queues a message. The future that it returns holds the broker's answer.
            deliveries = [
                await client.send(
                    self._settings.prefix + message.topic,
                    message.value,
                    message.key,
                    timestamp_ms=message.timestamp and message.timestamp // 1000,
                    headers=[*message.headers.items()],
                )
                for message in messages
            ]
            answers = await asyncio.gather(*deliveries, return_exceptions=True)
        for message, answer in zip(messages, answers, strict=True):
            if isinstance(answer, BaseException):
                raise Unavailable("Kafka", f"it did not take a message for {message.topic}: {answer}")

    async def close(self) -> None:
        if client := self._client:
            with suppress(TimeoutError):  # What is still queued was never reported as sent.
                await asyncio.wait_for(client.stop(), _CLOSE_SECONDS)
            await client.client.close()
