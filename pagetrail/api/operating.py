"""Running and checking an installation."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from pagetrail.api.blocking import Blocking, blocking, iterating
from pagetrail.api.scopes import OfLibrary
from streams.errors import UsageError

if TYPE_CHECKING:
    from prometheus_client import CollectorRegistry

    from streams.operations.doctor import Finding
    from streams.operations.monitor.watch import Snapshot, Watch


class Monitor:
    def __init__(self, watch: "Watch", metrics: "CollectorRegistry") -> None:
        self.metrics = metrics
        self._watch = watch

    @property
    def latest(self) -> "Snapshot":
        return self._watch.latest


class AsyncOperating(OfLibrary):
    async def doctor(self) -> "AsyncIterator[Finding]":
        """Tries each store, topic and model, and says how to mend what is wrong."""
        from streams.operations.doctor import examine

        return examine(self._services)

    async def sweep(self) -> int:
        """Frees the storage of replaced and deleted documents, with no grace for readers. Returns how many runs."""
        return await self._pipeline.upkeep.sweep.at_once()

    def configure_logs(self) -> None:
        """Sets up this process's logging as the `server` settings say."""
        from streams.operations.monitor.logs import configure_logs

        configure_logs(self._services.settings.server)

    async def work(self, stages: Sequence[str] | None = None) -> None:
        """Runs stages until cancelled, with metrics and health on a port of their own. By default, all."""
        from streams.operations.monitor.worker import observed
        from streams.topology import STAGES

        known = {stage.name: stage for stage in STAGES}
        if unknown := [name for name in stages or () if name not in known]:
            raise UsageError(f"There is no stage {unknown[0]!r}. The stages are: {', '.join(known)}.")
        if stages and self._services.settings.runner == "embedded":
            raise UsageError("--stages needs a cluster: the embedded runner's queues do not leave its process.")
        chosen = [known[name] for name in dict.fromkeys(stages or known)]
        async with observed(self._pipeline, chosen):
            await self._pipeline.work(chosen)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Monitor]:
        """What a server needs while it runs: the monitor and, embedded, the stages. If one fails, so does the body."""
        from streams.engine.tasks import alongside
        from streams.operations.monitor.heartbeats import Reporter
        from streams.operations.monitor.metrics import ProcessMetrics, SystemMetrics, registry_of
        from streams.operations.monitor.watch import Watch
        from streams.topology import STAGES

        pipeline, watch = self._pipeline, Watch(self._pipeline)
        metrics = registry_of(SystemMetrics(watch))
        self._services.embedder.start()  # So that the first search is as quick as the rest.
        async with AsyncExitStack() as stack:
            if self._services.settings.runner == "embedded":
                metrics.register(ProcessMetrics(reporter := Reporter(pipeline, "serve")))
                await stack.enter_async_context(reporter.reporting())
                await stack.enter_async_context(alongside([pipeline.work(STAGES)]))
                while not pipeline.runner.has_workers:  # Else the first upload would wait for upkeep.
                    await asyncio.sleep(0.01)
            await stack.enter_async_context(alongside([watch.forever()]))
            yield Monitor(watch, metrics)


class Operating(Blocking):
    doctor = iterating(AsyncOperating.doctor)
    sweep = blocking(AsyncOperating.sweep)
    work = blocking(AsyncOperating.work)
