"""Works and their versions: comparisons, history, impact, suggestions and the feed of changes."""

from collections import Counter
from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from pagetrail.api.listing import cut
from pagetrail.api.wording import CSV, XLSX
from pagetrail.results import Difference, FeedEntry, Impact, Status, Suggestion, Wording
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import LONGEST_ID, AfterCount, AsOf, DocId, Limit, Selected, Words
from pagetrail.web.replies import Routes, Warned, attachment, binary

router = Routes("versions")

LONGEST_NAME = 1000
FILE_KINDS = {"csv": CSV, "xlsx": XLSX, "html": "text/html"}

Old = Annotated[str, Query(max_length=LONGEST_ID, description="The earlier document's id.")]
New = Annotated[str, Query(max_length=LONGEST_ID, description="The later document's id.")]


class WorkList(Warned):
    works: list[str]


class VersionList(Warned):
    versions: list[Status]


class DifferenceList(Warned):
    differences: list[Difference]
    next: int | None
    counts: dict[str, int]
    """Of all pairs, by `change`."""


class History(Warned):
    history: list[Wording]


class ImpactList(Warned):
    impact: list[Impact]
    next: int | None


class SuggestionList(Warned):
    suggestions: list[Suggestion]


class ChangeList(Warned):
    changes: list[FeedEntry]
    next: str | None


class Acceptance(BaseModel):
    model_config = ConfigDict(extra="forbid")

    effective: str | None = Field(default=None, description="The document's first day in force: YYYY-MM-DD.")
    other_effective: str | None = Field(default=None, description="That of the one that it looks like.")
    work: str | None = Field(default=None, description="A name for a new work.")


@router.get("/works")
async def list_works(collection: TheCollection) -> WorkList:
    return WorkList(await collection.works())


@router.get("/versions")
async def list_versions(
    collection: TheCollection, work: Annotated[str, Query(max_length=LONGEST_NAME)], as_of: AsOf = None
) -> VersionList:
    """All of a work's, oldest first, each with how it stands on the day."""
    return VersionList([*await collection.versions(work, as_of=as_of)])


@router.get("/diff")
async def diff(
    collection: TheCollection,
    old: Old,
    new: New,
    whole_text: Annotated[bool, Query(description="Also titles, headings and preambles.")] = False,
    edited: Annotated[bool, Query(description="Only the pairs whose words differ.")] = False,
    after: AfterCount = 0,
    limit: Limit = 100,
) -> DifferenceList:
    found = await collection.diff(old, new, whole_text=whole_text)
    page, following = cut([each for each in found if each.edits or not edited], after, limit)
    return DifferenceList(page, following, dict(Counter(each.change for each in found)))


@router.get("/diff/export", responses=binary(*FILE_KINDS.values()))
async def export_diff(
    collection: TheCollection, old: Old, new: New, format: Literal["csv", "xlsx", "html"] = "html"
) -> Response:
    saved_as = attachment(f"{old} to {new}.{format}")
    return Response(await collection.diff_file(old, new, format), 200, saved_as, FILE_KINDS[format])


@router.get("/history")
async def provision_history(collection: TheCollection, citation: Words, selected: Selected) -> History:
    """A provision in each version of its work, oldest first."""
    return History(await collection.history(citation, **selected))


@router.get("/impact")
async def list_impact(
    collection: TheCollection, old: Old, new: New, selected: Selected, after: AfterCount = 0, limit: Limit = 100
) -> ImpactList:
    """The citations in other documents that name other words in the new version than in the old."""
    return ImpactList(*cut(await collection.impact(old, new, **selected), after, limit))


@router.get("/suggestions")
async def list_suggestions(collection: TheCollection, selected: Selected) -> SuggestionList:
    """The documents with no work that look like a version of another."""
    return SuggestionList(await collection.suggestions(**selected))


@router.post("/documents/{doc_id}/accept")
async def accept_suggestion(collection: TheCollection, doc_id: DocId, given: Acceptance | None = None) -> VersionList:
    """Makes a document and the one that it looks like versions of one work."""
    return VersionList([*await collection.accept(doc_id, **(given.model_dump() if given else {}))])


@router.get("/changes")
async def list_changes(
    collection: TheCollection,
    work: Annotated[str | None, Query(max_length=LONGEST_NAME)] = None,
    after: AfterCount = 0,
    limit: Limit = 100,
) -> ChangeList:
    """The records of the provision-changes topic, in order. To poll, give the last `position` as `after`."""
    found = await collection.changes(work=work, limit=limit, after=after)
    return ChangeList(found, found.next)
