"""Takes a backup while work goes on.

A finished run never changes, and the sweep waits meanwhile. So each document is copied as it stood at one moment. One
that was unfinished then is kept as its file and its model's answers, and starts anew after a restore.
"""

import asyncio
import uuid
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from streams.catalog.entries import DocumentEntry, Run
from streams.catalog.table import ALL, TypedTable
from streams.documents import integrity, transitions
from streams.documents.receipts import Receipts
from streams.documents.sweep import HOLD_SECONDS, hold
from streams.engine.tasks import alongside
from streams.errors import NotFound
from streams.names import now, run_prefix, scope_key, source_key
from streams.operations import tenants
from streams.operations.backup import folder as items
from streams.operations.backup.folder import Backup, Folder, Item
from streams.records import Row, Scope, Triple
from streams.services import Services
from streams.stores.graph import Pattern, quad_key
from streams.stores.vectors import Kind, Space

_BATCH = 256


def _batches(things: list[Any]) -> Iterator[list[Any]]:
    return (things[start : start + _BATCH] for start in range(0, len(things), _BATCH))


def _restartable(run: Run) -> Run:
    """A run that was under way, as it began."""
    if run.finished:
        return run
    begun = replace(run, state="queued", error=None, failed_chunks=())
    return replace(begun, chunks=None, failed_pages=()) if run.makes("structure") else begun


def _at_rest(entry: DocumentEntry) -> DocumentEntry:
    live = entry.live if entry.live and entry.live.finished else None
    return replace(entry, wanted=entry.wanted and _restartable(entry.wanted), live=live, replaced=None, replaced_at=0)


