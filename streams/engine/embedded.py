"""The topology on bounded queues in one process. It keeps no offsets: after a crash, the catalog says what is left."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from streams.engine.messages import Message
from streams.engine.step import Stepper
from streams.engine.tasks import alongside
from streams.services import Services
from streams.topology import STAGES, Stage

QUEUE_SIZE = 64
WAITING_DOCUMENTS = 16
"""How many messages may wait for the decoder before no more documents are let in."""


class EmbeddedRunner:
    def __init__(self, services: Services) -> None:
        self.stepper = Stepper(services, self)
        self._settings = services.settings
        self._queues: dict[Stage, asyncio.Queue[Message]] = {}

    @property
    def has_workers(self) -> bool:
        return bool(self._queues)

    async def send(self, messages: Sequence[Message]) -> None:
        for message in messages:
            for stage, queue in self._queues.items():
                if message.topic in stage.topics:
                    await queue.put(message)

    async def room(self) -> None:
        while any(not queue.maxsize and queue.qsize() >= WAITING_DOCUMENTS for queue in self._queues.values()):
            await asyncio.sleep(0.02)

    @asynccontextmanager
    async def working(self, stages: Sequence[Stage] = STAGES) -> AsyncIterator[None]:
        # A stage that feeds itself would wait for itself on a full queue, so `room` bounds that one instead.
        self._queues = {stage: asyncio.Queue(0 if {*stage.reads} & {*stage.writes} else QUEUE_SIZE) for stage in stages}
        try:
            async with alongside(
                self._work(stage, queue)
                for stage, queue in self._queues.items()
                for _ in range(stage.concurrency(self._settings))
            ):
                yield
        finally:
            self._queues = {}

    async def _work(self, stage: Stage, queue: asyncio.Queue[Message]) -> None:
        while True:
            await self.stepper.step(stage, await queue.get())
            await asyncio.sleep(0)  # SQLite never suspends, so a full queue would keep every other task waiting.

    async def backlog(self) -> dict[str, dict[str, int]]:
        return {stage.name: {"+".join(stage.topics): queue.qsize()} for stage, queue in self._queues.items()}

    async def warning(self) -> str | None:
        return None

    async def close(self) -> None:
        """Nothing outlives `working`."""
