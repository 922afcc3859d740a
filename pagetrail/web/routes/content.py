"""What a document holds: its text, pages, chunks, outline and stored bytes."""

from typing import Annotated

from fastapi import Path, Query, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct

from pagetrail.api.listing import cut
from pagetrail.results import Clause, Location, PageView, Passage, Section
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import (
    LONGEST_ID,
    AfterCount,
    DocId,
    Limit,
    TheDocument,
)
from pagetrail.web.replies import Routes, attachment, binary

router = Routes("content")

Position = Annotated[int | None, Query(ge=0, description="In the document's text. By default, the chunk's own.")]
Wanted = Annotated[list[str], Query(max_length=50, description="Words to find in the span.")]


class PageList(Struct):
    pages: list[PageView]
    next: int | None


class ChunkList(Struct):
    chunks: list[Passage]
    next: int | None


class Outline(Struct):
    sections: list[Section]


@router.get("/documents/{doc_id}/text", responses=binary("text/plain"))
async def get_text(document: TheDocument) -> Response:
    """The whole text, exactly: all offsets count in it."""
    return Response(await document.text(), media_type="text/plain")


@router.get("/documents/{doc_id}/pages")
async def list_pages(document: TheDocument, text: bool = True, after: AfterCount = 0, limit: Limit = 100) -> PageList:
    """With `text=false`, without their text."""
    return PageList(*cut(await document.list_pages(text), after, limit))


@router.get("/documents/{doc_id}/pages/{page_num}/image", responses=binary("image/png", "image/jpeg"))
async def get_page_image(document: TheDocument, page_num: int) -> Response:
    image = await document.page_image(page_num)
    return Response(image.data, media_type=image.kind)


@router.get("/documents/{doc_id}/chunks")
async def list_chunks(document: TheDocument, after: AfterCount = 0, limit: Limit = 100) -> ChunkList:
    found = await document.list_chunks(limit, after)
    return ChunkList(found, int(found.next) if found.next else None)


@router.get("/documents/{doc_id}/outline")
async def get_outline(document: TheDocument) -> Outline:
    """The clauses and what stands between them, under their headings. Without clauses, the chunks."""
    return Outline(await document.outline())


@router.get("/documents/{doc_id}/clause")
async def read_clause(document: TheDocument, clause_id: Annotated[str, Query(max_length=LONGEST_ID)]) -> Clause:
    """A whole clause, however many chunks it was cut into."""
    return await document.clause(clause_id)


@router.get("/documents/{doc_id}/span")
async def locate_span(
    collection: TheCollection,
    doc_id: DocId,
    start_pos: Annotated[int, Query(ge=0)],
    end_pos: Annotated[int, Query(ge=0)],
    word: Wanted = [],  # noqa: B006
) -> Location:
    """The words, pages and boxes of any span of the text. This is what a shared link resolves to."""
    return await collection.locate_span(doc_id, start_pos, end_pos, word)


@router.get("/evidence")
async def locate_evidence(
    collection: TheCollection,
    chunk_id: Annotated[str, Query(min_length=1, max_length=LONGEST_ID)],
    start_pos: Position = None,
    end_pos: Position = None,
    run_id: Annotated[str | None, Query(description="Refuse if the document was replaced since this run.")] = None,
    word: Wanted = [],  # noqa: B006
) -> Location:
    """The words, pages and boxes of a chunk, or of a span in it."""
    return await collection.locate(chunk_id, start_pos, end_pos, run_id=run_id, words=word)


@router.get("/objects/{name:path}", responses=binary("application/octet-stream", "image/png", "image/jpeg"))
async def get_object(
    collection: TheCollection, name: Annotated[str, Path(min_length=1, max_length=LONGEST_ID)]
) -> Response:
    """The stored bytes behind a document's, page's, chunk's or answer's id, or a page image's path."""
    stored = await collection.stored(name)
    # Whatever was uploaded is a download of no known type, so that HTML or SVG is never run as a page of this site.
    headers = {"Content-Length": str(stored.size)} | ({} if stored.image_kind else attachment(stored.name))
    return StreamingResponse(stored.pieces, 200, headers, stored.image_kind or "application/octet-stream")