class _Copier:
    def __init__(self, services: Services, folder: Folder, backup: Backup, write: Callable[[Item], None]) -> None:
        self._services = services
        self._catalog = services.catalog
        self._folder = folder
        self._backup = backup
        self._write = write
        self._copied: set[str] = set()

    async def everything(self) -> None:
        catalog, users = self._catalog, await tenants.users(self._services)
        for user in users:  # Also before, since a collection may be deleted while its documents are copied.
            await self._table(catalog.collections, user)
        for scope in await tenants.scopes(self._services):
            await self._collection(scope)
        # After the documents, so that every flow, model and dead letter that one of them names is there.
        for user in users:
            for source in await catalog.sources.values(user):
                await self._object(source_key(source.object_id), f"The file of {source.id}")
            for table in catalog.by_user:
                await self._table(table, user)
        for letter in await catalog.dead_letters.values(ALL):
            await self._object(letter.object_key, f"The dead letter {letter.id}")
        for table in catalog.for_all:
            await self._table(table, ALL)

    async def _table(self, table: TypedTable[Any], partition: str) -> None:
        for batch in _batches([each async for each in table.scan_bytes(partition)]):
            self._write(items.Entries(table.name, partition, dict(batch)))

    async def _object(self, key: str, what: str) -> None:
        if key in self._copied:
            return
        try:
            async with self._services.stores.objects.as_file(key) as path:
                await self._folder.objects.put(key, path)
                self._write(items.Object(key, path.stat().st_size))
        except NotFound:
            self._backup.warnings.append(f"{what} is missing from the object store, and so from the backup.")
        else:
            self._backup.objects += 1
        self._copied.add(key)

    async def _collection(self, scope: Scope) -> None:
        catalog, partition = self._catalog, scope_key(scope)
        entries = {doc_id: _at_rest(entry) async for doc_id, entry in catalog.documents.scan(partition)}
        for doc_id in entries:  # At once, since these go with their document and do not wait for the sweep.
            await self._table(catalog.reviews.table, catalog.reviews.partition(scope, doc_id))
        runs = {run.id: run for entry in entries.values() for run in entry.runs}
        for run in runs.values():
            await self._run(run)
        await self._rows(scope, [run for run in runs.values() if run.finished])
        for table in catalog.by_collection:
            await self._table(table, partition)
        for answer in await catalog.answer_documents.values(partition):
            await self._object(source_key(answer.document.object_id), f"The answer {answer.document.id}")
        for doc_id, entry in entries.items():
            self._write(items.Document(scope, doc_id, msgspec.json.encode(entry)))
            self._backup.documents += entry.wanted is not None
        # The collection's indexes name every run that the sweep has not taken, also of documents that came since.
        async for doc_id, _ in catalog.documents.scan(partition):
            for other in await catalog.runs.values(transitions.document_key(scope.user, doc_id)):
                if other.metadata.scope == scope and other.id not in runs:
                    self._write(items.Unfinished(other))

    async def _run(self, run: Run) -> None:
        catalog, name = self._catalog, run.metadata.id
        if run.source:
            await self._object(source_key(run.source.object_id), f"The file of {name}")
        whole = run.storage if run.finished else {part.id for part in run.parts.values() if part.made_by != run.id}
        for storage in sorted(whole):
            async for key in self._services.stores.objects.keys(run_prefix(storage)):
                await self._object(key, f"Part of {name}")
            for table in catalog.by_run:
                await self._table(table, storage)
            async for of_table, partition, values in catalog.laws.entries_of(storage):
                self._write(items.Entries(of_table, partition, values))
        if not run.finished:
            if run.parts:  # In format 1, the same partition also points at objects.
                await self._table(catalog.answers, run.id)
            return
        for partition in Receipts(catalog, run).partitions():
            await self._table(catalog.receipts, partition)
        await self._facts(run)
        for kind, count in (await integrity.vector_counts(self._services, run)).items():
            if (lacking := count - await self._vectors(run, kind)) > 0 and run.state != "failed":
                self._backup.warnings.append(
                    f"The vector store did not give {lacking:,} vectors of the {kind} of {name}. "
                    "After a restore, `pagetrail verify --repair` makes them anew."
                )

    async def _facts(self, run: Run) -> None:
        """Under numbers below those of any chunk, so that a later retry adds to them."""
        by_chunk: defaultdict[str, dict[object, Triple]] = defaultdict(dict)
        async for each in self._services.stores.graph.match(run.metadata.scope, Pattern(run_id=run.id)):
            by_chunk[each.triple.evidence[0].chunk_id if each.triple.evidence else ""][quad_key(each.triple)] = (
                each.triple
            )
        batches = (batch for triples in by_chunk.values() for batch in _batches([*triples.values()]))
        for number, batch in enumerate(batches, 2):
            self._write(items.Facts(run.metadata, -number, batch))

    async def _vectors(self, run: Run, kind: Kind) -> int:
        found = await self._services.stores.vectors.of_run(Space(run.metadata.scope, kind, run.embedding_model), run.id)
        vectors = [items.Vector(each.id, each.payload, array("f", each.vector or ()).tobytes()) for each in found]
        for batch in _batches(vectors):
            self._write(items.Vectors(run.metadata, kind, run.embedding_model, batch))
        return len(vectors)

    async def _rows(self, scope: Scope, runs: Iterable[Run]) -> None:
        kept = {run.id: run.metadata for run in runs}
        for schema in await self._catalog.row_schemas.values(scope.user):
            by_run: defaultdict[str, list[Row]] = defaultdict(list)
            async for _, row in self._services.stores.rows.scan(scope, schema):
                by_run[row.evidence.run_id].append(row)
            for run_id in by_run.keys() & kept.keys():
                for number, batch in enumerate(_batches(by_run[run_id]), 1):
                    self._write(items.RunRows(kept[run_id], -number, schema, batch))


async def _holding_the_sweep(services: Services, name: str) -> None:
    while True:
        await asyncio.sleep(HOLD_SECONDS / 4)
        await hold(services.catalog, name)


async def take(services: Services, path: Path) -> Backup:
    folder, backup = Folder(path), Backup(id=uuid.uuid4().hex, taken_at=now())
    with folder.writing(backup) as write:
        await hold(services.catalog, backup.id)
        try:
            async with alongside([_holding_the_sweep(services, backup.id)]):
                await _Copier(services, folder, backup, write).everything()
        finally:
            await services.catalog.holds.put(ALL, backup.id, None)
    return backup
