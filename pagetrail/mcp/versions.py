"""Tools that list a law's versions and say what changed between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import Field

from pagetrail import results
from pagetrail.api.listing import cut
from pagetrail.mcp.parameters import AsOf, Collection, DocId, InDocument, Limit, Reading, Tool
from pagetrail.mcp.provisions import Citation, Skip

LONGEST_TEXT = 2000
MOST_EDITS = 50


@dataclass
class Version:
    doc_id: str
    doc_name: str
    work: str | None
    effective: date | None
    until: date | None
    standing: str | None


@dataclass
class Versions:
    versions: list[Version]
    next: int | None


@dataclass
class Edit:
    removed: str
    added: str
    kind: str
    pinpoint: str | None


@dataclass
class Change:
    old: str | None
    new: str | None
    change: str
    notes: list[str]
    edits: list[Edit]


@dataclass
class Changes:
    changes: list[Change]
    next: int | None
    warnings: list[str]


@dataclass
class Wording:
    doc_id: str
    effective: date | None
    pinpoint: str | None
    change: str | None
    text: str
    edits: list[Edit]


@dataclass
class History:
    history: list[Wording]
    warnings: list[str]


@dataclass
class Touched:
    doc_id: str
    pinpoint: str | None
    quote: str
    target: str
    change: str
    now: list[str]
    leads_to: str


@dataclass
class Impact:
    citations: list[Touched]
    next: int | None
    warnings: list[str]


def _short(text: str | None) -> str:
    return f"{text[:LONGEST_TEXT]} [cut: `cite` gives all]" if text and len(text) > LONGEST_TEXT else text or ""


def _pinpoint(place: results.Place | None) -> str | None:
    return place.pinpoint if place else None


def _edits(edits: Sequence[results.WordEdit]) -> list[Edit]:
    return [
        Edit(_short(each.removed), _short(each.added), each.kind, _pinpoint(each.new_place or each.old_place))
        for each in edits[:MOST_EDITS]
    ]


def _change(each: results.Difference) -> Change:
    cut = [f"only {MOST_EDITS} of {len(each.edits)} edits"] if len(each.edits) > MOST_EDITS else []
    return Change(
        _pinpoint(each.old_place), _pinpoint(each.new_place), each.change, each.notes + cut, _edits(each.edits)
    )


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def list_versions(
        work: Annotated[str | None, Field(description="A law's name as a work. By default, all works.")] = None,
        as_of: AsOf = None,
        limit: Limit = 50,
        after: Skip = 0,
        collection: Collection = None,
    ) -> Versions:
        """List the versions of a law, oldest first, each with whether it is in force."""
        with reading(collection) as of:
            works = [work] if work else await of.works()
            found = [each for name in works for each in await of.versions(name, as_of=as_of)]
            listed = [Version(e.doc_id, e.doc_name, e.work, e.effective, e.until, e.standing) for e in found]
            return Versions(*cut(listed, after, limit))

    @tool
    async def diff(
        old: DocId, new: DocId, limit: Limit = 25, after: Skip = 0, collection: Collection = None
    ) -> Changes:
        """Compare two documents: each provision that was reworded, renumbered, inserted or deleted, with its words."""
        with reading(collection) as of:
            pairs = await of.diff(old, new)
            page, next_ = cut([each for each in pairs if each.change != "unchanged"], after, limit)
            return Changes([*map(_change, page)], next_, pairs.warnings)

    @tool
    async def provision_history(
        citation: Citation, doc_id: InDocument = None, as_of: AsOf = None, collection: Collection = None
    ) -> History:
        """Follow a provision through all the versions of its law, whatever numbers it had."""
        with reading(collection) as of:
            found = await of.history(citation, doc=doc_id, as_of=as_of)
            listed = [
                Wording(e.doc_id, e.effective, e.pinpoint, e.change, _short(e.content), _edits(e.edits)) for e in found
            ]
            return History(listed, found.warnings)

    @tool
    async def impact(
        old: DocId, new: DocId, limit: Limit = 50, after: Skip = 0, collection: Collection = None
    ) -> Impact:
        """List the citations in other documents that name other words in a law's new version than in its old."""
        with reading(collection) as of:
            found = await of.impact(old, new)
            page, next_ = cut(found, after, limit)
            listed = [
                Touched(e.doc_id, e.pinpoint, e.evidence[0].quote, e.target, e.change, e.now, e.leads_to) for e in page
            ]
            return Impact(listed, next_, found.warnings)
