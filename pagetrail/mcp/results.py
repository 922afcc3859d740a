"""What the tools return: words and their citation, without the boxes that would only fill an agent's context."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from itertools import islice
from typing import TypeVar

from pagetrail import AsyncDocument, results
from pagetrail.api.wording import page_ranges

T = TypeVar("T")

LONGEST_TEXT = 2000
FULL_PAGE = 12_000
"""Characters, after which a page of long results takes no more."""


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


@dataclass(kw_only=True)
class Hit(Passage):
    pinpoint: str | None
    lead_in: str | None
    table_header: str | None


@dataclass
class Hits:
    hits: list[Hit]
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
    work: str | None
    effective: date | None
    until: date | None
    standing: str | None


@dataclass
class Documents:
    documents: list[Document]
    next: str | None
    warnings: list[str]


def short(text: str | None) -> str:
    return f"{text[:LONGEST_TEXT]} [cut: `cite` gives all]" if text and len(text) > LONGEST_TEXT else text or ""


def paged(items: Iterable[T], after: int, limit: int) -> tuple[list[T], int | None]:
    """Up to `limit` items, or fewer where they are long, and the `after` of the next page."""
    page: list[T] = []
    size = 0
    for item in islice(items, after, None):
        if len(page) == limit or size > FULL_PAGE:
            return page, after + len(page)
        page.append(item)
        size += len(repr(item))
    return page, None


def citation(title: str, clause_id: str | None, page_nums: list[int]) -> str:
    pages = page_nums and f"page{'s' * (len(page_nums) > 1)} {page_ranges(page_nums)}"
    return ", ".join(part for part in (title, clause_id, pages) if part)


def _passage(
    text: str, title: str, place: results.Hit | results.Evidence, page_nums: list[int], end_pos: int
) -> Passage:
    cited = citation(title, place.clause_id, page_nums)
    return Passage(text, cited, place.doc_id, place.chunk_id, place.clause_id, page_nums, place.start_pos, end_pos)


def hit(found: results.Hit) -> Hit:
    passage = _passage(found.content, found.title, found, found.page_nums, found.end_pos)
    return Hit(**asdict(passage), pinpoint=found.pinpoint, lead_in=found.lead_in, table_header=found.table_header)


def document(found: AsyncDocument) -> Document:
    return Document(**{name: getattr(found, name) for name in Document.__dataclass_fields__})


def clause(found: results.Clause) -> Passage:
    return _passage(found.text, found.title, found.evidence[0], found.page_nums, found.evidence[-1].end_pos)


def fact(found: results.Fact, titles: dict[str, str]) -> Fact:
    evidence = [
        _passage(each.quote, titles[each.doc_id], each, each.page_nums, each.end_pos) for each in found.evidence
    ]
    return Fact(found.subject, found.predicate, found.object, evidence)
