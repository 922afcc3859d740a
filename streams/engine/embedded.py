"""The topology on queues in one process. It keeps no offsets: after a crash, the catalog says what is left.

The dispatcher bounds what the queues hold, so no stage ever waits for room in the next one's.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

from streams.catalog.shares import Shares
from streams.documents.pauses import words
from streams.documents.upkeep import Positions
from streams.engine.messages import Message
from streams.engine.step import Stepper
from streams.engine.tasks import alongside
from streams.services import Services
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.tables import SqliteTables
from streams.topology import STAGES, Stage

PATIENCE = 10
"""Seconds for which a command waits, with nothing moving, for a refused key or a full disk to be mended."""

Inbox = tuple[Stage, str]
"""A stage and one of its topics. Each has workers of its own, so what waits on one topic holds up no other."""


class EmbeddedRunner:
    def __init__(self, services: Services) -> None:
        self.stepper = Stepper(services, self)
        self._services = services
        self._queues: dict[Inbox, asyncio.Queue[Message]] = {}
        self._sent = Counter[Inbox]()
        self._handled = Counter[Inbox]()

    @property
    def has_workers(self) -> bool:
        return bool(self._queues)

    async def workers(self, stage: str) -> int:
        return 1

    async def send(self, messages: Sequence[Message]) -> None:
        for message in messages:
            for inbox, queue in self._queues.items():
                if message.topic == inbox[1]:
                    queue.put_nowait(message)
                    self._sent[inbox] += 1

    @asynccontextmanager
    async def working(self, stages: Sequence[Stage] = STAGES) -> AsyncIterator[None]:
        self._queues = {(stage, topic): asyncio.Queue() for stage in stages for topic in stage.topics}
        self._sent, self._handled = Counter(), Counter()
        # Turns last as long as the queues do. Another process that shares the store has its own of both.
        with closing(Database(Path(":memory:"))) as memory:
            shares, self._services.shares = self._services.shares, Shares(SqliteTables(memory))
            self.stepper.settler.dispatcher.forget()
            try:
                async with alongside(
                    self._work(inbox, queue)
                    for inbox, queue in self._queues.items()
                    for _ in range(inbox[0].concurrency(self._services.settings))
                ):
                    yield
            finally:
                self._queues, self._services.shares = {}, shares

    async def _work(self, inbox: Inbox, queue: asyncio.Queue[Message]) -> None:
        while True:
            await self.stepper.step(inbox[0], await queue.get())
            self._handled[inbox] += 1
            await asyncio.sleep(0)  # SQLite never suspends, so a long queue would keep every other task waiting.

    async def backlog(self) -> dict[str, dict[str, int]]:
        waiting = Counter[Stage]()
        for (stage, _), queue in self._queues.items():
            waiting[stage] += queue.qsize()
        return {stage.name: {"+".join(stage.topics): count} for stage, count in waiting.items()}

    async def positions(self) -> Positions:
        return {inbox: (self._handled[inbox], sent) for inbox, sent in self._sent.items()}

    def obstacle(self, user: str) -> str | None:
        """A pause, or an outage that needs a person, once all else is done."""
        meters = self.stepper.meters.values()
        if (pause := self.stepper.pauses.holding.get(user)) and self._handled == self._sent:
            return words(pause)
        outages = [each for meter in meters for each in meter.present_outages().values() if each.needs_a_person]
        is_busy = any(meter.in_flight and not meter.waiting.total() for meter in meters)
        is_still = not is_busy and all(time.time() - meter.moved_at > PATIENCE for meter in meters)
        return outages[0].reason if outages and is_still else None

    async def faults(self) -> list[str]:
        return []

    async def warning(self) -> str | None:
        return None

    async def close(self) -> None:
        """Nothing outlives `working`."""
