"""What a document holds: its text, pages, chunks, outline and stored bytes."""

from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import Path, Query, Response
from msgspec import Struct

from pagetrail.web.access import TheView
from pagetrail.web.replies import Routes, attachment, binary, cut
from pagetrail.web.routes.parameters import LONGEST_ID, AfterCount, DocId, Limit
from streams.documents import content as documents
from streams.errors import NotFound
from streams.names import image_owner
from streams.records import Passage

router = Routes("content")

Position = Annotated[int | None, Query(ge=0, description="In the document's text. By default, the chunk's own.")]


class PageList(Struct):
    pages: list[documents.PageView]
    next: int | None


class ChunkList(Struct):
    chunks: list[Passage]
    next: int | None


class Outline(Struct):
    sections: list[documents.Section]


@router.get("/documents/{doc_id}/text", responses=binary("text/plain"))
async def get_text(view: TheView, doc_id: DocId) -> Response:
    """The whole text, exactly: all offsets count in it."""
    return Response(await documents.text(view, doc_id), media_type="text/plain")


@router.get("/documents/{doc_id}/pages")
async def list_pages(
    view: TheView, doc_id: DocId, text: bool = True, after: AfterCount = 0, limit: Limit = 100
) -> PageList:
    """With `text=false`, without their text."""
    return PageList(*cut(await documents.pages(view, doc_id, text), after, limit))


@router.get("/documents/{doc_id}/pages/{page_num}/image", responses=binary("image/png", "image/jpeg"))
async def get_page_image(view: TheView, doc_id: DocId, page_num: int) -> Response:
    image = await documents.page_image(view, doc_id, page_num)
    return Response(image.data, media_type=image.kind)


@router.get("/documents/{doc_id}/chunks")
async def list_chunks(view: TheView, doc_id: DocId, after: AfterCount = 0, limit: Limit = 100) -> ChunkList:
    found: list[Passage] = []
    async with aclosing(documents.chunks(view, doc_id, after)) as chunks:
        async for chunk in chunks:
            if len(found) == limit:
                return ChunkList(found, chunk.chunk_index)
            found.append(chunk)
    return ChunkList(found, None)


@router.get("/documents/{doc_id}/outline")
async def get_outline(view: TheView, doc_id: DocId) -> Outline:
    """The clauses and what stands between them, under their headings. Without clauses, the chunks."""
    return Outline(await documents.outline(view, doc_id))


@router.get("/documents/{doc_id}/clause")
async def read_clause(
    view: TheView, doc_id: DocId, clause_id: Annotated[str, Query(max_length=LONGEST_ID)]
) -> documents.Clause:
    """A whole clause, however many chunks it was cut into."""
    return await documents.clause(view, doc_id, clause_id)


@router.get("/evidence")
async def locate_evidence(
    view: TheView,
    chunk_id: Annotated[str, Query(min_length=1, max_length=LONGEST_ID)],
    start_pos: Position = None,
    end_pos: Position = None,
    run_id: Annotated[str | None, Query(description="Refuse if the document was replaced since this run.")] = None,
    word: Annotated[list[str], Query(max_length=50, description="Words to find in the span.")] = [],  # noqa: B006
) -> documents.Location:
    """The words, pages and boxes of a chunk, or of a span in it. This is what a shared link resolves to."""
    return await documents.locate(view, chunk_id, start_pos, end_pos, run_id, word)


@router.get("/objects/{name:path}", responses=binary("application/octet-stream", "image/png", "image/jpeg"))
async def get_object(view: TheView, name: Annotated[str, Path(min_length=1, max_length=LONGEST_ID)]) -> Response:
    """The stored bytes behind a document's, page's, chunk's or answer's id, or a page image's path."""
    data = await documents.get(view, name)
    if image_owner(name):
        return Response(data, media_type=documents.image_kind(name))
    # Whatever was uploaded is a download of no known type, so that HTML or SVG is never run as a page of this site.
    saved_as = name.replace("/", "-")
    with suppress(NotFound):
        saved_as = (await documents.source(view, name)).name
    return Response(data, media_type="application/octet-stream", headers=attachment(saved_as))
