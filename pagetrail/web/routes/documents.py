"""Adding, listing, redoing and deleting documents."""

import asyncio
import shutil
import tempfile
from pathlib import Path, PureWindowsPath
from typing import Annotated

import msgspec
from fastapi import Form, Query, Request, UploadFile
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field

from pagetrail import AsyncLibrary, UsageError
from pagetrail.results import (
    Flow,
    State,
    Status,
)
from pagetrail.web.access import TheCollection, TheLibrary
from pagetrail.web.parameters import (
    LONGEST_ID,
    AfterId,
    DocId,
    Limit,
    Selected,
    TheDocument,
    warn_of_unknown,
)
from pagetrail.web.replies import Routes, Warned
from pagetrail.web.routes.collections import Deleted

router = Routes("documents")


_Short = Annotated[str | None, Field(max_length=LONGEST_ID)]
_FORM = (
    "file",
    "id",
    "flow",
    "collection",
    "password",
    "encoding",
    "attributes",
    "title",
    "alias",
    "work",
    "effective",
    "until",
)


class StatusPage(Warned):
    documents: list[Status]
    next: str | None
    """Pass it as `after` to go on. None on the last page."""


class Retried(Struct):
    retried: list[str]
    left: list[str]
    """Those that a retry cannot mend, such as a file that was refused."""


class Processing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    flow: _Short = Field(default=None, description="A flow's name.")
    force: bool = Field(default=False, description="Redo every part, by default with the document's own flow.")
    from_collection: _Short = Field(default=None, description="Whose file, where the id names several.")


class Changes(BaseModel):
    """What is left out stays as it is. `unset` is applied first, and takes keys or the names of the other fields."""

    model_config = ConfigDict(extra="forbid", strict=True)

    title: str | None = None
    attributes: dict[str, bool | int | float | str] = {}
    aliases: list[str] = Field(default=[], description="Beside those that it has.")
    work: str | None = None
    effective: str | None = None
    until: str | None = None
    unset: list[str] = []


async def _flow(library: AsyncLibrary, name: str | None) -> Flow | None:
    """Looked up here, since the API would take a name with a slash for a file of the server's."""
    return await library.flow(name) if name else None


@router.post("/documents", status_code=202)
async def upload_document(
    request: Request,
    library: TheLibrary,
    collection: TheCollection,
    file: UploadFile,
    doc_id: Annotated[str | None, Form(alias="id", description="Replaces the document with this id.")] = None,
    flow: Annotated[str | None, Form(max_length=LONGEST_ID, description="A flow's name.")] = None,
    into: Annotated[str | None, Form(alias="collection")] = None,
    password: Annotated[str | None, Form(max_length=1000, description="Opens a locked PDF; never stored.")] = None,
    encoding: Annotated[str | None, Form(max_length=40, description="Of a text file, such as big5.")] = None,
    attributes: Annotated[str | None, Form(description="A JSON object.")] = None,
    title: Annotated[str | None, Form()] = None,
    aliases: Annotated[list[str] | None, Form(alias="alias")] = None,
    work: Annotated[str | None, Form()] = None,
    effective: Annotated[str | None, Form()] = None,
    until: Annotated[str | None, Form()] = None,
    id_in_query: Annotated[str | None, Query(alias="id", description="In place of the form's.")] = None,
    flow_in_query: Annotated[str | None, Query(alias="flow", description="In place of the form's.")] = None,
) -> Status:
    """Stores a file and starts to process it. A file that cannot be read gives a status of `failed`, with why."""
    warn_of_unknown(await request.form(), _FORM)
    try:
        given = msgspec.json.decode(attributes or "{}", type=dict[str, bool | int | float | str])
    except ValueError as error:
        raise UsageError(f'attributes takes JSON such as {{"region": "CN"}}: {error}') from None
    chosen = await _flow(library, flow or flow_in_query)
    with tempfile.NamedTemporaryFile(prefix="pagetrail-") as copy:  # The parser processes need a file with a name.
        await asyncio.to_thread(shutil.copyfileobj, file.file, copy.file)
        copy.flush()
        return await (library.collection(into) if into else collection).add(
            Path(copy.name),
            name=PureWindowsPath(file.filename or "").name or "upload",  # Cuts at both kinds of slash.
            id=doc_id or id_in_query,
            wait=False,
            flow=chosen,
            password=password,
            encoding=encoding,
            attributes=given,
            title=title,
            aliases=aliases,
            work=work,
            effective=effective,
            until=until,
        )


@router.get("/documents")
async def list_documents(
    collection: TheCollection,
    selected: Selected,
    state: Annotated[list[State], Query(description="Any of these.")] = [],  # noqa: B006 (FastAPI copies it)
    q: Annotated[str, Query(max_length=LONGEST_ID, description="Part of the id, name or title.")] = "",
    flow: str | None = None,
    after: AfterId = "",
    limit: Limit = 100,
) -> StatusPage:
    """In the order of their ids."""
    found = await collection.documents(states=state, words=q, flow=flow, limit=limit, after=after, **selected)
    return StatusPage([*found], found.next)


@router.get("/documents/{doc_id}")
async def get_document(document: TheDocument) -> Status:
    return document


@router.patch("/documents/{doc_id}")
async def change_document(document: TheDocument, changes: Changes) -> Status:
    """Sets attributes, the title, aliases, the work or dates. This starts no run."""
    return await document.set(**changes.model_dump())


@router.delete("/documents/{doc_id}")
async def delete_document(collection: TheCollection, doc_id: DocId) -> Deleted:
    """It is gone from every read at once, and from storage by the sweep."""
    await collection.delete(doc_id)
    return Deleted([doc_id])


@router.post("/documents/{doc_id}/process", status_code=202)
async def process_document(
    library: TheLibrary, collection: TheCollection, doc_id: DocId, processing: Processing | None = None
) -> Status:
    """Processes a stored document with another flow, or into another collection."""
    how = processing or Processing()
    flow = await _flow(library, how.flow)
    return await collection.process(doc_id, flow=flow, force=how.force, from_collection=how.from_collection, wait=False)


@router.post("/documents/{doc_id}/upgrade", status_code=202)
async def upgrade_document(collection: TheCollection, doc_id: DocId) -> Status:
    """Redoes the parts that are behind. The document stays searchable meanwhile."""
    await collection.upgrade(doc_id, wait=False)
    return await collection.document(doc_id)


@router.post("/documents/{doc_id}/retry", status_code=202)
async def retry_document(collection: TheCollection, doc_id: DocId) -> Status:
    """Carries on an unfinished document, and redoes what failed in a finished one."""
    return (await collection.retry(doc_id, wait=False))[0]


@router.post("/retry", status_code=202)
async def retry_collection(collection: TheCollection) -> Retried:
    """Retries every document of the collection that is `failed` or `partial`."""
    states: tuple[State, ...] = ("failed", "partial")
    ended = {each.doc_id: each.finished_at for each in await collection.documents(states=states)}
    after = await collection.retry(states=states, wait=False)
    left = {each.doc_id for each in after if each.finished and each.finished_at == ended.get(each.doc_id)}
    return Retried(sorted({each.doc_id for each in after} - left), sorted(left))
