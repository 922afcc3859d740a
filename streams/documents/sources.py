"""Add document: checks a file, stores it, and keeps track of source objects that may have lost their owner."""

import asyncio
import hashlib
import tempfile
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from dataclasses import replace as copy_with
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import DocumentEntry, LooseObject, StoredDocument
from streams.catalog.table import ALL
from streams.documents.integrity import has_source
from streams.documents.transitions import document_key
from streams.errors import BadInput
from streams.names import ABANDONED_AFTER, default_id, now, printable, source_key
from streams.plugins import Kind
from streams.plugins.built_in import KINDS
from streams.reading.kinds import HEAD, kind_of
from streams.reading.options import check_pages
from streams.services import Services


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes | Path
    origin: str | None = None
    """Where it came from: a file:// or s3:// address."""
    etag: str | None = None
    password: str | None = field(default=None, repr=False)
    encoding: str | None = None

    def with_content(self, content: Path, etag: str) -> "Upload":
        return copy_with(self, content=content, etag=etag)

    async def default_id(self) -> str:
        return default_id(printable(self.name), self.origin or await asyncio.to_thread(_sha256, self.content))


def _sha256(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _size(content: bytes | Path) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def check_size(size: int, services: Services) -> None:
    if size > (limit := services.settings.limits.file_bytes):
        raise BadInput(f"The file has {size:,} bytes, over the limit of {limit:,} (limits.file_bytes).")


def _kind(services: Services, name: str, head: bytes) -> Kind:
    plugins = services.plugins
    try:
        return kind_of(name, head, kinds=plugins.kinds)
    except BadInput:
        if head and plugins.faults and ("ending", Path(name).suffix.lower()) not in plugins.offers:
            raise plugins.lacking("format of", printable(name)) from None  # It may be the broken plug-in's.
        raise


def _examine(services: Services, upload: Upload) -> tuple[Kind, str]:
    content = upload.content
    try:
        check_size(_size(content), services)
        if isinstance(content, bytes):
            return _kind(services, upload.name, content[:HEAD]), _sha256(content)
        with content.open("rb") as file:
            return _kind(services, upload.name, file.read(HEAD)), _sha256(content)
    except OSError as error:
        raise BadInput(f"The file cannot be read: {error.strerror}.") from error


async def known(catalog: Catalog, user: str, doc_id: str, entry: DocumentEntry | None) -> list[StoredDocument]:
    """The document's own files, then the last that was added under its id. That may be another collection's."""
    own = [run.source for run in entry.runs] if entry else []
    return [each for each in (*own, await catalog.sources.get(user, doc_id)) if each]


async def elsewhere(catalog: Catalog, user: str, doc_id: str) -> dict[str, StoredDocument]:
    """The file that each of the user's collections holds under this id."""
    found = {}
    for scope in {run.metadata.scope for run in await catalog.runs.values(document_key(user, doc_id))}:
        entry = await catalog.document(scope, doc_id)
        if own := [run.source for run in (entry.runs if entry else ()) if run.source]:
            found[scope.collection] = own[0]
    return dict(sorted(found.items()))


async def add_document(
    services: Services, user: str, doc_id: str, upload: Upload, requested_at: int, entry: DocumentEntry | None
) -> StoredDocument:
    """Stores nothing if the document already has these bytes. Raises BadInput for a file that cannot be processed."""
    catalog, limits = services.catalog, services.settings.limits
    kind, sha256 = await asyncio.to_thread(_examine, services, upload)
    name = printable(upload.name)[:255]
    given = {
        "name": name,
        "title": PurePosixPath(name).stem,
        "origin": upload.origin,
        "etag": upload.etag,
        "added_at": requested_at,
    }
    for same in await known(catalog, user, doc_id, entry):
        if (same.sha256, same.kind) == (sha256, kind.mime) and await has_source(services, same):
            return await _record(catalog, user, with_encoding(replace(same, **given), upload))

    with ExitStack() as stack:
        content, page_count = upload.content, 0
        if kind.has_pages:
            unlocked = Path(stack.enter_context(tempfile.TemporaryDirectory()), "unlocked")
            arguments = (content, kind.mime, upload.password, unlocked)
            page_count = await services.parsers.call(
                "streams.reading.paged:inspect", *arguments, seconds=limits.file_seconds
            )
            content = unlocked if unlocked.exists() else content
        check_pages(page_count, limits)
        object_id = str(uuid.uuid4())
        await catalog.loose_objects.put(ALL, object_id, LooseObject(user, doc_id, object_id, now() + ABANDONED_AFTER))
        await services.stores.objects.put(source_key(object_id), content)
        stored = {"object_id": object_id, "size": _size(content), "sha256": sha256, "page_count": page_count}
    document = StoredDocument(id=doc_id, kind=kind.mime, **stored, **given)  # type: ignore[arg-type]
    document = await _record(catalog, user, with_encoding(document, upload))
    await catalog.loose_objects.put(ALL, object_id, None)
    return document


def with_encoding(document: StoredDocument, upload: Upload) -> StoredDocument:
    """The same bytes keep their encoding until another is named. Only a text file, or a plug-in's, has one."""
    is_named = upload.encoding and (document.kind not in KINDS or KINDS[document.kind].input == "text")
    return replace(document, encoding=upload.encoding) if is_named else document


async def _record(catalog: Catalog, user: str, document: StoredDocument) -> StoredDocument:
    while True:
        old = await catalog.sources.get(user, document.id)
        if old and old.added_at > document.added_at:
            await let_go(catalog, user, document)
            return document
        if old and old.object_id != document.object_id:
            await let_go(catalog, user, old)
        if await catalog.sources.swap(user, document.id, old, document):
            return document


async def let_go(catalog: Catalog, user: str, document: StoredDocument) -> None:
    """Has the sweep remove the document's object, if nothing uses it by then. Call before dropping a use."""
    await catalog.loose_objects.put(ALL, uuid.uuid4().hex, LooseObject(user, document.id, document.object_id, now()))


async def forget_if_unused(catalog: Catalog, user: str, doc_id: str, deleted_at: int) -> None:
    """Removes a stored document that no collection holds, unless it was added after the deletion."""
    document = await catalog.sources.get(user, doc_id)
    if not document or document.added_at > deleted_at:
        return
    for run in await catalog.runs.values(document_key(user, doc_id)):
        if await catalog.run(run.metadata):
            return
    await let_go(catalog, user, document)
    await catalog.sources.swap(user, doc_id, document, None)
