"""Loads a backup into an empty store of any kind. Every write is safe to repeat, so one that was cut short goes on."""

from array import array
from pathlib import Path

import msgspec

from streams.catalog.entries import DocumentEntry
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.errors import UsageError
from streams.operations import tenants
from streams.operations.backup import folder as items
from streams.operations.backup.folder import Backup, Folder
from streams.operations.keys import Keys
from streams.search.indexing import restored_point
from streams.services import Services
from streams.stores.vectors import Space


async def _claim(services: Services, backup: Backup) -> None:
    catalog = services.catalog
    if not await catalog.restoring.get(ALL, backup.id):
        used = [user for user in await tenants.users(services) if await anext(catalog.sources.scan(user), None)]
        if used or await tenants.scopes(services) or await Keys(services).in_use():
            raise UsageError("The store is not empty. Restore into a new data folder, or a new keyspace and prefix.")
        await catalog.restoring.put(ALL, backup.id, backup.id)


async def restore(services: Services, path: Path) -> Backup:
    folder, catalog, stores = Folder(path), services.catalog, services.stores
    backup, tables = folder.checked(), {table.name: table for table in catalog.tables()}
    await _claim(services, backup)
    documents, unfinished = [], []
    for item in folder.items():
        match item:
            case items.Entries():
                await tables[item.table].load(item.partition, item.values)
            case items.Object():
                await stores.objects.put(item.key, Path(folder.objects.address(item.key)))
            case items.Facts():
                await stores.graph.add(item.metadata, item.index, item.triples)
            case items.RunRows():
                await stores.rows.add(item.metadata, item.index, item.schema, item.rows)
            case items.Vectors(metadata, kind, model, vectors):
                points = [
                    restored_point(metadata, kind, v.id, v.payload, array("f", v.values).tolist()) for v in vectors
                ]
                await stores.vectors.upsert(Space(metadata.scope, kind, model), points)
            case items.Document():
                documents.append(item)
            case items.Unfinished():
                unfinished.append(item.run)
    # Last, so that no reader or worker meets a document before all that it names.
    for each in documents:
        await transitions.restore(catalog, each.scope, each.doc_id, msgspec.json.decode(each.entry, type=DocumentEntry))
    for run in unfinished:
        await transitions.retire(catalog, run)
    await catalog.restoring.put(ALL, backup.id, None)
    return backup
