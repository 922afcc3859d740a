"""One stage as a Faust application: one consumer group, one agent, raw bytes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import faust
import mode
from faust.types import TP, EventT

from streams.engine.kafka.connection import MESSAGE_LIMIT, METADATA_SECONDS, brokers, tls_context
from streams.engine.kafka.consumer import GuardedConsumer
from streams.engine.kafka.topics import group
from streams.engine.messages import Message
from streams.settings.kafka import Kafka
from streams.topology import Stage

BUFFER = 16
"""Messages that wait in memory. Faust's 4,096 would be gigabytes of large records."""

POLL_INTERVAL = 10 * 365 * 86400.0
"""A full buffer stops the polling, and a consumer that outstays this interval leaves its group for good."""

GRACE_SECONDS = 2.0
"""How long work in flight may go on once its partition is to be given up."""


def _credentials(settings: Kafka) -> Any:
    context = tls_context(settings)
    if not settings.password:
        return context and faust.SSLCredentials(context)
    # Given in any other way, the TLS context is ignored and the password travels in the clear.
    return faust.SASLCredentials(
        username=settings.username,
        password=settings.password.get_secret_value(),
        mechanism=settings.sasl_mechanism,
        ssl_context=context,
    )


class StageApp(faust.App):
    logger = logging.getLogger("faust")

    def __init__(
        self, settings: Kafka, stage: Stage, step: Callable[[Message], Awaitable[None]], concurrency: int, folder: Path
    ) -> None:
        super().__init__(
            group(settings, stage),
            loop=asyncio.get_running_loop(),
            broker=[f"kafka://{broker}" for broker in brokers(settings)],
            broker_credentials=_credentials(settings),
            broker_client_id="pagetrail",
            broker_commit_interval=1.0,
            broker_commit_every=None,
            broker_heartbeat_interval=1.0,
            broker_session_timeout=settings.session_seconds,
            broker_rebalance_timeout=30.0,
            broker_request_timeout=40.0,
            broker_max_poll_interval=POLL_INTERVAL,
            broker_max_poll_records=2 * BUFFER,
            consumer_max_fetch_size=MESSAGE_LIMIT,
            consumer_metadata_max_age_ms=METADATA_SECONDS * 1000,
            producer_max_request_size=MESSAGE_LIMIT,
            stream_buffer_maxsize=BUFFER,
            stream_recovery_delay=0.0,
            stream_wait_empty=True,
            key_serializer="raw",
            value_serializer="raw",
            agent_supervisor=mode.CrashingSupervisor,
            topic_allow_declare=False,
            topic_disable_leader=True,
            table_standby_replicas=0,
            recovery_consistency_check=False,
            datadir=str(folder),
            web_enabled=False,  # It would show the table to anyone, on every interface.
            canonical_url="http://localhost",
        )
        self.boot_strategy.enable_kafka_producer = False  # Only a table needs Faust's producer.
        self.failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Holds the error of a message that could be neither processed nor dead-lettered."""
        self._prefix = settings.prefix
        self._step = step
        self._concurrency = concurrency
        self._in_flight: set[asyncio.Task[None]] = set()
        self._room = asyncio.Event()
        self._last_time: dict[TP, int] = {}
        topics = [settings.prefix + topic for topic in stage.topics]
        source = self.topic(*topics, key_type=bytes, value_type=bytes, allow_empty=True)
        self.agent(source, name=stage.name)(lambda stream: self._consume(stream))

    def _create_directories(self) -> None:
        """Only a table needs a folder, and it makes its own."""

    def _new_consumer(self) -> GuardedConsumer:
        transport: Any = self.transport
        transport.Consumer = GuardedConsumer
        consumer: Any = super()._new_consumer()
        consumer.wind_down = self.wind_down
        return consumer

    async def _consume(self, stream: Any) -> None:
        async for event in stream.noack().events():
            while len(self._in_flight) >= self._concurrency:
                self._room.clear()
                await self._room.wait()
            # While it waited, its partition may have been given up.
            if self.flow_control.is_active() and event.message.generation_id == self.consumer_generation_id:
                task = asyncio.create_task(self._handle(event, self._message(event)))
                self._in_flight.add(task)
                task.add_done_callback(self._ended)

    def _message(self, event: EventT) -> Message:
        raw: Any = event.message
        timestamp = round(raw.timestamp * 1000) * 1000 if raw.timestamp and raw.timestamp > 0 else None
        if timestamp:
            # Kafka counts milliseconds. Requests within one keep their order, such as a removal and a new upload.
            last = self._last_time.get(raw.tp, 0)
            timestamp = self._last_time[raw.tp] = last + 1 if timestamp <= last < timestamp + 999 else timestamp
        headers = {name: value for name, value in raw.headers or () if value is not None}
        topic = raw.topic.removeprefix(self._prefix)
        place = (raw.partition, raw.offset, timestamp)
        return Message(topic, raw.key, raw.value or b"", headers, *place, is_null=raw.value is None)

    async def _handle(self, event: EventT, message: Message) -> None:
        await self._step(message)
        consumer: Any = self.consumer
        consumer.ledger.strike(event.message.tp, event.message.offset)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._in_flight.discard(task)
        self._room.set()
        if not task.cancelled() and (error := task.exception()) and not self.failure.done():
            self.failure.set_exception(error)

    async def wind_down(self) -> None:
        """Takes no more messages, and gives up, unacknowledged, those that do not finish soon."""
        self.flow_control.suspend()
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=GRACE_SECONDS)
        while self._in_flight:
            for task in self._in_flight:
                task.cancel()
            await asyncio.wait(self._in_flight, timeout=GRACE_SECONDS)
