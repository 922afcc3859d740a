"""A document's text, pages, chunks and stored bytes."""

from collections.abc import AsyncGenerator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from streams.catalog.entries import StoredDocument
from streams.documents import answers, integrity
from streams.documents.artifacts import Artifacts
from streams.documents.places import Location, locate_span
from streams.documents.transitions import document_key
from streams.documents.view import View
from streams.errors import NotFound
from streams.names import image_owner, page_id, same_file, source_key
from streams.records import Chunk, Evidence, Passage
from streams.structure.clause_ids import canonical
from streams.text.spans import cite

PIECE_BYTES = 4 * 1024**2

OPENING = 120
"""How many characters of each section an outline shows."""


class PageView(Struct, kw_only=True):
    page_id: str
    page_num: int
    label: str | None
    text: str
    start_pos: int
    end_pos: int
    image_md5: str | None
    image_path: str | None
    ocr: bool
    warning: str | None
    error: str | None


class PageImage(Struct):
    data: bytes
    kind: str


class Section(Struct, kw_only=True):
    """A clause, or the text between clauses under one heading. In a document without clauses, a chunk."""

    chunk_ids: list[str]
    clause_id: str | None
    heading_path: list[str]
    opening: str
    start_pos: int
    end_pos: int
    page_num: int | None


class Clause(Struct, kw_only=True):
    doc_id: str
    title: str
    clause_id: str
    heading_path: list[str]
    text: str
    page_nums: list[int]
    evidence: list[Evidence]
    """One for each of its chunks."""


async def _artifacts(view: View, doc_id: str) -> Artifacts:
    return Artifacts(view.services, await view.live(doc_id))


async def text(view: View, doc_id: str) -> str:
    return await (await _artifacts(view, doc_id)).text()


async def pages(view: View, doc_id: str, with_text: bool = True) -> list[PageView]:
    shared = PageView.__struct_fields__[1:]
    return [
        PageView(page_id=page_id(doc_id, page.page_num), **{name: getattr(page, name) for name in shared})
        for page in await (await _artifacts(view, doc_id)).pages(with_text)
    ]


async def chunks(view: View, doc_id: str, start: int = 0) -> AsyncGenerator[Passage, None]:
    artifacts, title = await _artifacts(view, doc_id), await view.title(doc_id)
    async for each in artifacts.chunks(start):
        yield replace(each.passage, title=title)


async def chunk(view: View, chunk_id: str) -> Chunk:
    """With its lines, for `text.spans.cite`."""
    artifacts = await _artifacts(view, chunk_id.partition("/")[0])
    child = await artifacts.child(chunk_id)
    if not child or child.document_type != "chunk":
        raise NotFound(f"There is no chunk {chunk_id!r}.")
    return await artifacts.chunk(child.index)


async def outline(view: View, doc_id: str) -> list[Section]:
    pieces = [
        Section(
            chunk_ids=[each.chunk_id],
            clause_id=each.clause_id,
            heading_path=each.heading_path,
            opening=each.content[:OPENING],
            start_pos=each.start_pos,
            end_pos=each.end_pos,
            page_num=next(iter(each.page_nums), None),
        )
        async for each in chunks(view, doc_id)
    ]
    if not any(piece.clause_id for piece in pieces):
        return pieces
    runs = ([*run] for _, run in groupby(pieces, lambda piece: piece.clause_id or piece.heading_path))
    return [replace(run[0], chunk_ids=[each.chunk_ids[0] for each in run], end_pos=run[-1].end_pos) for run in runs]


async def clause(view: View, doc_id: str, clause_id: str) -> Clause:
    """The first clause with this id, however it is written. An annex may use an id again."""
    artifacts, cited = await _artifacts(view, doc_id), canonical(clause_id) or clause_id
    pieces: list[Chunk] = []
    async for each in artifacts.chunks():
        if each.passage.clause_id == cited:
            pieces.append(each)
        elif pieces:
            break
    if not pieces:
        raise NotFound(f"{doc_id} has no clause {clause_id!r}.")
    first = pieces[0].passage
    return Clause(
        doc_id=doc_id,
        title=await view.title(doc_id),
        clause_id=cited,
        heading_path=first.heading_path,
        text=(await artifacts.text())[first.start_pos : pieces[-1].passage.end_pos],
        page_nums=sorted({number for piece in pieces for number in piece.passage.page_nums}),
        evidence=[cite(piece, 0, len(piece.passage.content)) for piece in pieces],
    )


