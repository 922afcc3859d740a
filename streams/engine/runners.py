"""Two ways to run the topology."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from streams.documents.upkeep import Positions
from streams.engine.messages import Transport
from streams.engine.step import Stepper
from streams.engine.tasks import alongside
from streams.services import Services
from streams.topology import STAGES, Stage


class Runner(Transport, Protocol):
    stepper: Stepper

    @property
    def has_workers(self) -> bool:
        """Whether a message that is sent now will be handled."""

    def working(self, stages: Sequence[Stage] = STAGES) -> AbstractAsyncContextManager[None]:
        """Runs stages in this process while the context lasts. If one stops for good, the body is cancelled."""

    async def backlog(self) -> dict[str, dict[str, int]]:
        """How many messages wait for each stage, by topic or by topic and partition."""

    async def positions(self) -> Positions: ...

    def obstacle(self, user: str) -> str | None:
        """Why waiting for the user's documents in this process can do no good."""

    async def faults(self) -> list[str]:
        """What is wrong with its topics."""

    async def warning(self) -> str | None:
        """What to tell a user who is about to wait for work that nobody is doing."""

    async def close(self) -> None: ...


class SharedStages:
    """Runs the embedded stages for as long as any task needs them. Where a runner has workers, it does nothing."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._task: asyncio.Task[None] | None = None
        self._users = 0
        self._switching = asyncio.Lock()

    async def _run(self) -> None:
        async with self._runner.working():
            await asyncio.Future()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """If a stage stops for good, the body is cancelled and the stage's error is raised."""
        async with self._switching:
            if not self._runner.has_workers and not self._task:
                self._task = asyncio.create_task(self._run())
            task, self._users = self._task, self._users + 1
        try:
            await asyncio.sleep(0)  # The task makes the queues.
            async with alongside([_watch(task)] if task else []):
                yield
        finally:
            self._users -= 1
            async with self._switching:
                if self._task and not self._users:
                    task, self._task = self._task, None
                    task.cancel()
                    await asyncio.wait([task])


async def _watch(task: asyncio.Task[None]) -> None:
    await asyncio.shield(task)


def open_runner(services: Services) -> Runner:
    if services.settings.runner == "kafka":
        from streams.engine.kafka import KafkaRunner

        return KafkaRunner(services)
    from streams.engine.embedded import EmbeddedRunner

    return EmbeddedRunner(services)
