"""Every change to which run is wanted and which is live. Each is one compare-and-set.

A run is entered in `open_runs` before its document names it, and in `retired` before the document lets go of it. So a
crash at any point leaves nothing that upkeep cannot find.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import DocumentEntry, OpenRun, Retired, Run, Tombstone
from streams.catalog.table import ALL
from streams.names import digest, now, scope_key
from streams.records import DocumentEvent, Metadata


def document_key(user: str, doc_id: str) -> str:
    return digest(user, doc_id)


def event(run: Run, deleted: bool = False) -> DocumentEvent:
    return DocumentEvent(
        metadata=run.metadata,
        doc_name=run.doc_name,
        state="deleted" if deleted else run.state,
        at=now(),
        pages=run.source.page_count if run.source else 0,
        chunks=run.chunks or 0,
        facts=run.facts,
        error=run.error,
        warnings=list(run.warnings),
    )


def is_late(entry: DocumentEntry | None, requested_at: int) -> bool:
    """Whether a newer request has been carried out. A deletion wins a tie."""
    return entry is not None and requested_at < entry.requested_at + (entry.wanted is None)


async def retire(catalog: Catalog, run: Run) -> None:
    await catalog.retired.put(ALL, run.id, Retired(run, now()))


async def _change(
    catalog: Catalog, where: Metadata, change: Callable[[DocumentEntry | None], DocumentEntry | None]
) -> DocumentEntry | None:
    """As `TypedTable.update`, retiring first each run that the change lets go of."""
    while True:
        old = await catalog.document(where.scope, where.id)
        new = change(old)
        if new == old:
            return new
        for run in {run.id: run for run in (old.wanted, old.live) if run}.values() if old else ():
            if not (new and new.run(run.id)):
                await retire(catalog, run)
        if await catalog.documents.swap(scope_key(where.scope), where.id, old, new):
            return new


async def want(catalog: Catalog, run: Run, requested_at: int, sent: bool) -> bool:
    """Makes a new run the wanted one, unless the request is late. The live run stays until this one is finished."""

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        if is_late(entry, requested_at):
            return entry
        return replace(entry or DocumentEntry(requested_at=requested_at), wanted=run, requested_at=requested_at)

    await catalog.open_runs.put(ALL, run.try_id, OpenRun(run, sent, moved_at=now()))
    await catalog.runs.put(document_key(run.metadata.user, run.metadata.id), run.id, run)
    entry = await _change(catalog, run.metadata, change)
    return bool(entry and entry.run(run.id))


async def confirm(catalog: Catalog, run: Run, requested_at: int) -> bool:
    """Notes that the run was asked for again, so that a request from between the two counts as late."""

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        if entry and entry.run(run.id) and not is_late(entry, requested_at):
            return replace(entry, wanted=entry.run(run.id), requested_at=requested_at)
        return entry

    entry = await _change(catalog, run.metadata, change)
    return bool(entry and (entry.run(run.id) or is_late(entry, requested_at)))


async def unwant(catalog: Catalog, where: Metadata, requested_at: int) -> Run | None:
    """Leaves a tombstone. Returns the run that was wanted, unless there was none or the request is late."""
    gone: Run | None = None

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        nonlocal gone
        if is_late(entry, requested_at):
            gone = None
            return entry
        gone = entry.wanted if entry else None
        return DocumentEntry(requested_at=requested_at)

    key = f"{requested_at:020d}/{digest(where.user, where.collection, where.id)}"
    await catalog.tombstones.put(ALL, key, Tombstone(where, requested_at))
    await _change(catalog, where, change)
    return gone


async def advance(catalog: Catalog, run: Run, show: bool = False, **changes: Any) -> Run | None:
    """Records progress, and returns the run as it then stands: None if it is neither wanted nor live any more.

    Nothing changes if the run has finished or been tried anew since `run` was read. With `show`, it goes live if no
    other run is. It always goes live as it becomes done or partial, and never stays live as it fails.
    """

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        old = entry.run(run.id) if entry else None
        if not (entry and old) or old.attempt != run.attempt or (old.finished and "attempt" not in changes):
            return entry
        new, live = replace(old, **changes), entry.live
        entry = replace(entry, wanted=new) if entry.wanted is old else entry
        if not live or live.id == new.id:
            return replace(entry, live=new if new.state != "failed" and (live or show or new.finished) else None)
        if new.state in ("done", "partial"):
            return replace(entry, live=new, replaced=live.id, replaced_at=now())
        return entry

    entry = await _change(catalog, run.metadata, change)
    return entry.run(run.id) if entry else None
