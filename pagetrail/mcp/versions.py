"""Tools that say what changed between a law's versions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import Field

from pagetrail import results
from pagetrail.mcp.parameters import AsOf, Citation, Collection, DocId, InDocument, Limit, Reading, Skip, Tool
from pagetrail.mcp.results import paged, short

MOST_EDITS = 50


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
    next: int | None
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
class Changes:
    changes: list[Change]
    citations: list[Touched]
    next: int | None
    warnings: list[str]


def _pinpoint(place: results.Place | None) -> str | None:
    return place.pinpoint if place else None


def _edits(edits: Sequence[results.WordEdit]) -> list[Edit]:
    return [
        Edit(short(each.removed), short(each.added), each.kind, _pinpoint(each.new_place or each.old_place))
        for each in edits[:MOST_EDITS]
    ]


def _change(each: results.Difference) -> Change:
    cut = [f"only {MOST_EDITS} of {len(each.edits)} edits"] if len(each.edits) > MOST_EDITS else []
    return Change(
        _pinpoint(each.old_place), _pinpoint(each.new_place), each.change, each.notes + cut, _edits(each.edits)
    )


def _touched(each: results.Impact) -> Touched:
    quote = each.evidence[0].quote
    return Touched(each.doc_id, each.pinpoint, quote, each.target, each.change, each.now, each.leads_to)


def _wording(each: results.Wording) -> Wording:
    return Wording(each.doc_id, each.effective, each.pinpoint, each.change, short(each.content), _edits(each.edits))


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def diff(
        old: DocId,
        new: DocId,
        impact: Annotated[bool, Field(description="List the `citations` that the changes touch instead.")] = False,
        limit: Limit = 25,
        after: Skip = 0,
        collection: Collection = None,
    ) -> Changes:
        """Compare two versions: each provision that was reworded, renumbered, inserted or deleted, with its words.

        With `impact`: the citations in other documents that name other words in the new version than in the old.
        """
        with reading(collection) as of:
            if impact:
                found = await of.impact(old, new)
                return Changes([], *paged(map(_touched, found), after, limit), found.warnings)
            pairs = await of.diff(old, new)
            page, next_ = paged((_change(each) for each in pairs if each.change != "unchanged"), after, limit)
            return Changes(page, [], next_, pairs.warnings)

    @tool
    async def provision_history(
        citation: Citation,
        doc_id: InDocument = None,
        limit: Limit = 10,
        after: Skip = 0,
        collection: Collection = None,
        as_of: AsOf = None,
    ) -> History:
        """Follow a provision through the versions of its law, oldest first, whatever numbers it had."""
        with reading(collection) as of:
            found = await of.history(citation, doc=doc_id, as_of=as_of)
            return History(*paged(map(_wording, found), after, limit), found.warnings)