async def locate(
    view: View,
    chunk_id: str,
    start_pos: int | None = None,
    end_pos: int | None = None,
    run_id: str | None = None,
    words: Sequence[str] = (),
) -> Location:
    """Where a chunk, or a span of it, stands on the pages; and where some words stand within that."""
    doc_id = chunk_id.partition("/")[0]
    if run_id not in (None, (await view.live(doc_id)).id):
        raise NotFound(f"{doc_id} was processed again since this was cited, so its words may have moved.")
    passage = (await chunk(view, chunk_id)).passage
    start = passage.start_pos if start_pos is None else start_pos
    end = passage.end_pos if end_pos is None else end_pos
    if not passage.start_pos <= start < end <= passage.end_pos:
        raise NotFound(f"{chunk_id} runs from {passage.start_pos} to {passage.end_pos}, and has no such span.")
    found = await locate_span(view, doc_id, start, end, words)
    found.evidence.chunk_id = chunk_id  # Chunks overlap, so the one before may hold the span too.
    return found


def image_kind(key: str) -> str:
    return "image/jpeg" if key.endswith(".jpg") else "image/png"


async def page_image(view: View, doc_id: str, page_num: int) -> PageImage:
    found = await (await _artifacts(view, doc_id)).pages(with_text=False)
    if not (key := next((page.image_path for page in found if page.page_num == page_num), None)):
        raise NotFound(f"{doc_id} has no image of page {page_num}. It has {len(found)} pages.")
    return PageImage(await _image_bytes(view, key), image_kind(key))


async def _image_bytes(view: View, key: str) -> bytes:
    try:
        return await view.services.stores.objects.get(key)
    except NotFound:
        raise NotFound(f"The page image {key} is missing from the object store. {integrity.REMEDY}") from None


async def image(view: View, key: str) -> bytes:
    """A page image of a live file, in any of the user's collections. If it was rendered anew, the new one."""
    services, user = view.services, view.scope.user
    if owner := image_owner(key):
        doc_id, part_id, page_num = owner
        for run in await services.catalog.runs.values(document_key(user, doc_id)):
            entry = await services.catalog.document(run.metadata.scope, doc_id) if same_file(run.id, part_id) else None
            if entry and entry.live and entry.live.id == run.id:
                if run.part_id("pages") == part_id:
                    return await _image_bytes(view, key)
                return (await page_image(View(services, run.metadata.scope), doc_id, page_num)).data
    raise NotFound(f"There is no page image {key!r}.")


async def source(view: View, doc_id: str) -> StoredDocument:
    """The stored file that the collection's document came from, or else the user's file with this id."""
    entry = await view.services.catalog.document(view.scope, doc_id)
    run = entry and (entry.live or entry.wanted)
    stored = run.source if run else await view.services.catalog.sources.get(view.scope.user, doc_id)
    if not stored or (entry and not run):
        raise NotFound(f"There is no stored document {doc_id!r}.")
    return stored


async def get(view: View, name: str) -> bytes:
    found = await stored(view, name)
    return found if isinstance(found, bytes) else b"".join([piece async for piece in pieces(view, found)])


async def pieces(view: View, file: StoredDocument) -> AsyncGenerator[bytes, None]:
    """Only one piece of a file is ever in memory."""
    for start in range(0, file.size, PIECE_BYTES):
        yield await view.services.stores.objects.get(source_key(file.object_id), start, start + PIECE_BYTES)


async def stored(view: View, name: str) -> bytes | StoredDocument:
    """What stands behind a document's id, a page's, chunk's or answer's id, or a page image's key."""
    if image_owner(name):
        return await image(view, name)
    doc_id, is_child, _ = name.partition("/")
    if is_child:
        artifacts = await _artifacts(view, doc_id)
        if child := await artifacts.child(name):
            return (await artifacts.text(child)).encode()
        raise NotFound(f"{doc_id} has no page or chunk {name!r}.")
    if (answer := await answers.read(view.services, view.scope, name)) is not None:
        return answer
    if name.startswith("answer-") and not await view.entry(name):
        raise NotFound(f"There is no answer {name!r}. One goes when a document that it cites is replaced or deleted.")
    if not await integrity.has_source(view.services, file := await source(view, doc_id)):
        raise NotFound(f"The file of {doc_id} is missing from the object store. Ingest it again.")
    return file
