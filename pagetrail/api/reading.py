"""A collection's documents, and what is stored of them."""

from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING, Unpack

from msgspec import Struct

from pagetrail.api.blocking import Blocking, blocking, iterating
from pagetrail.api.document import AsyncDocument, giving_document, giving_documents
from pagetrail.api.listing import Listing, first
from pagetrail.api.scopes import OfCollection, Only
from streams.documents import status
from streams.documents.overview import Order, Overview, overview
from streams.names import image_owner
from streams.plugins.registry import registry
from streams.records import State
from streams.settings import Settings

if TYPE_CHECKING:
    from streams.documents.places import Location


class Stored(Struct):
    name: str
    """To save it under."""
    size: int
    image_kind: str | None
    """The MIME type, if it is a page image."""
    pieces: AsyncIterator[bytes]


async def _at_once(data: bytes) -> AsyncIterator[bytes]:
    yield data


class FileKind(Struct):
    mime: str
    input: str
    """As a flow's `inputs` name it."""
    endings: list[str]


def file_kinds(settings: Settings) -> list[FileKind]:
    kinds = registry(settings.plugins).kinds.values()
    return [FileKind(kind.mime, kind.input, [*filter(None, kind.endings)]) for kind in kinds]


class AsyncReading(OfCollection):
    async def document(self, doc_id: str) -> AsyncDocument:
        """Raises NotFound."""
        return AsyncDocument._of(self._pipeline, await self._pipeline.status(self._scope, doc_id))

    async def documents(
        self,
        *,
        states: Sequence[State] = (),
        words: str = "",
        flow: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        **only: Unpack[Only],
    ) -> Listing[AsyncDocument]:
        """In the order of their ids. `words` is part of the id, the file's name, the title, the work or an alias."""
        view = await self._view_of_all_versions(**only)
        wanted = status.Filter(states=tuple(states), words=words, flow=flow)
        found = (AsyncDocument._of(self._pipeline, each) async for each in status.statuses(view, after or "", wanted))
        return await first(found, limit, lambda document: document.doc_id, [view])

    async def summary(self, **only: Unpack[Only]) -> status.Summary:
        """Totals. This reads the entry of every document that it counts."""
        return await status.summary(await self._view_of_all_versions(**only))

    async def overview(
        self,
        *,
        states: Sequence[State] = (),
        words: str = "",
        behind: bool = False,
        order: Order = "newest",
        skip: int = 0,
        limit: int = 50,
        **only: Unpack[Only],
    ) -> Overview:
        """One page of the documents, with totals that agree with it. This reads the entry of every document."""
        view = await self._view_of_all_versions(**only)
        return await overview(view, status.Filter(states=tuple(states), words=words), behind, order, skip, limit)

    async def attribute_keys(self) -> list[str]:
        """Those that some document has."""
        return await self._pipeline.view(self._scope).attribute_keys()

    async def get(self, name: str) -> bytes:
        """What is stored behind the id of a document, page, chunk or answer, or behind a page image's path."""
        return b"".join([piece async for piece in await self.stream(name)])

    async def stream(self, name: str) -> AsyncIterator[bytes]:
        """As `get`, a piece at a time."""
        return (await self.stored(name)).pieces

    async def stored(self, name: str) -> Stored:
        """As `stream`, with what a server needs to send it."""
        from streams.documents import content

        view, root = self._pipeline.view(self._scope), self.address("").rstrip("/") + "/"
        found = await content.stored(view, name := name.removeprefix(root))
        if not isinstance(found, bytes):
            return Stored(found.name, found.size, None, content.pieces(view, found))
        image_kind = content.image_kind(name) if image_owner(name) else None
        return Stored(name.replace("/", "-"), len(found), image_kind, _at_once(found))

    def address(self, image_path: str) -> str:
        """Where a person finds a page image: a path, or an s3:// address."""
        return self._services.stores.objects.address(image_path)

    async def locate(
        self,
        chunk_id: str,
        start_pos: int | None = None,
        end_pos: int | None = None,
        *,
        run_id: str | None = None,
        words: Sequence[str] = (),
    ) -> "Location":
        """Where a chunk, or a span of it, stands on the pages; and where some words stand within that.

        With `run_id`, raises NotFound if the document has been processed again since.
        """
        from streams.documents import content

        return await content.locate(self._pipeline.view(self._scope), chunk_id, start_pos, end_pos, run_id, words)

    async def locate_span(self, doc_id: str, start_pos: int, end_pos: int, words: Sequence[str] = ()) -> "Location":
        """The words, pages and boxes of any span of a document's text; and where some words stand within it."""
        from streams.documents.places import locate_span

        return await locate_span(self._pipeline.view(self._scope), doc_id, start_pos, end_pos, words)


class Reading(Blocking):
    document = giving_document(AsyncReading.document)
    documents = giving_documents(AsyncReading.documents)
    summary = blocking(AsyncReading.summary)
    overview = blocking(AsyncReading.overview)
    attribute_keys = blocking(AsyncReading.attribute_keys)
    get = blocking(AsyncReading.get)
    stream = iterating(AsyncReading.stream)
    locate = blocking(AsyncReading.locate)
    locate_span = blocking(AsyncReading.locate_span)

    def address(self, image_path: str) -> str:
        return self._async.address(image_path)
