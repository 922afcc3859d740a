"""Lets work into the shared topics a little at a time, so that nobody waits behind another's backlog.

Each tenant has queues of runs, and only the first few of each are under way. Of those, only a window of chunks is. A
language model has a lane of its own, so that a slow one holds up no search.

The limits are soft: two processes may both send the same work, which stages pass over.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal
from weakref import WeakValueDictionary

from cachetools import LRUCache

from streams.catalog.entries import Run
from streams.catalog.shares import Turn
from streams.documents import spaces, work
from streams.documents.receipts import EXTRACTED, SEARCHABLE, Counts
from streams.names import digest
from streams.records import Record
from streams.services import Services

Send = Callable[[Sequence[Record]], Awaitable[None]]
"""Returns once every record is confirmed on its topic."""

Lane = Literal["search", "model"]
Queue = Literal["short", "long", "model"]

LONG = 16
"""The weight of a document with this many pages or more. Long ones queue apart, so a short one overtakes them."""

_STARTS = 2
"""The most runs that one look at a queue sends to be read. Until then, nobody knows how many chunks each has."""
_CHUNKS_A_PAGE = 2
_PAGE_BYTES = 4000
_REMEMBERED = 4096


def _pages(run: Run) -> int:
    return min(LONG, 1 + (run.stored.page_count or -(-run.stored.size // _PAGE_BYTES)))


def _weight(run: Run) -> int:
    """A small file may have many short clauses."""
    return min(LONG, max(_pages(run), (run.chunks or 0) // _CHUNKS_A_PAGE))


def _queue(run: Run, lane: Lane) -> Queue:
    return "model" if lane == "model" else "long" if _pages(run) == LONG else "short"


def _place(run: Run) -> str:
    return f"{run.created_at:020d}/{run.id}"


def lanes(run: Run) -> tuple[Lane, ...]:
    return ("search", "model") if run.llm_model else ("search",)


class Dispatcher:
    """A method that returns runs has let them in, and they are then to be settled."""

    def __init__(
        self, services: Services, send: Send, workers: Callable[[Lane], Awaitable[int]], counts: Counts
    ) -> None:
        self._services = services
        self._send = send
        self._workers = workers
        self._counts = counts
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        # What this process knows already. All of it only saves reading.
        self._released = LRUCache[tuple[str, int, Lane], int](_REMEMBERED)
        self._queued = LRUCache[tuple[str, int, Lane], bool](_REMEMBERED)
        self._running = LRUCache[tuple[str, Lane], bool](_REMEMBERED)
        self._heads = LRUCache[str, str](_REMEMBERED)

    def forget(self) -> None:
        """For when the queues were in memory, and are gone."""
        for known in (self._released, self._queued, self._running, self._heads):
            known.clear()

    async def _window(self, lane: Lane) -> int:
        settings = self._services.settings
        each = (
            settings.shares.chunks if lane == "search" else settings.shares.model_calls or 2 * settings.llm.concurrency
        )
        return each * await self._workers(lane)

    async def _sent(self, run: Run, lane: Lane) -> int | None:
        """How many of its chunks. None if its turn has not come."""
        key = (run.id, run.attempt, lane)
        if (stored := await self._services.shares.released.get(run.id, f"{run.attempt}/{lane}")) is not None:
            self._released[key] = max(stored, self._released.get(key, 0))
        return self._released.get(key)

    async def _note_sent(self, run: Run, lane: Lane, count: int) -> None:
        key = (run.id, run.attempt, lane)
        self._released[key] = max(count, self._released.get(key, 0))
        await self._services.shares.released.put(run.id, f"{run.attempt}/{lane}", self._released[key])

    async def has_turn(self, run: Run) -> bool:
        return await self._sent(run, "search") is not None

    async def enter(self, run: Run, lane: Lane, again: bool = False) -> list[Run]:
        if self._queued.get((run.id, run.attempt, lane)) is not None and not again:
            return []
        user, queue = run.metadata.user, _queue(run, lane)
        weight = _weight(run) if lane == "search" else max(1, min(run.chunks or 0, await self._window(lane)))
        await self._services.shares.turns.put(digest(user, queue), _place(run), Turn(run.metadata, weight))
        self._running.pop((run.id, lane), None)
        admitted = await self._admit(user, queue, _place(run))
        self._queued[run.id, run.attempt, lane] = True
        return admitted

    async def weigh(self, run: Run) -> list[Run]:
        """Before a run's first chunks are sent, has them count against its tenant's share."""
        if _weight(run) == _pages(run) or self._released.get((run.id, run.attempt, "search")):
            return []
        return await self.enter(run, "search", again=True) if await self._sent(run, "search") == 0 else []

    async def leave(self, run: Run, lane: Lane) -> list[Run]:
        if not run.source or self._queued.get((run.id, run.attempt, lane)) is False:
            return []
        user, queue = run.metadata.user, _queue(run, lane)
        await self._services.shares.turns.put(digest(user, queue), _place(run), None)
        admitted = await self._admit(user, queue)
        self._queued[run.id, run.attempt, lane] = False
        return admitted

    async def review(self, user: str) -> list[Run]:
        """Frees the turns of runs that have ended or gone, trusting nothing that this process remembers."""
        queues: tuple[Queue, ...] = ("short", "long", "model")
        return [run for queue in queues for run in await self._admit(user, queue, "", doubting=True)]

    async def _admit(self, user: str, queue: Queue, since: str | None = None, doubting: bool = False) -> list[Run]:
        """Starts those at the head of a queue that fit the tenant's share."""
        lane: Lane = "model" if queue == "model" else "search"
        turns, partition, admitted = self._services.shares.turns, digest(user, queue), list[Run]()
        pages = self._services.settings.shares.pages * await self._workers(lane)
        room = pages if lane == "search" else await self._window(lane) * 3 // 2
        async with self._locks.setdefault(partition, asyncio.Lock()):
            # Cassandra would otherwise read past the tombstones of all that went before.
            head = self._heads.get(partition, "")
            start, first = head if since is None else min(head, since), None
            async for place, turn in turns.scan(partition, start):
                if room <= 0 or (lane == "search" and len(admitted) == _STARTS):
                    break
                if doubting or (turn.metadata.run_id, lane) not in self._running:
                    run = await self._services.catalog.run(turn.metadata)
                    if not run or run.finished:
                        await turns.put(partition, place, None)
                        continue
                    if await self._sent(run, lane) is None:
                        await self._start(run, lane)
                        admitted.append(run)
                    self._running[run.id, lane] = True
                first, room = first or place, room - turn.weight
            self._heads[partition] = first or start
        return admitted

    async def _start(self, run: Run, lane: Lane) -> None:
        """Once its turn is noted, nobody starts it again. So messages that lead to it must be on their way by then."""
        if lane == "search":
            await spaces.wait_for_drops(self._services.catalog, run.metadata.scope)
            await self._send_all(work.opening(self._services, run))
        if first := run.chunks and min(run.chunks, await self._window(lane)):
            await self._send_all(work.chunks(self._services, run, lane == "model", range(first)))
        await self._note_sent(run, lane, first or 0)

    async def _send_all(self, records: work.Records) -> None:
        if batch := [record async for record in records]:
            await self._send(batch)

    def _branches(self, run: Run, lane: Lane) -> tuple[str, ...]:
        """Those that a chunk must be through before another takes its place."""
        return (EXTRACTED,) if lane == "model" else (SEARCHABLE,) if run.llm_model else run.branches

    async def pace(self, run: Run, lane: Lane) -> bool:
        """Sends the next chunks of a chunked run, if enough are through. Returns whether all have been sent."""
        total, key = run.chunks or 0, (run.id, run.attempt, lane)
        window = await self._window(lane)
        step = max(1, window // 2) if lane == "search" else 1
        async with self._locks.setdefault(key, asyncio.Lock()):
            while (known := self._released.get(key, 0)) < total:
                through = known
                for branch in self._counts.slowest_first(run, self._branches(run, lane)) if known else ():
                    through = min(through, await self._counts.below(run, branch, known))
                    if through + window < min(total, known + step):
                        return False
                sent = await self._sent(run, lane)
                if sent is None and lane == "model":
                    return False
                if (sent or 0) == known:  # Otherwise another process has sent more.
                    end = min(total, through + window)
                    await self._send_all(work.chunks(self._services, run, lane == "model", range(known, end)))
                    await self._note_sent(run, lane, end)
        return True

    async def resend(self, run: Run) -> None:
        """Sends again what has been let in and is not through."""
        for lane in lanes(run):
            if (sent := await self._sent(run, lane)) is None:
                continue
            if lane == "search":
                await self._send_all(work.opening(self._services, run))
            for start in range(0, sent, work.BATCH):
                indexes = range(start, min(sent, start + work.BATCH))
                await self._send_all(work.chunks(self._services, run, lane == "model", indexes))
