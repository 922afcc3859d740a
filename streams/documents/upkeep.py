"""Resumes runs that have stopped moving, and has the sweep run. Any number of processes may do so at once."""

import asyncio
import logging

from streams.catalog.entries import OpenRun, Run
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.receipts import Receipts
from streams.documents.settling import Send, Settler
from streams.documents.sweep import Sweep
from streams.documents.work import remaining
from streams.errors import NotFound, Unavailable
from streams.names import SECOND, now
from streams.services import Services

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, services: Services, send: Send) -> None:
        self._services = services
        self._catalog = services.catalog
        self._settings = services.settings.upkeep
        self._send = send
        self._settler = Settler(services, send)
        self.sweep = Sweep(services, send)

    async def forever(self) -> None:
        while True:
            try:
                await self.resume_stalled(now())
                await self.sweep.once(now())
            except (Unavailable, NotFound) as error:  # NotFound: another process swept the run meanwhile.
                log.warning("Upkeep will try again: %s", error)
            await asyncio.sleep(self._settings.interval_seconds)

    async def carry_on(self, run: Run) -> None:
        """Sends what the run still needs, and finishes it if that is nothing."""
        async for record in remaining(self._services, run):
            await self._send([record])
        await self._settler.settle(run)

    async def resume_stalled(self, at: int, all_open: bool = False) -> None:
        """With `all_open`, does not wait to see whether a run is moving."""
        async for key, entry in self._catalog.open_runs.scan(ALL):
            # A run may only be waiting in a long queue, where sending it again does no good. So each wait is longer.
            patience = int(self._settings.stall_seconds * SECOND) * 2**entry.resumes
            due = at >= entry.moved_at + patience
            if due or all_open or not entry.sent:
                await self._look_at(key, entry, at, due, eager=all_open or not entry.sent)

    async def _look_at(self, key: str, entry: OpenRun, at: int, due: bool, eager: bool) -> None:
        run = await self._catalog.run(entry.run.metadata)
        if run is None or run.try_id != key:
            if due:  # Before that, the request that opened it may still be on its way to the catalog.
                if run is None:
                    await transitions.retire(self._catalog, entry.run)
                await self._catalog.open_runs.put(ALL, key, None)
            return
        receipts = sum((await Receipts(self._catalog, run).counts()).values())
        stalled = due and receipts == entry.receipts
        await self._catalog.open_runs.put(
            ALL, key, OpenRun(run, True, receipts, at, entry.resumes + 1 if stalled else 0)
        )
        if stalled or eager or run.finished:
            log.info("Resuming %s", run.metadata.id, extra={"doc_id": run.metadata.id, "run_id": run.id})
            await self.carry_on(run)
