"""The server's picture of the whole system, sampled at every heartbeat."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from streams.errors import Unavailable
from streams.names import SECOND, now
from streams.operations.monitor import health
from streams.operations.monitor.figures import StageFigures, Tally, is_alive
from streams.operations.monitor.forecast import Forecast, unfinished_runs
from streams.operations.monitor.heartbeats import Heartbeat, collect
from streams.operations.monitor.probes import PATIENCE, Probes
from streams.pipeline import Pipeline

log = logging.getLogger(__name__)

T = TypeVar("T")


class Snapshot(Struct, kw_only=True):
    at: int
    runner: str
    health: health.Health
    unreachable: list[str]
    stages: list[StageFigures]
    workers: list[Heartbeat]
    unfinished: int = 0
    """How many documents, of all users."""
    seconds_left: int | None = None
    """Until those are finished, at the latest pace. None while it cannot be told."""


class Watch:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._settings = pipeline.services.settings
        self._tally = Tally(self._settings, now())
        # While a source cannot be read, what it said last stands.
        self._beats: list[Heartbeat] = []
        self._lag: dict[str, dict[str, int]] = {}
        self._forecast = Forecast()
        self._probes = Probes(pipeline)
        self.latest = Snapshot(
            at=now(),
            runner=self._settings.runner,
            health=health.Health("ok", []),
            unreachable=[],
            stages=[],
            workers=[],
        )

    async def sample(self) -> Snapshot:
        unreachable = [*self._probes.unreachable]

        async def ask(source: str, question: Awaitable[T], last: T) -> T:
            try:
                async with asyncio.timeout(PATIENCE):
                    return await question
            except (Unavailable, TimeoutError) as error:
                unreachable.append(name := error.dependency if isinstance(error, Unavailable) else source)
                if name not in self.latest.unreachable:
                    log.warning("The monitor cannot reach %s. %s", name, error)
                return last

        if self._settings.runner != "embedded":
            self._lag = await ask("Kafka", self._pipeline.runner.backlog(), self._lag)
        self._beats = await ask("The catalog", collect(self._pipeline.services), self._beats)
        at = now()
        stages = self._tally.add(at, self._beats, self._lag)
        self.latest = Snapshot(
            at=at,
            runner=self._settings.runner,
            health=health.of_system(stages, unreachable, self._probes.faults),
            unreachable=sorted({*unreachable, *[name for stage in stages for name in stage.waiting_for]}),
            stages=stages,
            workers=[beat for beat in self._beats if is_alive(beat, at, self._settings)],
            unfinished=len(self._forecast.runs),
            seconds_left=self._forecast.seconds_left,
        )
        return self.latest

    async def forever(self) -> None:
        """Apart, so that a store that hangs does not hold up the figures."""
        await asyncio.gather(self._keep_sampling(), self._probes.forever(thorough=True), self._keep_forecasting())

    async def _keep_forecasting(self) -> None:
        """This reads every unfinished document, so it rests ten times as long as it took."""
        while True:
            began = now()
            with suppress(Unavailable):  # The samples report that.
                self._forecast.add(began, await unfinished_runs(self._pipeline.services.catalog))
            await asyncio.sleep(max(self._settings.server.heartbeat_seconds, 10 * (now() - began) / SECOND))

    async def _keep_sampling(self) -> None:
        while True:
            await self.sample()
            await asyncio.sleep(self._settings.server.heartbeat_seconds)
