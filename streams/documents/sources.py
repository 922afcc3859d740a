"""Add document: checks a file, stores it, and keeps track of source objects that may have lost their owner."""

import asyncio
import hashlib
import tempfile
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import LooseObject, StoredDocument
from streams.catalog.table import ALL
from streams.errors import BadInput
from streams.names import default_id, now, printable, source_key
from streams.reading.kinds import HEAD, Kind, kind_of
from streams.services import Services

_UPLOAD_MICROSECONDS = 6 * 3600 * 10**6
"""How long an upload may take before the sweep takes it for abandoned."""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes | Path
    origin: str | None = None
    """Where it came from: a file:// or s3:// address."""
    etag: str | None = None
    password: str | None = field(default=None, repr=False)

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


def _examine(services: Services, upload: Upload) -> tuple[Kind, str]:
    content = upload.content
    try:
        check_size(_size(content), services)
        if isinstance(content, bytes):
            return kind_of(upload.name, content[:HEAD]), _sha256(content)
        with content.open("rb") as file:
            return kind_of(upload.name, file.read(HEAD)), _sha256(content)
    except OSError as error:
        raise BadInput(f"The file cannot be read: {error.strerror}.") from error


async def add_document(services: Services, user: str, doc_id: str, upload: Upload, requested_at: int) -> StoredDocument:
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
    known = await catalog.sources.get(user, doc_id)
    if known and (known.sha256, known.kind) == (sha256, kind.mime):
        return await _record(catalog, user, replace(known, **given))

    with ExitStack() as stack:
        content, page_count = upload.content, 0
        if kind.has_pages:
            unlocked = Path(stack.enter_context(tempfile.TemporaryDirectory()), "unlocked")
            arguments = (content, kind.mime, upload.password, unlocked)
            page_count = await services.parsers.call(
                "streams.reading.paged:inspect", *arguments, seconds=limits.file_seconds
            )
            content = unlocked if unlocked.exists() else content
        if page_count > limits.pages:
            raise BadInput(f"The file has {page_count:,} pages, over the limit of {limits.pages:,} (limits.pages).")
        object_id = str(uuid.uuid4())
        await catalog.loose_objects.put(
            ALL, object_id, LooseObject(user, doc_id, object_id, now() + _UPLOAD_MICROSECONDS)
        )
        await services.stores.objects.put(source_key(object_id), content)
        stored = {"object_id": object_id, "size": _size(content), "sha256": sha256, "page_count": page_count}
    document = await _record(catalog, user, StoredDocument(id=doc_id, kind=kind.mime, **stored, **given))  # type: ignore[arg-type]
    await catalog.loose_objects.put(ALL, object_id, None)
    return document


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
