"""One file in one collection."""

from collections.abc import Callable, Coroutine
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Unpack

from msgspec.structs import asdict

from pagetrail.api.batch import Batch, Listener
from pagetrail.api.blocking import Blocking, Loop, blocking
from pagetrail.api.listing import Listing, first
from streams import notices
from streams.documents.changes import Change, Given
from streams.documents.status import Status, status
from streams.documents.view import View
from streams.pipeline import Pipeline
from streams.records import Passage, Scope

if TYPE_CHECKING:
    from streams.documents.content import Clause, PageImage, PageView, Section

P = ParamSpec("P")


class AsyncDocument(Status, dict=True):
    """Its attributes say how it stood when it was fetched. Its methods read and change it as it is now."""

    if TYPE_CHECKING:

        @property
        def _pipeline(self) -> Pipeline: ...

    @classmethod
    def _of(cls, pipeline: Pipeline, status: Status) -> "AsyncDocument":
        document = cls(**asdict(status))
        vars(document)["_pipeline"] = pipeline
        return document

    @property
    def _scope(self) -> Scope:
        return Scope(self.user, self.collection)

    def _view(self) -> View:
        if self.caution:
            notices.warning(self.caution)
        return self._pipeline.view(self._scope)

    async def refresh(self) -> "AsyncDocument":
        """The document as it stands now."""
        return self._of(self._pipeline, await status(self._pipeline.services, self._scope, self.doc_id))

    async def wait(self, listener: Listener | None = None) -> "AsyncDocument":
        """The document once it is done, partial or failed. Embedded, this does the work."""
        start = partial(self._pipeline.resume, self._scope, self.doc_id)
        return self._of(self._pipeline, await Batch(self._pipeline, self._scope, True, listener).one(start))

    async def set(self, **details: Unpack[Given]) -> "AsyncDocument":
        """Changes its title, attributes, aliases, work or dates. This starts no run."""
        await self._pipeline.librarian.set(self._scope, self.doc_id, Change.of(**details))
        await self._pipeline.publish_changes(self._scope)
        return await self.refresh()

    async def delete(self) -> None:
        await self._pipeline.delete(self._scope, self.doc_id)

    async def text(self) -> str:
        """The whole text, in which all offsets count."""
        from streams.documents import content

        return await content.text(self._view(), self.doc_id)

    async def list_pages(self, with_text: bool = True) -> "list[PageView]":
        from streams.documents import content

        return await content.pages(self._view(), self.doc_id, with_text)

    async def list_chunks(self, limit: int | None = None, after: int | str | None = None) -> Listing[Passage]:
        from streams.documents import content

        chunks = content.chunks(self._view(), self.doc_id, int(after or 0))
        return await first(chunks, limit, lambda chunk: str(chunk.chunk_index + 1))

    async def outline(self) -> "list[Section]":
        """The clauses and what stands between them, under their headings. Without clauses, the chunks."""
        from streams.documents import content

        return await content.outline(self._view(), self.doc_id)

    async def clause(self, clause_id: str) -> "Clause":
        """A whole clause, however many chunks it was cut into."""
        from streams.documents import content

        return await content.clause(self._view(), self.doc_id, clause_id)

    async def page_image(self, page_num: int) -> "PageImage":
        from streams.documents import content

        return await content.page_image(self._view(), self.doc_id, page_num)


def _twin(document: AsyncDocument, loop: Loop) -> "Document":
    twin = Document(**asdict(document))
    vars(twin).update(_async=document, _loop=loop)
    return twin


def giving_document(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, AsyncDocument]],
) -> Callable[Concatenate[Any, P], "Document"]:
    """As `blocking`."""

    @wraps(method)
    def call(self: Blocking, /, *arguments: P.args, **options: P.kwargs) -> "Document":
        return _twin(blocking(method)(self, *arguments, **options), self._loop)

    return call


def giving_documents(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, Listing[AsyncDocument]]],
) -> Callable[Concatenate[Any, P], Listing["Document"]]:
    """As `blocking`."""

    @wraps(method)
    def call(self: Blocking, /, *arguments: P.args, **options: P.kwargs) -> "Listing[Document]":
        documents: Any = blocking(method)(self, *arguments, **options)
        documents[:] = [_twin(each, self._loop) for each in documents]
        return documents

    return call


class Document(Status, dict=True):
    """Its attributes say how it stood when it was fetched. Its methods read and change it as it is now."""

    refresh = giving_document(AsyncDocument.refresh)
    wait = giving_document(AsyncDocument.wait)
    set = giving_document(AsyncDocument.set)
    delete = blocking(AsyncDocument.delete)
    text = blocking(AsyncDocument.text)
    list_pages = blocking(AsyncDocument.list_pages)
    list_chunks = blocking(AsyncDocument.list_chunks)
    outline = blocking(AsyncDocument.outline)
    clause = blocking(AsyncDocument.clause)
    page_image = blocking(AsyncDocument.page_image)
