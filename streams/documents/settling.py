"""Turns receipts into states: makes a run visible, finishes it, and says so."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from streams.catalog.entries import Receipt, Run
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.artifacts import Artifacts
from streams.documents.receipts import CHUNKED, SEARCHABLE, Receipts, total_usage
from streams.names import now
from streams.records import Record
from streams.services import Services

Send = Callable[[Sequence[Record]], Awaitable[None]]
"""Returns once every record is confirmed on its topic."""

NAMED_CHUNKS = 200
"""A run's entry names at most this many failed chunks, to stay small. Receipts and dead letters have them all."""

_HINTS = 4096


class Settler:
    def __init__(self, services: Services, send: Send) -> None:
        self._services = services
        self._catalog = services.catalog
        self._send = send
        # Where the last look found a gap. It only saves reading: a run is finished on a full count.
        self._gaps: dict[tuple[str, int, str], int] = {}

    async def _complete(self, run: Run, branch: str) -> bool:
        key = (run.id, run.attempt, branch)
        gap = self._gaps.pop(key, 0)
        if gap < (run.chunks or 0):
            gap = await Receipts(self._catalog, run).first_missing(branch, gap)
        self._gaps[key] = gap
        if len(self._gaps) > _HINTS:
            del self._gaps[next(iter(self._gaps))]
        return gap >= (run.chunks or 0)

    async def settle(self, run: Run) -> None:
        """Call after adding receipts, and when in doubt. Of two workers that add the last ones, one sees both."""
        document = await self._catalog.document(run.metadata.scope, run.metadata.id)
        if not document or not (current := document.run(run.id)):
            # It was retired while work went on, so the sweep may have been here before the last writes.
            return await transitions.retire(self._catalog, run)
        if current.finished:
            return await self._close(current)
        if current.chunks is None or not await self._complete(current, SEARCHABLE):
            return None
        for branch in current.branches:
            if not await self._complete(current, branch):
                if document.live is None:
                    await transitions.advance(self._catalog, current, show=True)
                return None
        return await self._finish(current)

    async def _finish(self, run: Run) -> None:
        progress = Receipts(self._catalog, run)
        if not await progress.has(CHUNKED):
            return
        receipts = await progress.of_chunks()
        if len(receipts) < len(run.branches) * (run.chunks or 0):
            return
        failed = [receipt for receipt in receipts if receipt.error]
        names = await self._chunk_ids(run, failed)
        problems = [*filter(None, [run.error]), *_describe(failed, names)]
        usable = not run.chunks or sum(receipt.branch == SEARCHABLE for receipt in failed) < run.chunks
        await self._end(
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
        await self._end(run, state="failed", error=reason)

    async def _end(self, run: Run, **outcome: object) -> None:
        if (
            ended := await transitions.advance(self._catalog, run, False, finished_at=now(), **outcome)
        ) and ended.finished:
            await self._close(ended)

    async def _close(self, run: Run) -> None:
        """The run stays open until its last event is confirmed, so a crash cannot lose the event."""
        entry = await self._catalog.open_runs.get(ALL, run.try_id)
        if entry:
            await self._send([transitions.event(run)])
            await self._catalog.open_runs.put(ALL, run.try_id, None)


def _describe(failed: list[Receipt], names: dict[int, str]) -> list[str]:
    by_reason: dict[str | None, set[int]] = defaultdict(set)
    for receipt in failed:
        by_reason[receipt.error].add(receipt.index)
    described = []
    for reason, indexes in [*by_reason.items()][:5]:
        some = [names[index] for index in sorted(indexes)[:10] if index in names]
        more = f" and {len(indexes) - len(some)} more" if len(indexes) > len(some) else ""
        described.append(f"Failed on {', '.join(some)}{more}: {reason}")
    return described
