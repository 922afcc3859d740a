"""Add processing, retry and delete: what a request does to the catalog. `work.remaining` then says what to send."""

import uuid

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import Collection, OpenRun, Run, StoredDocument
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.checks import check_request
from streams.documents.receipts import Receipts
from streams.documents.sources import Upload, add_document, let_go
from streams.errors import BadInput, UsageError
from streams.flows import Flow
from streams.names import now, printable
from streams.reading.kinds import KINDS
from streams.records import Metadata, Scope
from streams.services import Services


async def submit(
    services: Services, scope: Scope, doc_id: str, upload: Upload, flow: Flow, requested_at: int, sent: bool = True
) -> Run | None:
    """Add document and add processing. A bad file gives a failed run. None if a newer request came first."""
    if transitions.is_late(await services.catalog.document(scope, doc_id), requested_at):
        return None
    try:
        source = await add_document(services, scope.user, doc_id, upload, requested_at)
    except BadInput as error:
        return await refuse(services, scope, doc_id, upload, flow, requested_at, str(error))
    return await add_processing(services, scope, source, flow, requested_at, sent)


async def refuse(
    services: Services, scope: Scope, doc_id: str, upload: Upload, flow: Flow, requested_at: int, reason: str
) -> Run | None:
    """Records a file that could not be stored as a failed run, so that `status` says why."""
    outcome = {"doc_name": printable(upload.name)[:255], "origin": upload.origin, "source": None, "error": reason}
    return await _start(services, scope, doc_id, flow, requested_at, True, outcome)


async def add_processing(
    services: Services, scope: Scope, source: StoredDocument, flow: Flow, requested_at: int, sent: bool = True
) -> Run | None:
    """A new run, or the document's present one if the file, flow and models are the same.

    `sent` says that the caller will send the run's work. Otherwise upkeep does, at its next pass.
    """
    await check_request(services, scope, flow)
    await services.catalog.collections.put_if_absent(
        scope.user, scope.collection, Collection(scope.collection, services.settings.embeddings.model)
    )
    given = KINDS[source.kind].input
    error = f"The flow {flow.name} takes {', '.join(flow.inputs)} files, and this is {given}."
    details = {"doc_name": source.name, "origin": source.origin, "source": source}
    return await _start(
        services,
        scope,
        source.id,
        flow,
        requested_at,
        sent,
        {**details, "error": None if given in flow.inputs else error},
    )


def _recipe(run: Run) -> object:
    content = run.source.object_id if run.source else run.error
    return content, run.doc_name, run.origin, run.flow_digest, run.embedding_model, run.llm_model


async def _start(
    services: Services,
    scope: Scope,
    doc_id: str,
    flow: Flow,
    requested_at: int,
    sent: bool,
    details: dict,
    anew: bool = False,
) -> Run | None:
    catalog, settings = services.catalog, services.settings
    entry = await catalog.document(scope, doc_id)
    earlier = [run for run in (entry.wanted, entry.live) if run] if entry else []
    heritage = [*[run.id for run in earlier], *[run_id for run in earlier[:1] for run_id in run.inherits[:1]]]
    run = Run(
        metadata=Metadata(doc_id, scope.user, scope.collection, uuid.uuid4().hex),
        flow_name=flow.name,
        flow_digest=await services.flows.pin(scope.user, flow),
        branches=flow.branches,
        embedding_model=settings.embeddings.model,
        llm_model=settings.llm.model if flow.extracts else None,
        inherits=tuple(dict.fromkeys(heritage)),
        created_at=now(),
        state="failed" if details["error"] else "queued",
        finished_at=now() if details["error"] else None,
        **details,
    )
    for same in earlier:
        # A run that failed on the way gets a new chance. One that was refused would be refused again.
        spent = (same.state == "failed" and run.state != "failed") or (anew and same.finished)
        reusable = _recipe(same) == _recipe(run) and not spent
        if reusable and await transitions.confirm(catalog, same, requested_at):
            return await catalog.run(same.metadata)
    return run if await transitions.want(catalog, run, requested_at, sent) else None


async def retry(services: Services, run: Run, sent: bool = True) -> Run | None:
    """Redoes only the failed chunks of a partial run. A failed page or document, or another model, takes a new run."""
    if not run.finished or run.state == "done" or run.source is None:
        return run
    model = services.settings.llm.model
    if run.llm_model and not model:
        raise UsageError(
            f"{run.metadata.id} was extracted with {run.llm_model}. Set llm.base_url and llm.model to retry."
        )
    if run.state == "failed" or run.failed_pages or run.llm_model not in (None, model):
        flow = await services.flows.of(run)
        await check_request(services, run.metadata.scope, flow)
        if KINDS[run.source.kind].input not in flow.inputs:
            return run
        details = {"doc_name": run.doc_name, "origin": run.origin, "source": run.source, "error": None}
        return await _start(services, run.metadata.scope, run.metadata.id, flow, now(), sent, details, anew=True)
    receipts = Receipts(services.catalog, run)
    for receipt in await receipts.of_chunks():
        if receipt.error:
            await receipts.remove(receipt)
    letters = await services.catalog.dead_letters.values(ALL, prefix=run.id)
    await services.catalog.dead_letters.put_all(ALL, {letter.id: None for letter in letters})
    changes = {"attempt": run.attempt + 1, "state": "processing", "error": None, "failed_chunks": ()}
    again = replace(run, **changes)
    await services.catalog.open_runs.put(ALL, again.try_id, OpenRun(again, sent, moved_at=now()))
    return await transitions.advance(services.catalog, run, False, **changes)


async def delete(catalog: Catalog, scope: Scope, doc_id: str, requested_at: int) -> Run | None:
    """Hides the document from every read at once, and returns the run that it had. The sweep frees the storage."""
    gone = await transitions.unwant(catalog, Metadata(doc_id, scope.user, scope.collection, ""), requested_at)
    await forget_if_unused(catalog, scope.user, doc_id, requested_at)
    return gone


async def forget_if_unused(catalog: Catalog, user: str, doc_id: str, deleted_at: int) -> None:
    """Removes a stored document that no collection holds, unless it was added after the deletion."""
    document = await catalog.sources.get(user, doc_id)
    if not document or document.added_at > deleted_at:
        return
    for run in await catalog.runs.values(transitions.document_key(user, doc_id)):
        if await catalog.run(run.metadata):
            return
    await let_go(catalog, user, document)
    await catalog.sources.swap(user, doc_id, document, None)
