"""A run's structure part: its text, pages and chunks as objects, with a child record for each page and chunk."""

from collections.abc import AsyncIterator, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from streams import codec
from streams.catalog.entries import Child, DocumentType, Run
from streams.errors import NotFound
from streams.names import page_id, run_prefix
from streams.records import Chunk, Page
from streams.services import Services
from streams.text.body import Body

BLOCK = 64
"""Chunks an object. Part of the stored format."""


class ByteOffsets:
    """Where a character starts in the UTF-8 form of a text."""

    _STEP = 4096

    def __init__(self, text: str) -> None:
        self._text = text
        steps = pairwise(range(0, len(text) + 1, self._STEP))
        self._marks = [*accumulate((len(text[start:end].encode()) for start, end in steps), initial=0)]

    def __getitem__(self, position: int) -> int:
        step = position // self._STEP
        return self._marks[step] + len(self._text[step * self._STEP : position].encode())


class Artifacts:
    def __init__(self, services: Services, run: Run) -> None:
        self._objects = services.stores.objects
        self._children = services.catalog.children
        self._run = run
        self._id = run.part_id("structure")
        self._prefix = run_prefix(self._id)

    async def _put_children(
        self, kind: DocumentType, offsets: ByteOffsets, spans: list[tuple[str, int, int, int]]
    ) -> None:
        children = {
            id_: Child(
                id=id_,
                parent_id=id_.rpartition("/")[0],
                document_type=kind,
                index=index,
                start_byte=offsets[start],
                end_byte=offsets[end],
            )
            for id_, index, start, end in spans
        }
        await self._children.put_all(self._id, children)

    async def put_body(self, body: Body, offsets: ByteOffsets) -> None:
        await self._objects.put(f"{self._prefix}text.txt", body.text.encode())
        if body.pages:
            bare = (replace(page, text="", lines=[], marks=[]) for page in body.pages)
            await self._objects.put(f"{self._prefix}pages.avro", codec.pack(Page, bare))
            doc_id = self._run.metadata.id
            spans = [(page_id(doc_id, p.page_num), p.page_num, p.start_pos, p.end_pos) for p in body.pages]
            await self._put_children("page", offsets, spans)

    async def put_block(self, chunks: Sequence[Chunk], offsets: ByteOffsets) -> None:
        passages = [chunk.passage for chunk in chunks]
        await self._objects.put(self._block_key(passages[0].chunk_index), codec.pack(Chunk, chunks))
        await self._put_children(
            "chunk", offsets, [(p.chunk_id, p.chunk_index, p.start_pos, p.end_pos) for p in passages]
        )

    async def put(self, name: str, content: bytes) -> None:
        await self._objects.put(self._prefix + name, content)

    async def get(self, name: str) -> bytes:
        """Raises NotFound."""
        return await self._read(self._prefix + name)

    def keys(self, *more: str) -> list[str]:
        """Those of the objects that it must have, with those of these names."""
        names = ["text.txt", *["pages.avro"] * bool(self._run.page_count), *more]
        return [*[self._prefix + name for name in names], *map(self._block_key, range(0, self._run.chunks or 0, BLOCK))]

    async def _read(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        try:
            return await self._objects.get(key, start, end)
        except NotFound:
            raise NotFound(
                f"Part of {self._run.metadata.id} is missing from the object store. Unless the document was just "
                "replaced or deleted, `pagetrail verify --repair` rebuilds it."
            ) from None

    def _block_key(self, index: int) -> str:
        return f"{self._prefix}chunks/{index // BLOCK}.avro"

    async def text(self, child: Child | None = None) -> str:
        """The whole text, or that of one page or chunk."""
        span = (child.start_byte, child.end_byte) if child else (0, None)
        return (await self._read(f"{self._prefix}text.txt", *span)).decode()

    async def child(self, child_id: str) -> Child | None:
        return await self._children.get(self._id, child_id)

    async def pages(self, with_text: bool = True) -> list[Page]:
        if not self._run.page_count:
            return []
        pages = codec.unpack(Page, await self._read(f"{self._prefix}pages.avro"))
        text = await self.text() if with_text else ""
        return [replace(page, text=text[page.start_pos : page.end_pos]) for page in pages]

    async def chunks(self, start: int = 0) -> AsyncIterator[Chunk]:
        """In order, from the index `start`. All of them are stored before the first is sent on."""
        while start < (self._run.chunks or 0):
            for chunk in (await self.block(start))[start % BLOCK :]:
                yield chunk
            start += BLOCK - start % BLOCK

    async def chunk(self, index: int) -> Chunk:
        return (await self.block(index))[index % BLOCK]

    async def block(self, index: int) -> list[Chunk]:
        """The one that holds a chunk. As this run's chunks, whichever run made them."""
        block = codec.unpack(Chunk, await self._read(self._block_key(index)))
        for chunk in block:
            chunk.metadata, chunk.passage.run_id = self._run.metadata, self._run.id
        return block
