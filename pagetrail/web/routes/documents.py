"""Adding, listing, redoing and deleting documents."""

import asyncio
import shutil
import tempfile
from pathlib import Path, PureWindowsPath
from typing import Annotated

from fastapi import Form, Query, Request, UploadFile
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field

from pagetrail.web.access import TheLibrary, TheScope
from pagetrail.web.replies import Routes
from pagetrail.web.routes.collections import Deleted
from pagetrail.web.routes.parameters import LONGEST_ID, AfterId, DocId, Limit
from streams.documents import status
from streams.documents.sources import Upload
from streams.documents.status import Status
from streams.names import check_scope
from streams.records import Scope, State

router = Routes("documents")


class Retried(Struct):
    retried: list[str]


class Processing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    flow: str | None = Field(default=None, max_length=LONGEST_ID, description="A flow's name.")


@router.post("/documents", status_code=202)
async def upload_document(
    request: Request,
    library: TheLibrary,
    scope: TheScope,
    file: UploadFile,
    doc_id: Annotated[str | None, Form(alias="id", description="Replaces the document with this id.")] = None,
    flow: Annotated[str | None, Form(max_length=LONGEST_ID, description="A flow's name.")] = None,
    into: Annotated[str | None, Form(alias="collection")] = None,
    password: Annotated[str | None, Form(max_length=1000, description="Opens a locked PDF; never stored.")] = None,
) -> Status:
    """Stores a file and starts to process it. A file that cannot be read gives a status of `failed`, with why.

    `id`, `flow` and `collection` may stand in the query instead.
    """
    query = request.query_params
    scope = check_scope(Scope(scope.user, into or scope.collection))
    chosen = await library.flow(scope, flow or query.get("flow"))
    name = PureWindowsPath(file.filename or "").name or "upload"  # Cuts at both kinds of slash.
    with tempfile.NamedTemporaryFile(prefix="pagetrail-") as copy:  # The parser processes need a file with a name.
        await asyncio.to_thread(shutil.copyfileobj, file.file, copy.file)
        copy.flush()
        upload = Upload(name, Path(copy.name), password=password)
        return await library.ingest(scope, upload, chosen, doc_id or query.get("id"))


@router.get("/documents")
async def list_documents(
    library: TheLibrary,
    scope: TheScope,
    state: Annotated[list[State], Query(description="Any of these.")] = [],  # noqa: B006 (FastAPI copies it)
    q: Annotated[str, Query(max_length=LONGEST_ID, description="Part of the id, name or title.")] = "",
    flow: str | None = None,
    after: AfterId = "",
    limit: Limit = 100,
) -> status.StatusPage:
    """In the order of their ids."""
    return await status.page(
        library.services, scope, status.Filter(states=tuple(state), words=q, flow=flow), limit, after
    )


@router.get("/documents/{doc_id}")
async def get_document(library: TheLibrary, scope: TheScope, doc_id: DocId) -> Status:
    return await status.status(library.services, scope, doc_id)


@router.delete("/documents/{doc_id}")
async def delete_document(library: TheLibrary, scope: TheScope, doc_id: DocId) -> Deleted:
    """It is gone from every read at once, and from storage by the sweep."""
    await library.delete(scope, doc_id)
    return Deleted([doc_id])


@router.post("/documents/{doc_id}/process", status_code=202)
async def process_document(
    library: TheLibrary, scope: TheScope, doc_id: DocId, processing: Processing | None = None
) -> Status:
    """Processes a stored document with another flow, or into another collection."""
    return await library.process(scope, doc_id, await library.flow(scope, processing.flow if processing else None))


@router.post("/documents/{doc_id}/retry", status_code=202)
async def retry_document(library: TheLibrary, scope: TheScope, doc_id: DocId) -> Status:
    """Carries on an unfinished document, and redoes what failed in a finished one."""
    return await library.retry(scope, doc_id)


@router.post("/retry", status_code=202)
async def retry_collection(library: TheLibrary, scope: TheScope) -> Retried:
    """Retries every document of the collection that is `failed` or `partial`."""
    wanted = status.Filter(states=("failed", "partial"))
    doc_ids = [each.doc_id async for each in status.statuses(library.services, scope, wanted=wanted)]
    for doc_id in doc_ids:
        await library.retry(scope, doc_id)
    return Retried(doc_ids)
