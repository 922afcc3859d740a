"""Every change to which run is wanted and which is live. Each is one compare-and-set.

A run is entered in `open_runs` before its document names it, and in `retired` before the document lets go of it. So a
crash at any point leaves nothing that upkeep cannot find.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.details import Details, LooseDetails
from streams.catalog.entries import DocumentEntry, OpenRun, Retired, Run, Tombstone
from streams.catalog.table import ALL
from streams.documents.changes import Change
from streams.names import ABANDONED_AFTER, digest, now, same_file, scope_key
from streams.records import DocumentEvent, Metadata, Scope

Update = Callable[[DocumentEntry | None], DocumentEntry | None]


class Order(NamedTuple):
    """A request's place among the others for its document."""

    at: int
    sent: bool = True
    """The caller will send the run's work. Otherwise upkeep does, at its next pass."""
    only_after: str | None = None
    """The id of the run that must still be the wanted one."""

    def is_late(self, entry: DocumentEntry | None) -> bool:
        """Whether a newer request has been carried out. A deletion wins a tie."""
        if self.only_after:
            return not (entry and entry.wanted and entry.wanted.id == self.only_after)
        return entry is not None and self.at < entry.requested_at + (entry.wanted is None)


def document_key(user: str, doc_id: str) -> str:
    return digest(user, doc_id)


def event(run: Run, deleted: bool = False) -> DocumentEvent:
    return DocumentEvent(
        metadata=run.metadata,
        doc_name=run.doc_name,
        state="deleted" if deleted else run.state,
        at=now(),
        pages=run.page_count,
        chunks=run.chunks or 0,
        facts=run.facts,
        error=run.error,
        warnings=[*run.request_warnings, *run.warnings],
    )


async def retire(catalog: Catalog, run: Run) -> None:
    await catalog.retired.put(ALL, run.id, Retired(run, now()))


async def _index(catalog: Catalog, where: Metadata, old: Details, new: Details) -> None:
    """Enters the new details, and leaves word for the sweep of both, since either may turn out to be the loser."""
    for details, role, due in ((old, "old", now()), (new, "new", now() + ABANDONED_AFTER)):
        if details.revision:
            loose = LooseDetails(where.scope, where.id, details, due)
            await catalog.loose_details.put(ALL, f"{details.revision}/{role}", loose)
    await catalog.attributes.add(where.scope, where.id, new)


async def _change(catalog: Catalog, where: Metadata, change: Update) -> DocumentEntry | None:
    """As `TypedTable.update`, retiring first all that the change lets go of."""
    while True:
        old = await catalog.document(where.scope, where.id)
        new = change(old)
        if new == old:
            return new
        for run in old.runs if old else ():
            if not (new and new.run(run.id)):
                await retire(catalog, run)
        before, after = (entry.details if entry else Details() for entry in (old, new))
        if revised := before.revision != after.revision:
            await _index(catalog, where, before, after)
        async with catalog.works.changing(where.scope, old, new):
            is_swapped = await catalog.documents.swap(scope_key(where.scope), where.id, old, new)
        if is_swapped:
            if revised:
                await catalog.loose_details.put(ALL, f"{after.revision}/new", None)
            return new


def _asking_for(entry: DocumentEntry | None, run: Run, order: Order, change: Change) -> DocumentEntry:
    entry = entry or DocumentEntry(requested_at=order.at)
    return replace(
        entry, wanted=run, requested_at=max(order.at, entry.requested_at), details=change.applied(entry.details)
    )


async def want(catalog: Catalog, run: Run, order: Order, change: Change, lender: Run | None) -> DocumentEntry | None:
    """Makes a new run the wanted one. The live run stays until this one is finished.

    Nothing changes if the request is late, or if the run that lends it parts has been let go and may be swept.
    """

    def update(entry: DocumentEntry | None) -> DocumentEntry | None:
        if order.is_late(entry) or (lender and not (entry and entry.run(lender.id))):
            return entry
        return _asking_for(entry, run, order, change)

    await catalog.open_runs.put(ALL, run.try_id, OpenRun(run, order.sent, moved_at=now()))
    await catalog.runs.put(document_key(run.metadata.user, run.metadata.id), run.id, run)
    return await _change(catalog, run.metadata, update)


