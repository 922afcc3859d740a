"""The topology on Kafka. Sending needs only aiokafka; Faust is loaded when stages run."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from cachetools import TTLCache

from streams.documents.upkeep import Positions
from streams.engine.kafka.producer import Producer
from streams.engine.kafka.topics import Admin
from streams.engine.messages import Message
from streams.engine.step import Stepper
from streams.engine.tasks import alongside
from streams.services import Services
from streams.topology import STAGES, Stage

_RECOUNT_SECONDS = 10


class KafkaRunner:
    has_workers = True
    """A topic keeps a message until a worker comes."""

    def __init__(self, services: Services) -> None:
        self.stepper = Stepper(services, self)
        self._services = services
        self._admin = Admin(services.settings.kafka)
        self._workers: TTLCache[str, int] = TTLCache(len(STAGES), _RECOUNT_SECONDS)
        self._producer = Producer(services.settings.kafka, self._admin)

    async def send(self, messages: Sequence[Message]) -> None:
        await self._producer.send(messages)

    async def workers(self, stage: str) -> int:
        if stage not in self._workers:
            self._workers[stage] = max(1, (await self._admin.members([stage]))[stage])
        return self._workers.get(stage, 1)

    @asynccontextmanager
    async def working(self, stages: Sequence[Stage] = STAGES) -> AsyncIterator[None]:
        from streams.engine.kafka.supervisor import supervise

        async with alongside(supervise(stage, self.stepper, self._services, self._admin) for stage in stages):
            yield

    async def backlog(self) -> dict[str, dict[str, int]]:
        return await self._admin.lag()

    async def positions(self) -> Positions:
        """Also makes the topics anew if the brokers have lost them."""
        await self._admin.mend_topics()
        return await self._admin.positions()

    def obstacle(self, user: str) -> str | None:
        """A worker that has been mended will come."""
        return None

    async def faults(self) -> list[str]:
        return await self._admin.faults()

    async def warning(self) -> str | None:
        idle = await self._admin.unstaffed()
        if not idle:
            return None
        which = "No worker is running" if len(idle) == len(STAGES) else f"No worker runs {', '.join(idle)}"
        return f"{which}. Documents wait in Kafka until `pagetrail worker` is started."

    async def close(self) -> None:
        await self._producer.close()
        await self._admin.close()
