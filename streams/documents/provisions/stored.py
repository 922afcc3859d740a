"""The provision tree and references of a run, and the words and boxes of any span of it."""

import asyncio
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import msgspec
from cachetools import LRUCache
from msgspec import Struct

from streams.catalog.entries import Run
from streams.documents.artifacts import BLOCK, Artifacts
from streams.errors import NotFound
from streams.records import Box, Chunk, Evidence
from streams.services import Services
from streams.structure.citations.addresses import Reference
from streams.structure.provisions.tree import Provision, Span, Tree
from streams.text.spans import boxes

if TYPE_CHECKING:
    from streams.structure.citations.locating import Locator

TREE, REFERENCES = "provisions.msgpack", "references.msgpack"
_KEPT_RUNS, _KEPT_BLOCKS = 48, 4


class StoredTree(Struct):
    provisions: list[Provision] = []
    divisions: list[Provision] = []
    names: list[str] = []
    """What the text calls itself besides its title."""
    chunks: list[Span] = []


class StoredReference(Reference, kw_only=True, omit_defaults=True):
    """With its place, so that a list of references needs nothing else of the citing document."""

    pinpoint: str | None = None
    clause_id: str | None = None
    quote: str
    chunk_id: str
    boxes: list[Box]


class StoredStructure:
    """Reads each of its objects when it is first needed, and keeps it."""

    def __init__(self, artifacts: Artifacts, run: Run, stored: StoredTree | None) -> None:
        self.run, self._artifacts = run, artifacts
        self.is_missing = stored is None
        """True for a run of the first release. It has no provisions until it is upgraded."""
        stored = stored or StoredTree()
        self.provisions, self.divisions, self.names = stored.provisions, stored.divisions, stored.names
        self._spans = stored.chunks
        self._text: str | None = None
        self._references: list[StoredReference] | None = None
        self._blocks = LRUCache[int, list[Chunk]](_KEPT_BLOCKS)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.provisions)

    @cached_property
    def locator(self) -> "Locator":
        from streams.structure.citations.locating import Locator

        return Locator(self.provisions, self.divisions)

    def get(self, provision_id: str | None) -> Provision | None:
        """A provision or a division."""
        divisions = (each for each in self.divisions if each.provision_id == provision_id)
        return self.tree.get(provision_id) or next(divisions, None)

    async def text(self) -> str:
        if self._text is None:
            self._text = await self._artifacts.text()
        return self._text

    async def references(self) -> list[StoredReference]:
        """In the text's order."""
        if self._references is None:
            packed = None if self.is_missing else await self._artifacts.get(REFERENCES)
            self._references = msgspec.msgpack.decode(packed, type=list[StoredReference]) if packed else []
        return self._references

    async def chunks(self, start: int, end: int) -> list[Chunk]:
        """Those that share a character with a span."""
        if self.is_missing and not self._spans:
            self._spans = [(each.passage.start_pos, each.passage.end_pos) async for each in self._artifacts.chunks()]
        first = bisect_right(self._spans, start, key=lambda span: span[1])
        last = bisect_left(self._spans, end, key=lambda span: span[0])
        return [(await self._block(index // BLOCK))[index % BLOCK] for index in range(first, last)]

    async def boxes(self, start: int, end: int) -> list[Box]:
        """One a line, across chunks and pages."""
        lines = {line.start_pos: line for chunk in await self.chunks(start, end) for line in chunk.lines}
        return boxes([*lines.values()], start, end)

    async def evidence(self, start: int, end: int) -> Evidence:
        """For a span that holds words. It names the chunk in which the span starts."""
        chunks, found = await self.chunks(start, end), await self.boxes(start, end)
        return Evidence(
            doc_id=self.run.metadata.id,
            run_id=self.run.id,
            chunk_id=chunks[0].passage.chunk_id,
            clause_id=chunks[0].passage.clause_id,
            quote=(await self.text())[start:end],
            start_pos=start,
            end_pos=end,
            page_nums=sorted({box.page_num for box in found}),
            boxes=found,
        )

    async def _block(self, number: int) -> list[Chunk]:
        if not (block := self._blocks.get(number)):
            block = self._blocks[number] = await self._artifacts.block(number * BLOCK)
        return block


_recent: WeakKeyDictionary[Services, LRUCache[str, StoredStructure]] = WeakKeyDictionary()


async def structure_of(services: Services, run: Run) -> StoredStructure:
    """For a run that has been chunked. A run never changes, so the last few are kept in memory."""
    kept = _recent.setdefault(services, LRUCache(_KEPT_RUNS))
    if not (found := kept.get(run.id)):
        artifacts = Artifacts(services, run)
        try:
            stored = await asyncio.to_thread(msgspec.msgpack.decode, await artifacts.get(TREE), type=StoredTree)
        except NotFound:
            return StoredStructure(artifacts, run, None)
        found = kept[run.id] = StoredStructure(artifacts, run, stored)
    return found
