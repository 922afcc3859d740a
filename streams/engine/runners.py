"""Two ways to run the topology."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from streams.engine.messages import Transport
from streams.engine.step import Stepper
from streams.services import Services
from streams.topology import STAGES, Stage


class Runner(Transport, Protocol):
    stepper: Stepper

    @property
    def has_workers(self) -> bool:
        """Whether a message that is sent now will be handled."""

    async def room(self) -> None:
        """Waits until another document may come in."""

    def working(self, stages: Sequence[Stage] = STAGES) -> AbstractAsyncContextManager[None]:
        """Runs stages in this process while the context lasts. If one stops for good, the body is cancelled."""

    async def backlog(self) -> dict[str, dict[str, int]]:
        """How many messages wait for each stage, by topic or by topic and partition."""

    async def warning(self) -> str | None:
        """What to tell a user who is about to wait for work that nobody is doing."""

    async def close(self) -> None: ...


def open_runner(services: Services) -> Runner:
    if services.settings.runner == "kafka":
        from streams.engine.kafka import KafkaRunner

        return KafkaRunner(services)
    from streams.engine.embedded import EmbeddedRunner

    return EmbeddedRunner(services)
