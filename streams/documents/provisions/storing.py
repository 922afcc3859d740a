"""Stores a run's provisions and references, and enters them in the catalog's index of laws."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict

from streams.catalog.entries import Run
from streams.documents.artifacts import Artifacts
from streams.documents.provisions.stored import REFERENCES, TREE, StoredReference, StoredTree
from streams.records import Chunk
from streams.services import Services
from streams.structure.analysis import Structure
from streams.structure.citations.addresses import top_key
from streams.structure.citations.locating import style_of
from streams.structure.citations.names import known_as
from streams.structure.provisions.tree import Tree
from streams.text.spans import boxes


class StructureWriter:
    def __init__(self, text: str, structure: Structure) -> None:
        self._text, self._structure, self._tree = text, structure, Tree(structure.provisions)
        self._placed: list[StoredReference] = []

    def place(self, chunks: Sequence[Chunk]) -> None:
        """Finds the references on their pages. Give it all chunks, in order, since only they hold the lines."""
        references, pieces = self._structure.references, self._structure.pieces
        for chunk in chunks:
            passage, following = chunk.passage, pieces[chunk.passage.chunk_index + 1 : chunk.passage.chunk_index + 2]
            while len(self._placed) < len(references):
                each = references[len(self._placed)]
                if following and each.end_pos > passage.end_pos and each.start_pos >= following[0].start_pos:
                    break
                holder = self._tree.get(each.provision_id)
                placed = StoredReference(
                    **asdict(each),
                    pinpoint=holder.pinpoint if holder else None,
                    clause_id=holder.clause_id if holder else None,
                    quote=self._text[each.start_pos : each.end_pos],
                    chunk_id=passage.chunk_id,
                    boxes=boxes(chunk.lines, each.start_pos, each.end_pos),
                )
                self._placed.append(placed)

    async def store(self, services: Services, run: Run) -> None:
        found, artifacts = self._structure, Artifacts(services, run)
        spans = [(piece.start_pos, piece.end_pos) for piece in found.pieces]
        await artifacts.put(REFERENCES, msgspec.msgpack.encode(self._placed))
        await artifacts.put(
            TREE, msgspec.msgpack.encode(StoredTree(found.provisions, found.divisions, found.names, spans))
        )

        cited: dict[str, dict[str, list[StoredReference]]] = defaultdict(lambda: defaultdict(list))
        for each in self._placed:
            for name in each.law_keys:
                cited[name][top_key(each.address.head_key) if each.address else ""].append(each)
        await services.catalog.laws.add(
            run.metadata.scope,
            run.metadata.id,
            run.part_id("structure"),
            known_as(found.title, run.doc_name, found.names),
            {top_key(each.key) for each in (*self._tree.children(None), *found.divisions)},
            style_of(found.provisions),
            {
                name: {head: msgspec.msgpack.encode(each) for head, each in heads.items()}
                for name, heads in cited.items()
            },
        )
