"""Turns receipts into states: lets more of a run in, makes it visible, finishes it, and says so."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable

from cachetools import LRUCache

from streams.catalog.entries import Receipt, Run
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.artifacts import Artifacts
from streams.documents.dispatch import Dispatcher, Lane, Send, lanes
from streams.documents.receipts import CHUNKED, EXTRACTED, SEARCHABLE, Counts, Receipts, total_usage
from streams.documents.sightings import Sightings
from streams.names import now
from streams.records import Metadata
from streams.services import Services
from streams.stores.sharing import Shared

NAMED_CHUNKS = 200
"""A run's entry names at most this many failed chunks, to stay small. Receipts and dead letters have them all."""

_LACKS = {SEARCHABLE: "search", "triples": "facts", EXTRACTED: "", "entities": "", "row-vectors": ""}
"""What a reader misses where a branch failed, if not what the branch is called."""

_LINGER_A_CHUNK = 0.002
"""Seconds. So the wait is a small part of the time that a run takes anyway."""


class Settler:
    def __init__(self, services: Services, send: Send, workers: Callable[[Lane], Awaitable[int]]) -> None:
        self._services = services
        self._catalog = services.catalog
        self._send = send
        self.sightings = Sightings(services)
        self.counts = Counts(services.catalog, services.trusted_seconds)
        self._longest_linger = services.trusted_seconds / 4
        self._passes = Shared[Run | None]()
        self._reviewed = LRUCache[str, bool](1024)
        self.dispatcher = Dispatcher(services, send, workers, self.counts)

    async def carry_on(self, run: Run, again: bool = False) -> None:
        """Queues the run for its turn. With `again`, also repeats what it has sent, for that may be lost."""
        if run.finished:
            return await self.settle(run)
        if again:
            await self.dispatcher.resend(run)
        admitted = await self.dispatcher.enter(run, "search", again=True)
        if again and run.llm_model and run.state == "processing" and run.chunks is not None:
            admitted += await self.dispatcher.enter(run, "model", again=True)
        return await self.settle(*admitted, *[run] * await self.dispatcher.has_turn(run))

    async def resume(self, runs: Iterable[Metadata]) -> None:
        for metadata in runs:
            if run := await self._catalog.run(metadata):
                await self.carry_on(run, again=True)

    async def settle(self, *runs: Run) -> None:
        """Call after adding receipts, and when in doubt. Of two workers that add the last ones, one sees both."""
        pending = [*{run.id: run for run in runs}.values()]
        while pending:
            await self._pass(pending.pop(), pending)

    async def settle_chunk(self, run: Run) -> Run | None:
        """As `settle`, once for the chunks that end at about the same time. Returns the run as it was found."""
        # A model's lane is narrow, and its calls cost far more than these reads.
        linger = 0 if run.llm_model else min(self._longest_linger, _LINGER_A_CHUNK * (run.chunks or 0))
        admitted = list[Run]()
        found = await self._pass(run, admitted, linger)
        await self.settle(*admitted)
        return found

    async def _pass(self, run: Run, admitted: list[Run], linger: float = 0) -> Run | None:
        async def one_pass() -> Run | None:
            document = await self.sightings.document(run.metadata)
            if document and (current := document.run(run.id)):
                admitted.extend(await self._settle(current, is_shown=document.live is not None))
                return current
            # It was retired while work went on, so the sweep may have been here before the last writes.
            await transitions.retire(self._catalog, run)
            admitted.extend(await self.release(run))
            return None

        return await self._passes.call(run.id, one_pass, linger)

    async def review(self, gone: Metadata) -> None:
        """Gives the turn of a run that was replaced or deleted to the next."""
        if gone.run_id not in self._reviewed:
            await self.settle(*await self.dispatcher.review(gone.user))
            self._reviewed[gone.run_id] = True

    async def _complete(self, run: Run, branch: str) -> bool:
        return await self.counts.below(run, branch, run.chunks or 0) == run.chunks

    async def _settle(self, current: Run, is_shown: bool) -> list[Run]:
        """Returns the runs that were let in meanwhile."""
        if current.finished:
            return await self._close(current)
        if current.chunks is None or current.state == "queued":
            return []
        admitted = await self.dispatcher.weigh(current)
        admitted += await self.dispatcher.enter(current, "model") if current.llm_model else []
        search, *model = [await self.dispatcher.pace(current, lane) for lane in lanes(current)]
        if not (search and await self._complete(current, SEARCHABLE)):
            return admitted
        for branch in self.counts.slowest_first(current, current.branches):
            if not (all(model) and await self._complete(current, branch)):
                if not is_shown:
                    await transitions.advance(self._catalog, current, show=True)
                return admitted + (await self.dispatcher.leave(current, "search") if model else [])
        return admitted + await self._finish(current)

    async def release(self, run: Run) -> list[Run]:
        """Gives up the turns of a run that has ended or gone."""
        admitted = [each for lane in lanes(run) for each in await self.dispatcher.leave(run, lane)]
        await self._services.shares.released.drop(run.id)
        return admitted

    async def _finish(self, run: Run) -> list[Run]:
        progress = Receipts(self._catalog, run)
        if not await progress.has(CHUNKED):
            return []
        receipts = await progress.of_chunks()
        if len(receipts) < len(run.branches) * (run.chunks or 0):
            return []
        failed = [receipt for receipt in receipts if receipt.error]
        names = await self._chunk_ids(run, failed)
        problems = [*filter(None, [run.error]), *_describe(failed, names)]
        usable = not run.chunks or sum(receipt.branch == SEARCHABLE for receipt in failed) < run.chunks
        return await self._end(
            run,
            state="failed" if not usable else "partial" if problems else "done",
            error=" ".join(problems) or None,
            failed_chunks=tuple(names.values()),
            facts=await self._services.stores.graph.count_facts(run.metadata) if len(run.branches) > 1 else 0,
            usage=total_usage(receipts),
        )

    async def _chunk_ids(self, run: Run, failed: list[Receipt]) -> dict[int, str]:
        indexes = sorted({receipt.index for receipt in failed})[:NAMED_CHUNKS]
        artifacts = Artifacts(self._services, run)
        return {index: (await artifacts.chunk(index)).passage.chunk_id for index in indexes}

    async def fail(self, run: Run, reason: str) -> None:
        await self.settle(*await self._end(run, state="failed", error=reason))

    async def _end(self, run: Run, **outcome: object) -> list[Run]:
        ended = await transitions.advance(self._catalog, run, False, finished_at=now(), **outcome)
        return await self._close(ended) if ended and ended.finished else []

    async def _close(self, run: Run) -> list[Run]:
        """The run stays open until its last event is confirmed and its turn is free, so a crash loses neither."""
        if not await self._catalog.open_runs.get(ALL, run.try_id):
            return []
        await self._send([transitions.event(run)])
        admitted = await self.release(run)
        await self._catalog.open_runs.put(ALL, run.try_id, None)
        return admitted


def _describe(failed: list[Receipt], names: dict[int, str]) -> list[str]:
    by_reason: dict[str | None, set[int]] = defaultdict(set)
    lacking = defaultdict[str | None, dict[str, None]](dict)
    for receipt in failed:
        lacking[receipt.error][_LACKS.get(receipt.branch.partition(":")[0], receipt.branch)] = None
        by_reason[receipt.error].add(receipt.index)
    described = []
    for reason, indexes in [*by_reason.items()][:5]:
        some = [names[index] for index in sorted(indexes)[:10] if index in names]
        more = f" and {len(indexes) - len(some)} more" if len(indexes) > len(some) else ""
        lacks = " and ".join(filter(None, lacking[reason]))
        described.append(f"Failed on {', '.join(some)}{more}: {reason}" + f" Missing there: {lacks}." * bool(lacks))
    return described
