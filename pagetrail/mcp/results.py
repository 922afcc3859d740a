"""What the tools return: words and their citation, without the boxes that would only fill an agent's context."""

from dataclasses import dataclass

from pagetrail import results
from pagetrail.api.wording import page_ranges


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
    caution: str | None = None
    """Of a clause that is read from a version out of force."""


@dataclass
class Hits:
    hits: list[Passage]
    warnings: list[str]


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
    warnings: list[str]


@dataclass
class Document:
    doc_id: str
    title: str
    state: str
    pages: int
    attributes: dict[str, str | int | float | bool]


@dataclass
class Documents:
    documents: list[Document]
    next: str | None
    warnings: list[str]


def citation(title: str, clause_id: str | None, page_nums: list[int]) -> str:
    pages = page_nums and f"page{'s' * (len(page_nums) > 1)} {page_ranges(page_nums)}"
    return ", ".join(part for part in (title, clause_id, pages) if part)


def _passage(
    text: str, title: str, place: results.Hit | results.Evidence, page_nums: list[int], end_pos: int
) -> Passage:
    cited = citation(title, place.clause_id, page_nums)
    return Passage(text, cited, place.doc_id, place.chunk_id, place.clause_id, page_nums, place.start_pos, end_pos)


def hit(found: results.Hit) -> Passage:
    return _passage(found.content, found.title, found, found.page_nums, found.end_pos)


def clause(found: results.Clause) -> Passage:
    return _passage(found.text, found.title, found.evidence[0], found.page_nums, found.evidence[-1].end_pos)


def fact(found: results.Fact, titles: dict[str, str]) -> Fact:
    evidence = [
        _passage(each.quote, titles[each.doc_id], each, each.page_nums, each.end_pos) for each in found.evidence
    ]
    return Fact(found.subject, found.predicate, found.object, evidence)
