"""What the tools return: words and their citation, without the boxes that would only fill an agent's context."""

from dataclasses import dataclass

from streams.documents import content as documents
from streams.documents.view import View
from streams.graph import facts as graph
from streams.records import Evidence
from streams.search import hits as search
from streams.text.spans import ranges


@dataclass
class Passage:
    text: str
    citation: str
    doc_id: str
    chunk_id: str
    clause_id: str | None
    page_nums: list[int]
    start_pos: int
    end_pos: int


@dataclass
class Hits:
    hits: list[Passage]


@dataclass
class Fact:
    subject: str
    predicate: str
    object: str
    evidence: list[Passage]


@dataclass
class Facts:
    facts: list[Fact]
    next: str | None


@dataclass
class Document:
    doc_id: str
    title: str
    state: str
    pages: int


@dataclass
class Documents:
    documents: list[Document]
    next: str | None


def citation(title: str, clause_id: str | None, page_nums: list[int]) -> str:
    pages = page_nums and f"page{'s' * (len(page_nums) > 1)} {ranges(page_nums)}"
    return ", ".join(part for part in (title, clause_id, pages) if part)


def _passage(text: str, title: str, place: search.Hit | Evidence, page_nums: list[int], end_pos: int) -> Passage:
    cited = citation(title, place.clause_id, page_nums)
    return Passage(text, cited, place.doc_id, place.chunk_id, place.clause_id, page_nums, place.start_pos, end_pos)


def hit(found: search.Hit) -> Passage:
    return _passage(found.content, found.title, found, found.page_nums, found.end_pos)


def clause(found: documents.Clause) -> Passage:
    return _passage(found.text, found.title, found.evidence[0], found.page_nums, found.evidence[-1].end_pos)


async def fact(view: View, found: graph.Fact) -> Fact:
    evidence = [
        _passage(each.quote, await graph.title(view, each.doc_id), each, each.page_nums, each.end_pos)
        for each in found.evidence
    ]
    return Fact(found.subject, found.predicate, found.object, evidence)
