"""What the agent's tools read: the rest of its document, and the collection's graph.

No reading holds an id or a position, so that a document that was only shifted asks the model nothing new.
"""

from collections import defaultdict
from collections.abc import Sequence

from streams.catalog.cache import RunCache
from streams.catalog.entries import Run
from streams.documents.artifacts import Artifacts
from streams.extraction import naming, terms
from streams.extraction.glossary import Glossary
from streams.extraction.modes.agent import Reading
from streams.names import digest
from streams.records import Chunk, Term
from streams.services import Services
from streams.structure.citations.typed import parse
from streams.structure.clause_ids import id_at, spellings

LONGEST_READING = 4000
MOST_FACTS = 20

_MOST_STATEMENTS = 500
_KEPT_RUNS = 32
_clauses: dict[str, dict[str, list[int]]] = {}
"""The chunks of each clause, for the latest runs."""


class DocumentTools:
    def __init__(self, services: Services, run: Run, chunk: Chunk, glossary: Glossary) -> None:
        self._services = services
        self._run = run
        self._passage = chunk.passage
        self._glossary = glossary
        self._artifacts = Artifacts(services, run)

    async def neighbour(self, direction: str) -> Reading:
        if not (step := {"previous": -1, "next": 1}.get(direction.casefold())):
            return Reading('The direction is "previous" or "next".')
        index = self._passage.chunk_index + step
        if not 0 <= index < (self._run.chunks or 0):
            return Reading(f"There is no {direction} passage.")
        return await self._read([index])

    async def clause(self, written: str) -> Reading:
        clauses = await self._clause_chunks()
        mention = id_at(next((each.head for each in parse(written).addresses), written))
        for clause_id in (written, *(spellings(mention.id) if mention else ())):
            if clause_id in clauses:
                return await self._read(clauses[clause_id])
        return Reading(f"The document has no clause {written}.")

    async def _clause_chunks(self) -> dict[str, list[int]]:
        if (found := _clauses.get(self._run.id)) is None:
            found = defaultdict(list)
            async for chunk in self._artifacts.chunks():
                if chunk.passage.clause_id:
                    found[chunk.passage.clause_id].append(chunk.passage.chunk_index)
            _clauses[self._run.id] = found
            if len(_clauses) > _KEPT_RUNS:
                del _clauses[next(iter(_clauses))]
        return found

    async def _read(self, indexes: Sequence[int]) -> Reading:
        text, sources = "", []
        for index in indexes:
            if len(text) < LONGEST_READING:
                passage = (await self._artifacts.chunk(index)).passage
                text += f"{passage.content}\n"
                sources.append(terms.child(self._run.metadata, passage.chunk_id))
        return Reading(text[:LONGEST_READING].rstrip(), sources)

    async def entity(self, name: str) -> Reading:
        """The graph grows while a run goes on, so the first reading for a chunk is kept, like a model's answer."""
        if not name:
            return Reading("Give the name to look up.")
        term = naming.entity(name, self._passage, self._glossary)
        key = digest("entity", name, self._passage.content)
        known = await RunCache(self._services.catalog, self._run).answer(key, lambda: self._facts(term))
        if meaning := self._glossary.meaning(name):
            known = f"The document defines {name} as: {meaning[:LONGEST_READING]}\n{known}".rstrip()
        return Reading(known or f"Nothing is known about {name}.", [term])

    async def _facts(self, term: Term) -> str:
        lines, seen = set[str](), 0
        async for doc_id, run_id, triple in self._services.stores.graph.about(self._run.metadata.scope, term):
            if triple.evidence and await self._counts(doc_id, run_id):
                lines.add(" | ".join(each.label or each.value for each in (triple.s, triple.p, triple.o)))
            if len(lines) == MOST_FACTS or (seen := seen + 1) == _MOST_STATEMENTS:
                break
        return "\n".join(sorted(lines))[:LONGEST_READING]

    async def _counts(self, doc_id: str, run_id: str) -> bool:
        """This run stands for its own document, and the live run for any other."""
        if doc_id == self._run.metadata.id:
            return run_id == self._run.id
        entry = await self._services.catalog.document(self._run.metadata.scope, doc_id)
        return bool(entry and entry.live and entry.live.id == run_id)
