"""Frees the storage that nothing names any more. Any number of processes may do so at once."""

import asyncio
from typing import get_args

from streams.catalog import Catalog
from streams.catalog.entries import Retired, Run
from streams.catalog.table import ALL
from streams.documents import answers, parts, spaces, transitions
from streams.documents.chores import chore
from streams.documents.dispatch import Send
from streams.documents.receipts import Receipts
from streams.documents.settling import Settler
from streams.documents.sources import forget_if_unused, let_go
from streams.names import SECOND, now, run_prefix, scope_key, source_key
from streams.records import Metadata, Pages
from streams.services import Services
from streams.stores.vectors import Kind, Space

HOLD_SECONDS = 120


async def hold(catalog: Catalog, name: str) -> None:
    """Keeps every sweep from removing anything for the next HOLD_SECONDS."""
    await catalog.holds.put(ALL, name, now() + HOLD_SECONDS * SECOND)


async def _purge_storage(services: Services, run: Metadata, storage: set[str]) -> None:
    """Of two runs that share a part and are purged at once, each spares it. The second visit then frees it."""
    catalog = services.catalog
    others = await catalog.runs.values(transitions.document_key(run.user, run.id))
    for each in sorted(storage.difference(*[other.storage for other in others if other.id != run.run_id])):
        await services.stores.objects.delete(run_prefix(each))
        await catalog.laws.remove(each)
        await catalog.signatures.remove(run.scope, each)
        for table in catalog.by_run:
            await table.drop(each)


async def purge_late_writes(services: Services, run: Metadata) -> None:
    """A worker that failed or died on a long page may have stored images after the sweep's last visit to its run."""
    if not await services.catalog.runs.get(transitions.document_key(run.user, run.id), run.run_id):
        await _purge_storage(services, run, {run.run_id, *[parts.part_id(run.run_id, name) for name in parts.VERSIONS]})


class Sweep:
    def __init__(self, services: Services, send: Send, settler: Settler) -> None:
        self._services = services
        self._catalog = services.catalog
        self._settings = services.settings.upkeep
        self._grace = int(self._settings.grace_seconds * SECOND)
        self._send = send
        self._settler = settler

    async def once(self, at: int) -> int:
        """One pass, as of the time `at`. Returns how many runs it purged."""
        purged = 0
        with chore("sweep"):
            async for _, entry in self._catalog.retired.scan(ALL):
                with chore(f"sweep {entry.run.metadata.id}"):
                    purged += await self._visit(entry, at)
            await self._sweep_objects(at)
        with chore("sweep the catalog"):
            await self._sweep_details(at)
            await self._sweep_tombstones(at)
        return purged

    async def _is_held(self) -> bool:
        """Asked anew before each removal, since a backup may begin at any time."""
        return any(until > now() for until in await self._catalog.holds.values(ALL))

    async def at_once(self) -> int:
        """Without the grace period, so a read that is under way may fail."""
        if purged := await self.once(now() + self._grace):
            await asyncio.sleep(self._services.trusted_seconds)
        return purged + sum([await self.once(now() + self._grace) for _ in range(2)])

    async def _visit(self, entry: Retired, at: int) -> bool:
        """Waits for readers, purges, waits for late writers, and purges again."""
        run = entry.run
        if at < entry.since + self._grace or await self._catalog.run(run.metadata) or await self._is_held():
            return False
        await self._purge(run)
        await self._catalog.retired.put(ALL, run.id, None if entry.purged else Retired(run, now(), True))
        return not entry.purged

    async def _purge(self, run: Run) -> None:
        catalog, stores, metadata = self._catalog, self._services.stores, run.metadata
        if run.source and run.source.page_count and run.chunks is None:
            # If a crash kept some ranges from being sent, only this empty one has the chunker clear the others.
            await self._send([Pages(metadata=metadata, part=0, page_count=run.source.page_count)])
        await self._settler.settle(*await self._settler.release(run))
        await answers.release(self._services, run)
        await _purge_storage(self._services, metadata, run.storage)  # First, since on a full disk it frees the most.
        own_spaces = [Space(metadata.scope, kind, run.embedding_model) for kind in get_args(Kind)]
        for space in own_spaces:
            await stores.vectors.purge(space, run.id)
        await stores.graph.purge(metadata)
        for schema in (await self._services.flows.of(run)).row_schemas:
            await stores.rows.purge(metadata, schema)
        await Receipts(catalog, run).drop()
        await catalog.drop_dead_letters(run)
        await catalog.open_runs.put(ALL, run.try_id, None)
        for space in own_spaces:
            await spaces.drop_if_empty(self._services, space)
        document = await catalog.document(metadata.scope, metadata.id)
        if document and document.wanted is None:
            await forget_if_unused(catalog, metadata.user, metadata.id, document.requested_at)
            await catalog.reviews.forget(metadata.scope, metadata.id)
        if run.source:
            await let_go(catalog, metadata.user, run.source)
        await catalog.runs.put(transitions.document_key(metadata.user, metadata.id), run.id, None)

    async def _sweep_details(self, at: int) -> None:
        async for key, loose in self._catalog.loose_details.scan(ALL):
            if at < loose.due + self._grace:
                continue
            document = await self._catalog.document(loose.scope, loose.doc_id)
            if not document or document.details.revision != loose.details.revision:
                await self._catalog.attributes.remove(loose.scope, loose.doc_id, loose.details)
            elif key.endswith("/old"):  # The change that lets go of them may still be on its way.
                continue
            await self._catalog.loose_details.put(ALL, key, None)

    async def _sweep_objects(self, at: int) -> None:
        async for key, loose in self._catalog.loose_objects.scan(ALL):
            if at < loose.due + self._grace or await self._is_held():
                continue
            runs = await self._catalog.runs.values(transitions.document_key(loose.user, loose.doc_id))
            users = [await self._catalog.sources.get(loose.user, loose.doc_id), *[run.source for run in runs]]
            if not any(document and document.object_id == loose.object_id for document in users):
                with chore(f"remove the file of {loose.doc_id}"):
                    await self._services.stores.objects.delete(source_key(loose.object_id))
                    await self._catalog.loose_objects.put(ALL, key, None)
            else:
                await self._catalog.loose_objects.put(ALL, key, None)

    async def _sweep_tombstones(self, at: int) -> None:
        """A tombstone is needed as long as Kafka may still hold a request from before it."""
        oldest = at - self._settings.tombstone_days * 86400 * SECOND
        async for key, _ in self._catalog.arrivals.scan(ALL):
            if int(key.partition("/")[0]) >= oldest:
                break
            await self._catalog.arrivals.put(ALL, key, None)
        async for key, tombstone in self._catalog.tombstones.scan(ALL):
            if tombstone.deleted_at > oldest:
                return
            where = tombstone.metadata
            document = await self._catalog.document(where.scope, where.id)
            if document and document.wanted is None and document.requested_at == tombstone.deleted_at:
                await forget_if_unused(self._catalog, where.user, where.id, document.requested_at)
                await self._catalog.documents.swap(scope_key(where.scope), where.id, document, None)
            await self._catalog.tombstones.put(ALL, key, None)