async def confirm(catalog: Catalog, run: Run, order: Order, change: Change) -> DocumentEntry | None:
    """Notes that the run was asked for again, so that a request from between the two counts as late."""

    def update(entry: DocumentEntry | None) -> DocumentEntry | None:
        if entry and (current := entry.run(run.id)) and not order.is_late(entry):
            return _asking_for(entry, current, order, change)
        return entry

    return await _change(catalog, run.metadata, update)


async def set_details(catalog: Catalog, where: Metadata, change: Change) -> None:
    def update(entry: DocumentEntry | None) -> DocumentEntry | None:
        return replace(entry, details=change.applied(entry.details)) if entry and entry.wanted else entry

    await _change(catalog, where, update)


async def unwant(catalog: Catalog, where: Metadata, requested_at: int) -> Run | None:
    """Leaves a tombstone. Returns the run that was wanted, unless there was none or the request is late."""
    gone: Run | None = None

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        nonlocal gone
        if Order(requested_at).is_late(entry):
            gone = None
            return entry
        gone = entry.wanted if entry else None
        return DocumentEntry(requested_at=requested_at)

    key = f"{requested_at:020d}/{digest(where.user, where.collection, where.id)}"
    await catalog.tombstones.put(ALL, key, Tombstone(where, requested_at))
    await _change(catalog, where, change)
    return gone


async def reopen(catalog: Catalog, run: Run, sent: bool, **changes: Any) -> Run | None:
    """Begins another attempt at a finished run."""
    changes = {"attempt": run.attempt + 1, "state": "processing", "error": None, "failed_chunks": (), **changes}
    again = replace(run, **changes)
    await catalog.open_runs.put(ALL, again.try_id, OpenRun(again, sent, moved_at=now()))
    return await advance(catalog, run, False, **changes)


async def restore(catalog: Catalog, scope: Scope, doc_id: str, entry: DocumentEntry) -> None:
    """Enters a document from a backup, with all that upkeep needs to know of it."""
    where = Metadata(doc_id, scope.user, scope.collection, "")
    if not entry.wanted:
        await unwant(catalog, where, entry.requested_at)
    for run in entry.runs:
        await catalog.runs.put(document_key(scope.user, doc_id), run.id, run)
        if not run.finished:
            await catalog.open_runs.put(ALL, run.try_id, OpenRun(run, sent=False, moved_at=now()))
    await _change(catalog, where, lambda old: old or entry)


async def advance(catalog: Catalog, run: Run, show: bool = False, **changes: Any) -> Run | None:
    """Records progress, and returns the run as it then stands: None if it is neither wanted nor live any more.

    Nothing changes if the run has finished or been tried anew since `run` was read. With `show`, it goes live if no
    other run is. It goes live as it becomes done or partial, and never stays live as it fails. But a partial run
    does not take the place of a done run of the same file.
    """

    def change(entry: DocumentEntry | None) -> DocumentEntry | None:
        old = entry.run(run.id) if entry else None
        if not (entry and old) or old.attempt != run.attempt or (old.finished and "attempt" not in changes):
            return entry
        new, live = replace(old, **changes), entry.live
        entry = replace(entry, wanted=new) if entry.wanted is old else entry
        if not live or live.id == new.id:
            shown = new if new.state != "failed" and (live or show or new.finished) else None
            return replace(entry, live=shown, **{"replaced": None, "replaced_at": now()} if shown and not live else {})
        is_worse = live.state == "done" and same_file(live.id, new.id)
        if new.state == "done" or (new.state == "partial" and not is_worse):
            return replace(entry, live=new, replaced=live.id, replaced_at=now())
        return entry

    entry = await _change(catalog, run.metadata, change)
    return entry.run(run.id) if entry else None
