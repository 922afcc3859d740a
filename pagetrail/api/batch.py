"""Sees some documents through to their end, and tells a listener how it goes."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import islice

from msgspec import Struct

from streams import notices
from streams.documents.status import Status, status
from streams.errors import NotFound, Unavailable
from streams.names import now
from streams.pipeline import Pipeline
from streams.records import Scope

STARTING_AT_ONCE = 4
WATCHED = 20
"""Documents take their turns in order, so a look at them ends after this many unfinished ones."""

Start = Callable[[], Awaitable[Status]]
"""Submits one document."""


class Progress(Struct):
    total: int
    ended: int
    done: float
    """In documents, with a share for each that is under way."""
    largest: Status | None
    """Of those under way."""


class Listener:
    """Override what you want to hear of. The calls come on the library's event loop, so keep them short."""

    def ended(self, document: Status) -> None:
        """The document is done, partial or failed; or queued, if the call does not wait."""

    def deleted(self, doc_id: str) -> None:
        """Its file has gone, and the call prunes."""

    def progress(self, progress: Progress) -> None:
        """About twice a second."""

    def finished(self, documents: Sequence[Status], began: int) -> None:
        """A batch has ended. `began` is in microseconds since 1970."""


@asynccontextmanager
async def processing(pipeline: Pipeline) -> AsyncIterator[None]:
    """Where this process does the work itself, the monitor hears of it."""
    from streams.operations.monitor.heartbeats import Reporter

    async with AsyncExitStack() as stack:
        is_first = not pipeline.runner.has_workers
        await stack.enter_async_context(pipeline.processing())
        if is_first:
            await stack.enter_async_context(Reporter(pipeline, "ingest").reporting())
        yield


def _share_done(status: Status) -> float:
    chunks = [
        done / status.chunks if status.chunks else 0 for name, done in status.progress.items() if name != "decoded"
    ]
    through = sum(chunks) / len(chunks) if chunks else 1
    return (through + status.progress.get("decoded", status.pages) / status.pages) / 2 if status.pages else through


class Batch:
    def __init__(self, pipeline: Pipeline, scope: Scope, wait: bool, listener: Listener | None) -> None:
        self._pipeline = pipeline
        self._scope = scope
        self._wait = wait
        self._listener = listener or Listener()
        self._under_way: dict[str, None] = {}
        self._results: list[Status] = []

    async def run(self, starts: Sequence[Start]) -> list[Status]:
        """In the order in which they end."""
        began, pending = now(), iter(starts)

        async def feed() -> None:
            for start in pending:
                started = await start()
                if self._wait and not started.finished:
                    self._under_way[started.doc_id] = None
                    await asyncio.sleep(0)  # SQLite never suspends, and the stages must have their turn.
                else:
                    self._report(started)

        async with AsyncExitStack() as stack:
            if self._wait and starts:
                await stack.enter_async_context(processing(self._pipeline))
            feeders = [asyncio.create_task(feed()) for _ in range(STARTING_AT_ONCE)]
            try:
                await self._follow(asyncio.gather(*feeders), len(starts))
            finally:
                for feeder in feeders:
                    feeder.cancel()
        self._listener.finished(self._results, began)
        return self._results

    async def one(self, start: Start) -> Status:
        if results := await self.run([start]):
            return results[0]
        raise NotFound("The document was deleted before it was finished.")

    def _report(self, result: Status) -> None:
        self._results.append(result)
        self._listener.ended(result)

    async def _follow(self, feeding: asyncio.Future, total: int) -> None:
        began, slack = time.monotonic(), self._pipeline.services.trusted_seconds
        measure_at, warn_at = began + 0.5, began + 5
        while not feeding.done() or self._under_way:
            if feeding.done():
                feeding.result()
            await self._collect()
            if feeding.done() and self._under_way and (reason := self._pipeline.runner.obstacle(self._scope.user)):
                await self._give_up(reason)
            if (looked_at := time.monotonic()) > warn_at:
                warn_at = looked_at + 60
                with suppress(Unavailable):  # The documents are safe, and the workers wait for it too.
                    if note := await self._pipeline.runner.warning():
                        notices.warning(note)
            # However many documents are under way, and however long, watching them takes a small share of the time.
            if looked_at > measure_at and type(self._listener).progress is not Listener.progress:
                self._listener.progress(await self._measure(total))
                measure_at = looked_at + max(0.5, min(10, 100 * (time.monotonic() - looked_at)))
            for_each = 0.005 + slack / 50
            pause = max(0.03, for_each * min(len(self._under_way), WATCHED), min(slack / 4, (looked_at - began) / 20))
            await (asyncio.sleep(pause) if feeding.done() else asyncio.wait([feeding], timeout=pause))
        feeding.result()

    async def _collect(self) -> None:
        services, unfinished = self._pipeline.services, 0
        for doc_id in [*self._under_way]:
            entry = await services.catalog.document(self._scope, doc_id)
            if not (entry and entry.wanted):
                del self._under_way[doc_id]
                notices.warning(f"{doc_id} was deleted before it was finished.")
            elif entry.wanted.finished:
                with suppress(NotFound):
                    if (result := await status(services, self._scope, doc_id)).finished:
                        del self._under_way[doc_id]
                        self._report(result)
            elif (unfinished := unfinished + 1) == WATCHED:
                break

    async def _give_up(self, reason: str) -> None:
        notices.warning(f"{reason} The unfinished documents stay queued, and `pagetrail retry` carries them on.")
        for doc_id in [*self._under_way]:
            del self._under_way[doc_id]
            with suppress(NotFound):
                result = await status(self._pipeline.services, self._scope, doc_id)
                result.error = result.error or (None if result.finished else reason)
                self._report(result)

    async def _measure(self, total: int) -> Progress:
        some, ended = [], len(self._results)
        for doc_id in [*islice(self._under_way, WATCHED)]:
            with suppress(NotFound):
                some.append(await status(self._pipeline.services, self._scope, doc_id))
        largest = max(some, key=lambda each: each.pages, default=None)
        return Progress(total, ended, ended + sum(map(_share_done, some)), largest)
