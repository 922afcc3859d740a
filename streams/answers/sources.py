"""What a question is answered from: whole provisions, what they point to, and facts about what it names."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from streams.answers.provisions import Additions, Role, whole
from streams.documents.artifacts import Artifacts
from streams.documents.provisions.stored import StoredStructure, structure_of
from streams.documents.transitions import document_key
from streams.documents.view import View
from streams.errors import NotFound
from streams.extraction import terms
from streams.graph import entities
from streams.graph import facts as graph
from streams.records import Chunk, Triple
from streams.search.hit import Hit
from streams.structure.provisions.tree import Span
from streams.text.keywords import content_terms

_ENTITIES = 3
_FACTS = 4
_LONGEST_QUOTE = 600
_MORE_OF_PROVISIONS = 6000
_MOST_ADDED = 5000
"""Characters beyond the passages that were found."""

_MOST_SOURCES = 90
"""A mark in an answer has two digits."""

_ROLES: list[Role] = ["exception", "definition", "cited"]


class Source(NamedTuple):
    """A span of a chunk's content."""

    structure: StoredStructure
    """Of the run in which the search found it, even if that has been replaced since."""
    chunk: Chunk
    start: int
    end: int
    fact: Triple | None = None
    role: Role | None = None
    """Why it is here, if the search did not find it."""

    @property
    def text(self) -> str:
        return self.chunk.passage.content[self.start : self.end]

    @property
    def span(self) -> Span:
        """In the document's text."""
        return self.chunk.passage.start_pos + self.start, self.chunk.passage.start_pos + self.end


def pinpoint(structure: StoredStructure, start: int, end: int) -> str | None:
    holder = structure.tree.holding(start, end)
    return holder.pinpoint if holder else None


def telling_terms(text: str) -> set[str]:
    """A single Chinese character stands in too many words to tell what a text is about."""
    return {term for term in content_terms(text) if len(term) > 1 or term.isascii()}


async def _structure(view: View, doc_id: str, run_id: str) -> StoredStructure:
    """A replaced run stays readable until the sweep, which waits for reads under way."""
    entry, runs = await view.entry(doc_id), view.services.catalog.runs
    if not (run := (entry and entry.run(run_id)) or await runs.get(document_key(view.scope.user, doc_id), run_id)):
        raise NotFound(f"{doc_id} was replaced while it was being read. Ask again.")
    return await structure_of(view.services, run)


async def passages(view: View, hits: Sequence[Hit]) -> list[Source]:
    found = []
    for hit in hits:
        structure = await _structure(view, hit.doc_id, hit.run_id)
        chunk = await Artifacts(view.services, structure.run).chunk(hit.chunk_index)
        found.append(Source(structure, chunk, 0, len(chunk.passage.content)))
    return found


async def _pieces(structure: StoredStructure, span: Span, role: Role | None = None) -> list[Source]:
    return [
        Source(structure, each, max(span[0] - start, 0), min(span[1], each.passage.end_pos) - start, role=role)
        for each in await structure.chunks(*span)
        for start in [each.passage.start_pos]
    ]


def _is_among(source: Source, known: Sequence[Source]) -> bool:
    start, end = source.span
    same_run = (each.span for each in known if each.chunk.passage.run_id == source.chunk.passage.run_id)
    return any(first <= start and end <= last for first, last in same_run)


def _size(sources: Sequence[Source]) -> int:
    return sum(each.end - each.start for each in sources)


async def in_context(view: View, found: Sequence[Source]) -> list[Source]:
    """Each passage within its provision, and then the additions that there is room for: exceptions first."""
    read, room = list[Source](), _MORE_OF_PROVISIONS
    for passage in found:
        spans = whole(passage.structure.tree, *passage.span)
        pieces = [
            each for span in spans for each in await _pieces(passage.structure, span) if not _is_among(each, read)
        ]
        if pieces and (more := _size(pieces) - _size([passage])) <= room and len(read + pieces) < _MOST_SOURCES / 2:
            read, room = read + pieces, room - max(more, 0)
        elif not _is_among(passage, read):
            read.append(passage)

    additions, room = Additions(view), _MOST_ADDED
    wanted = [each for one in read if one.structure.provisions for each in await additions.to(one.structure, one.span)]
    for structure, span, role in sorted(wanted, key=lambda each: _ROLES.index(each.role)):
        if span[1] - span[0] <= room and len(read) < _MOST_SOURCES:
            pieces = [each for each in await _pieces(structure, span, role) if not _is_among(each, read)]
            read, room = read + pieces, room - _size(pieces)
    return read


async def facts(view: View, question: str, known: list[Source], only: Collection[str]) -> list[Source]:
    """Those that share the most words with the question, from chunks that are not among the known sources.

    `only` are the documents to keep to, if the question names any.
    """
    asked, taken = telling_terms(question), {source.chunk.passage.chunk_id for source in known}
    ranked = []
    for hit in await entities.search(view, question, _ENTITIES):
        for fact in await entities.about(view, terms.iri(hit.iri)):
            evidence = next((each for each in fact.evidence if not only or each.doc_id in only), None)
            if evidence and evidence.chunk_id not in taken and fact.p.value != terms.USES_TERM.value:
                stated = telling_terms(" ".join(map(graph.shown, (fact.s, fact.p, fact.o))))
                ranked.append((len(asked & stated) / (len(stated) + 20), evidence, fact))
    found: dict[tuple[str, int], Source] = {}
    for share, evidence, fact in sorted(ranked, key=lambda each: -each[0])[:_FACTS]:
        if share:
            structure = await _structure(view, evidence.doc_id, evidence.run_id)
            artifacts = Artifacts(view.services, structure.run)
            if not (child := await artifacts.child(evidence.chunk_id)):
                continue
            chunk = await artifacts.chunk(child.index)
            start = evidence.start_pos - chunk.passage.start_pos
            source = Source(structure, chunk, start, start + min(len(evidence.quote), _LONGEST_QUOTE), fact)
            found.setdefault((evidence.chunk_id, start), source)
    return [*found.values()]
