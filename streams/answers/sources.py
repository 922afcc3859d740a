"""What a question is answered from: the best passages, and facts about the entities that it names."""

from typing import NamedTuple

from streams.documents import content as documents
from streams.documents.view import View
from streams.extraction import terms
from streams.graph import entities
from streams.graph import facts as graph
from streams.records import Chunk, Triple
from streams.search.hits import search
from streams.text.keywords import content_terms

_ENTITIES = 3
_FACTS = 4
_LONGEST_QUOTE = 600


class Source(NamedTuple):
    """A span of a chunk's content: all of it, or the words that state a fact."""

    chunk: Chunk
    start: int
    end: int
    fact: Triple | None = None

    @property
    def text(self) -> str:
        return self.chunk.passage.content[self.start : self.end]


def telling_terms(text: str) -> set[str]:
    """A single Chinese character stands in too many words to tell what a text is about."""
    return {term for term in content_terms(text) if len(term) > 1 or term.isascii()}


async def passages(view: View, question: str, k: int) -> list[Source]:
    chunks = [await documents.chunk(view, hit.chunk_id) for hit in await search(view, question, k)]
    return [Source(chunk, 0, len(chunk.passage.content)) for chunk in chunks]


async def facts(view: View, question: str, known: list[Source]) -> list[Source]:
    """Those that share the most words with the question, from chunks that are not among the known sources."""
    asked, taken = telling_terms(question), {source.chunk.passage.chunk_id for source in known}
    ranked = []
    for hit in await entities.search(view, question, _ENTITIES):
        for fact in await entities.about(view, terms.iri(hit.iri)):
            evidence = next(iter(fact.evidence), None)
            if evidence and evidence.chunk_id not in taken and fact.p.value != terms.USES_TERM.value:
                stated = telling_terms(" ".join(map(graph.shown, (fact.s, fact.p, fact.o))))
                ranked.append((len(asked & stated) / (len(stated) + 20), evidence, fact))
    found: dict[tuple[str, int], Source] = {}
    for share, evidence, fact in sorted(ranked, key=lambda each: -each[0])[:_FACTS]:
        if share:
            chunk = await documents.chunk(view, evidence.chunk_id)
            start = evidence.start_pos - chunk.passage.start_pos
            source = Source(chunk, start, start + min(len(evidence.quote), _LONGEST_QUOTE), fact)
            found.setdefault((evidence.chunk_id, start), source)
    return [*found.values()]
