"""The librarian: what a request does to the catalog. Every way in passes through it.

Each method returns the run that the document then has, for the dispatcher. None means that a newer request came first.
"""

import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from streams.catalog.entries import DocumentEntry, Run, StoredDocument
from streams.documents import collections, integrity, parts, sources, transitions
from streams.documents.changes import NO_CHANGE, Change
from streams.documents.checks import check_redoable, check_request
from streams.documents.receipts import Receipts
from streams.documents.sources import Upload
from streams.documents.transitions import Order
from streams.documents.upload_ids import UploadIds
from streams.errors import BadInput, NotFound
from streams.flows import Flow
from streams.names import now, printable
from streams.records import Metadata, Scope
from streams.services import Services
from streams.settings import Settings
from streams.stores.buckets import Listed

DROPPED = "This request was dropped, because a newer one for the document came first."

Redo = Literal["changed", "behind", "unfinished", "everything"]
"""When a request makes a new run: for another file, flow or model; also for newer code; also for failures; always."""


@dataclass(frozen=True)
class Request:
    scope: Scope
    doc_id: str
    flow: Flow
    order: Order
    change: Change = NO_CHANGE
    redo: Redo = "changed"
    rules_only: bool = False
    """Extracts without the language model, even if one is set."""
    warnings: tuple[str, ...] = ()


class Librarian:
    def __init__(
        self,
        services: Services,
        branches: Callable[[Flow], tuple[str, ...]],
        hand_on_reviews: Callable[[Services, Scope, str], Awaitable[None]],
    ) -> None:
        self.services = services
        self.upload_ids = UploadIds(services.catalog)
        self._catalog = services.catalog
        self._branches = branches
        self._hand_on_reviews = hand_on_reviews

    async def add(self, request: Request, upload: Upload) -> Run | None:
        """Add document and add processing. A bad file gives a failed run."""
        entry = await self._catalog.document(request.scope, request.doc_id)
        if request.order.is_late(entry):
            return None
        try:
            source = await sources.add_document(
                self.services, request.scope.user, request.doc_id, upload, request.order.at, entry
            )
        except BadInput as error:
            return await self.refuse(request, upload, str(error))
        return await self.process(request, source)

    async def add_object(self, request: Request, upload: Upload, listed: Listed) -> Run | None:
        """As `add`, for an upload whose content is in a bucket. One whose ETag is known is not downloaded again."""
        entry = await self._catalog.document(request.scope, request.doc_id)
        for known in await sources.known(self._catalog, request.scope.user, request.doc_id, entry):
            is_same = (known.origin, known.etag, known.name) == (upload.origin, listed.etag, upload.name)
            if is_same and await integrity.has_source(self.services, known):
                return await self.process(request, sources.with_encoding(known, upload))
        with tempfile.TemporaryDirectory() as scratch:
            path, limit = Path(scratch, "object"), self.services.settings.limits.file_bytes
            try:
                sources.check_size(listed.size, self.services)
                etag = (await self.services.stores.buckets.download(listed.address, path, limit)).etag
            except (BadInput, NotFound) as error:
                return await self.refuse_object(request, upload, str(error))
            return await self.add(request, upload.with_content(path, etag))

    async def refuse_object(self, request: Request, upload: Upload, reason: str) -> Run | None:
        """A reference may come again after its object has gone. The document that was read from it stays as it is."""
        entry = await self._catalog.document(request.scope, request.doc_id)
        if entry and entry.wanted and entry.wanted.source and entry.wanted.origin == upload.origin:
            if request.order.at > entry.requested_at:
                raise BadInput(f"{reason} The document {request.doc_id} stays as it was.")
            return entry.wanted
        return await self.refuse(request, upload, reason)

    async def refuse(self, request: Request, upload: Upload, reason: str) -> Run | None:
        """Records a file that could not be stored as a failed run, so that `status` says why."""
        model = await collections.model_for(self.services, request.scope)
        draft = await self._draft(request, printable(upload.name)[:255], upload.origin, model.key)
        return await self._start(request, _refused(draft, reason))

    async def process(self, request: Request, source: StoredDocument) -> Run | None:
        """Add processing: a new run, or the document's present one if that would give the same."""
        services, flow = self.services, request.flow
        model = await check_request(services, request.scope, flow)
        draft = await self._draft(request, source.name, source.origin, model.key)
        draft = replace(draft, source=source, embedding=model)
        if (given := services.plugins.kind(source.kind).input) not in flow.inputs:
            draft = _refused(draft, f"The flow {flow.name} takes {', '.join(flow.inputs)} files, and this is {given}.")
        await collections.bind(services, request.scope, model)
        run = await self._start(request, draft)
        await collections.bind(services, request.scope, model)  # The collection may have moved or gone meanwhile.
        return run

    async def _draft(self, request: Request, name: str, origin: str | None, embedding_model: str) -> Run:
        """A run without its id and parts, which depend on the runs before it."""
        scope, flow = request.scope, request.flow
        return Run(
            metadata=Metadata(request.doc_id, scope.user, scope.collection, ""),
            doc_name=name,
            origin=origin,
            source=None,
            flow_name=flow.name,
            flow_digest=await self.services.flows.pin(scope.user, flow),
            branches=self._branches(flow),
            embedding_model=embedding_model,
            llm_model=self.services.settings.llm.model if flow.extracts and not request.rules_only else None,
            request_warnings=request.warnings,
            created_at=now(),
        )

    async def _start(self, request: Request, draft: Run) -> Run | None:
        settings = self.services.settings
        while True:
            entry = await self._catalog.document(request.scope, request.doc_id)
            if request.order.is_late(entry):
                return None
            earlier = entry.runs if entry else []
            run, lender = _planned(draft, request, earlier, earlier, settings)
            if lender and await integrity.losses(self.services, lender, "objects"):
                run, lender = _planned(draft, request, earlier, [], settings)
            if same := next((each for each in earlier if _serves(each, run, request.redo)), None):
                entry = await transitions.confirm(self._catalog, same, request.order, request.change)
            else:
                entry = await transitions.want(self._catalog, run, request.order, request.change, lender)
            if entry and entry.wanted and entry.wanted.id == (same or run).id:
                return await self.repair(entry, entry.wanted, request.order.sent) if same else entry.wanted

    async def redo(self, entry: DocumentEntry, run: Run, redo: Redo, sent: bool) -> Run | None:
        """With the run's own file and flow. It is no news about the file, so it makes no other request late."""
        if run.source is None:  # It was refused, and has no file.
            return run
        check_redoable(self.services.settings.llm, run)
        order = Order(entry.requested_at, sent, only_after=entry.latest.id)
        flow, rules_only = await self.services.flows.of(run), run.llm_model is None
        request = Request(run.metadata.scope, run.metadata.id, flow, order, redo=redo, rules_only=rules_only)
        return await self.process(request, run.source)

    async def retry(self, entry: DocumentEntry, sent: bool) -> Run | None:
        """Redoes only the failed chunks of a partial run. A failed page or file, or another model, takes a new run."""
        run, llm = entry.latest, self.services.settings.llm
        if not run.finished or run.state == "done":
            return run
        if run.state == "failed" or run.failed_pages or run.llm_model not in (None, llm.model):
            return await self.redo(entry, run, "unfinished", sent)
        receipts = Receipts(self._catalog, run)
        for receipt in await receipts.of_chunks():
            if receipt.error:
                await receipts.remove(receipt)
        await self._catalog.drop_dead_letters(run)
        return await transitions.reopen(self._catalog, run, sent)

    async def repair(self, entry: DocumentEntry, run: Run, sent: bool) -> Run | None:
        """Makes again what the stores have lost of a run, if anything, and if its source is there."""
        losses = await integrity.losses(self.services, run)
        if not losses or any(loss.store == "source" for loss in losses):
            return run
        check_redoable(self.services.settings.llm, run)
        model = await collections.model_for(self.services, run.metadata.scope)
        if parts.behind(run, await self.services.flows.of(run), model.key, self.services.settings):
            return await self.redo(entry, run, "behind", sent)
        from streams.documents.repair import in_place

        return await in_place(self.services, run, losses, sent)

    async def set(self, scope: Scope, doc_id: str, change: Change) -> None:
        await transitions.set_details(self._catalog, Metadata(doc_id, scope.user, scope.collection, ""), change)

    async def delete(self, scope: Scope, doc_id: str, requested_at: int) -> Run | None:
        """Hides the document from every read at once, and returns the run that it had. The sweep frees the storage."""
        entry = await self._catalog.document(scope, doc_id)
        if entry and entry.wanted and entry.details.work and not Order(requested_at).is_late(entry):
            await self._hand_on_reviews(self.services, scope, doc_id)
        gone = await transitions.unwant(self._catalog, Metadata(doc_id, scope.user, scope.collection, ""), requested_at)
        if gone:
            await self._catalog.reviews.forget(scope, doc_id)
        await sources.forget_if_unused(self._catalog, scope.user, doc_id, requested_at)
        return gone


