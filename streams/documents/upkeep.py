"""Resumes runs whose work was lost, and has the sweep run. Any number of processes may do so at once."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from streams.catalog.entries import OpenRun, Pause
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.chores import chore
from streams.documents.dispatch import Send
from streams.documents.pauses import Pauses
from streams.documents.receipts import Receipts
from streams.documents.settling import Settler
from streams.documents.sweep import Sweep
from streams.names import SECOND, now
from streams.services import Services

log = logging.getLogger(__name__)

Positions = Mapping[Any, tuple[int, int]]
"""For each queue of messages: how many have been handled, and how many have been sent."""

HOPS = 3
"""Work may pass through this many topics between two receipts."""
LOOK_SECONDS = 5
LONGEST_BACKOFF = 16


class Drains:
    """Tells a run that waits in a long queue from one whose messages are lost: the queues have drained without it."""

    def __init__(self) -> None:
        self._mark: dict[object, int] | None = None
        self._marked_at = deque([0] * (HOPS + 1), HOPS + 1)

    def look(self, positions: Positions, at: int) -> None:
        # A queue that has become shorter was lost, and so is drained too.
        mark = self._mark or {}
        if all(done >= min(sent, mark.get(queue, 0)) for queue, (done, sent) in positions.items()):
            self._mark = {queue: sent for queue, (_, sent) in positions.items()}
            self._marked_at.append(at)

    @property
    def until(self) -> int:
        """All that was sent before this time has been handled, and so has what that led to."""
        return self._marked_at[0]


class Upkeep:
    def __init__(self, services: Services, send: Send, settler: Settler, pauses: Pauses) -> None:
        self._catalog = services.catalog
        self._settings = services.settings.upkeep
        # Embedded, the run may be in the queues of another process, which this one cannot see drain.
        self._patience = self._settings.stall_seconds * SECOND / (1 if services.settings.runner == "embedded" else 10)
        self._settler = settler
        self._pauses = pauses
        self.sweep = Sweep(services, send, settler)

    async def forever(self, positions: Callable[[], Awaitable[Positions]]) -> None:
        drains, due_at = Drains(), 0.0
        while True:
            with chore("look at the queues"):
                drains.look(await positions(), now())
            if time.monotonic() >= due_at:
                due_at = time.monotonic() + self._settings.interval_seconds
                await self.once(now(), drains.until)
            await asyncio.sleep(min(LOOK_SECONDS, self._settings.interval_seconds))

    async def once(self, at: int, drained_until: int) -> None:
        with chore("resume runs"):
            await self.resume_stalled(at, drained_until)
        with chore("try the paused stages"):
            for pause in await self._pauses.all():
                await self._try(pause, at)
        await self.sweep.once(at)

    async def _try(self, pause: Pause, at: int) -> None:
        """A different document each time, since one may fail for a reason of its own."""
        runs = [await self._catalog.run(each) for each in dict.fromkeys(pause.held.values())]
        if held := [run for run in runs if run and not run.finished]:
            await self._settler.carry_on(held[at % len(held)], again=True)
        else:
            await self._pauses.end(pause)

    async def resume_stalled(self, at: int, drained_until: int) -> None:
        """A run is stalled if it has earned no receipt although the queues have drained since it last did."""
        users = set[str]()
        for key, entry in await self._open_runs():
            users.add(entry.run.metadata.user)
            patience = self._patience * min(2**entry.resumes, LONGEST_BACKOFF)
            due = at >= entry.moved_at + patience and entry.moved_at < drained_until
            if due or not entry.sent:
                with chore(f"resume {entry.run.metadata.id}"):
                    await self._look_at(key, entry, at, due)
        for user in sorted(users):
            with chore("free the turns of ended runs"):
                await self._settler.settle(*await self._settler.dispatcher.review(user))

    async def resume_all(self) -> None:
        """For when it is known that no queue has kept their messages."""
        with chore("resume runs"):
            for _, entry in await self._open_runs():
                with chore(f"resume {entry.run.metadata.id}"):
                    await self._settler.resume([entry.run.metadata])

    async def _open_runs(self) -> list[tuple[str, OpenRun]]:
        """The oldest first, as they stand in their queues."""
        return sorted([each async for each in self._catalog.open_runs.scan(ALL)], key=lambda e: e[1].run.created_at)

    async def _look_at(self, key: str, entry: OpenRun, at: int, due: bool) -> None:
        run = await self._catalog.run(entry.run.metadata)
        if run is None or run.try_id != key:
            # Before that, the request that opened it may still be on its way to the catalog.
            if at >= entry.moved_at + self._settings.stall_seconds * SECOND:
                if run is None:
                    await transitions.retire(self._catalog, entry.run)
                await self._catalog.open_runs.put(ALL, key, None)
            return
        receipts = sum((await Receipts(self._catalog, run).counts()).values())
        stalled = due and receipts == entry.receipts
        resumes = min(entry.resumes + 1, LONGEST_BACKOFF) if stalled else 0
        await self._catalog.open_runs.put(ALL, key, OpenRun(run, True, receipts, at, resumes))
        if stalled and await self._settler.dispatcher.has_turn(run):
            log.info("Resuming %s", run.metadata.id, extra={"doc_id": run.metadata.id, "run_id": run.id})
        if stalled or run.finished or not entry.sent:
            await self._settler.carry_on(run, again=stalled)
