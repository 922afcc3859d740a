"""Resumes runs that have stopped moving, and sweeps away what is retired. Any number of processes may do so at once."""

import asyncio
import logging
from typing import get_args

from streams.catalog.entries import OpenRun, Retired, Run
from streams.catalog.table import ALL
from streams.documents import answers, transitions
from streams.documents.receipts import Receipts
from streams.documents.requests import forget_if_unused
from streams.documents.settling import Send, Settler
from streams.documents.sources import let_go
from streams.documents.work import remaining
from streams.errors import NotFound, Unavailable
from streams.names import now, run_prefix, scope_key, source_key
from streams.records import Pages
from streams.services import Services
from streams.stores.vectors import Kind, Space

log = logging.getLogger(__name__)

SECOND = 10**6


class Upkeep:
    def __init__(self, services: Services, send: Send) -> None:
        self._services = services
        self._catalog = services.catalog
        self._settings = services.settings.upkeep
        self._grace = int(self._settings.grace_seconds * SECOND)
        self._send = send
        self._settler = Settler(services, send)

    async def forever(self) -> None:
        while True:
            try:
                await self.resume_stalled(now())
                await self.sweep(now())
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
            if due:  # Before that, the request that opened it may still be on its way to the document.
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

    async def sweep(self, at: int) -> int:
        """One pass, as of the time `at`. Returns how many runs it purged."""
        purged = 0
        async for _, entry in self._catalog.retired.scan(ALL):
            purged += await self._visit(entry, at)
        await self._sweep_objects(at)
        await self._sweep_tombstones(at)
        return purged

    async def sweep_at_once(self) -> int:
        """Without the grace period, so a read that is under way may fail."""
        return sum([await self.sweep(now() + self._grace) for _ in range(3)])

    async def _visit(self, entry: Retired, at: int) -> bool:
        """Waits for readers, purges, waits for late writers, and purges again."""
        run = entry.run
        if at < entry.since + self._grace or await self._catalog.run(run.metadata):
            return False
        await self._purge(run)
        await self._catalog.retired.put(ALL, run.id, None if entry.purged else Retired(run, now(), True))
        return not entry.purged

    async def _purge(self, run: Run) -> None:
        catalog, stores, metadata = self._catalog, self._services.stores, run.metadata
        if run.source and run.source.page_count and run.chunks is None:
            # If a crash kept some ranges from being sent, only this empty one has the chunker clear the others.
            await self._send([Pages(metadata=metadata, part=0, page_count=run.source.page_count)])
        for kind in get_args(Kind):
            await stores.vectors.purge(Space(metadata.scope, kind, run.embedding_model), run.id)
        await stores.graph.purge(metadata)
        for schema in (await self._services.flows.of(run)).row_schemas:
            await stores.rows.purge(metadata, schema)
        await stores.objects.delete(run_prefix(run.id))
        await Receipts(catalog, run).drop()
        await answers.forget(self._services, run)
        for table in catalog.by_run:
            await table.drop(run.id)
        letters = await catalog.dead_letters.values(ALL, prefix=run.id)
        await catalog.dead_letters.put_all(ALL, {letter.id: None for letter in letters})
        await catalog.open_runs.put(ALL, run.try_id, None)
        document = await catalog.document(metadata.scope, metadata.id)
        if document and document.wanted is None:
            await forget_if_unused(catalog, metadata.user, metadata.id, document.requested_at)
        if run.source:
            await let_go(catalog, metadata.user, run.source)
        await catalog.runs.put(transitions.document_key(metadata.user, metadata.id), run.id, None)

    async def _sweep_objects(self, at: int) -> None:
        async for key, loose in self._catalog.loose_objects.scan(ALL):
            if at < loose.due + self._grace:
                continue
            runs = await self._catalog.runs.values(transitions.document_key(loose.user, loose.doc_id))
            users = [await self._catalog.sources.get(loose.user, loose.doc_id), *[run.source for run in runs]]
            if not any(document and document.object_id == loose.object_id for document in users):
                await self._services.stores.objects.delete(source_key(loose.object_id))
            await self._catalog.loose_objects.put(ALL, key, None)

    async def _sweep_tombstones(self, at: int) -> None:
        """A tombstone is needed as long as Kafka may still hold a request from before it."""
        async for key, tombstone in self._catalog.tombstones.scan(ALL):
            if at < tombstone.deleted_at + self._settings.tombstone_days * 86400 * SECOND:
                return
            where = tombstone.metadata
            document = await self._catalog.document(where.scope, where.id)
            if document and document.wanted is None and document.requested_at == tombstone.deleted_at:
                await forget_if_unused(self._catalog, where.user, where.id, document.requested_at)
                await self._catalog.documents.swap(scope_key(where.scope), where.id, document, None)
            await self._catalog.tombstones.put(ALL, key, None)