def _refused(run: Run, reason: str) -> Run:
    return replace(run, state="failed", error=reason, finished_at=now())


def _planned(
    draft: Run, request: Request, earlier: list[Run], lenders: list[Run], settings: Settings
) -> tuple[Run, Run | None]:
    """The run, and the one whose parts it takes over."""
    run_id = parts.new_run_id(draft.source, earlier)
    run = replace(draft, metadata=replace(draft.metadata, run_id=run_id))
    if not run.source:
        return run, None
    wanted = parts.fingerprints(run.source, request.flow, run.embedding_model, run.llm_model, settings)
    if request.redo == "everything" or run.finished:
        return replace(run, parts=parts.planned(run_id, wanted, None)), None
    lender = parts.lender(wanted, lenders)
    heritage = [*[each.id for each in earlier], *[id_ for each in earlier[:1] for id_ in each.inherits[:1]]]
    run = replace(run, parts=parts.planned(run_id, wanted, lender), inherits=tuple(dict.fromkeys(heritage)))
    if lender and not run.makes("structure"):
        run = replace(
            run, title=lender.title, chunks=lender.chunks, printed_pages=lender.printed_pages, warnings=lender.warnings
        )
    return run, lender


def _recipe(run: Run) -> object:
    content = (run.source.object_id, run.source.encoding) if run.source else run.error
    return content, run.doc_name, run.origin, run.flow_digest, run.embedding_model, run.llm_model


def _serves(old: Run, new: Run, redo: Redo) -> bool:
    """A run that failed on the way gets a new chance. One that was refused would be refused again."""
    if _recipe(old) != _recipe(new) or redo == "everything" or (old.state == "failed" and not new.finished):
        return False
    if redo == "unfinished" and old.state == "partial":
        return False
    return redo == "changed" or not parts.differing(old, {name: part.fingerprint for name, part in new.parts.items()})
