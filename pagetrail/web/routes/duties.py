"""The register of duties, and its review."""

from typing import Annotated, Literal, TypedDict

from fastapi import Depends, Form, Path, Query, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from pagetrail.api.wording import CSV, LARGEST_SHEET, XLSX
from pagetrail.results import Duty, Imported, UnreadSentence
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import LONGEST_ID, LONGEST_QUERY, DocId, Limit, Selected
from pagetrail.web.replies import Routes, Warned, attachment, binary

router = Routes("duties")

SHEETS = {"csv": CSV, "xlsx": XLSX}

DutyId = Annotated[str, Path(max_length=2 * LONGEST_ID)]
After = Annotated[str | None, Query(max_length=2 * LONGEST_ID, description="The `next` of the answer before.")]
Text = Annotated[str | None, Query(max_length=LONGEST_QUERY)]
Kind = Literal["must", "must_not", "may", "right"]


class DutyList(Warned):
    duties: list[Duty]
    next: str | None


class UnreadList(Warned):
    sentences: list[UnreadSentence]
    next: str | None


class Entered(BaseModel):
    """A field that is left out stays as it is, and "" or [] clears it."""

    model_config = ConfigDict(extra="forbid")

    state: Literal["confirmed", "rejected", "unreviewed"] | None = None
    owner: str | None = None
    note: str | None = None
    applies: bool | Literal[""] | None = None
    party: str | None = None
    kind: Kind | None = None
    action: str | None = None
    conditions: list[str] | None = None
    exceptions: list[str] | None = None
    deadlines: list[str] | None = None
    by: str | None = Field(default=None, description="Who says so, for the history.")


class ReviewChange(Entered):
    revision: int | None = Field(default=None, ge=0, le=10**9, description="409 if these fields changed after it.")


class NewDuty(Entered):
    quote: str = Field(description="The duty's words in the document.")
    start_pos: int | None = Field(default=None, ge=0, le=10**12, description="Where they start, if they repeat.")


class _Filter(TypedDict):
    party: str | None
    kind: str | None
    state: str | None
    owner: str | None
    applies: bool | None
    contains: str | None


async def _wanted(
    party: Text = None,
    kind: Kind | None = None,
    state: Literal["unreviewed", "confirmed", "rejected", "recheck", "obsolete"] | None = None,
    owner: Text = None,
    applies: bool | None = None,
    contains: Text = None,
) -> _Filter:
    return {"party": party, "kind": kind, "state": state, "owner": owner, "applies": applies, "contains": contains}


Wanted = Annotated[_Filter, Depends(_wanted)]


@router.get("/duties")
async def list_duties(
    collection: TheCollection, wanted: Wanted, selected: Selected, after: After = None, limit: Limit = 100
) -> DutyList:
    """In the order of documents and their texts."""
    found = await collection.duties(**wanted, limit=limit, after=after, **selected)
    return DutyList(found, found.next)


@router.get("/duties/unread")
async def list_unread_sentences(
    collection: TheCollection, selected: Selected, after: After = None, limit: Limit = 100
) -> UnreadList:
    """The sentences with a modal that gave no duty."""
    found = await collection.unread_sentences(limit=limit, after=after, **selected)
    return UnreadList(found, found.next)


@router.get("/duties/export", responses=binary(*SHEETS.values()))
async def export_duties(
    request: Request,
    collection: TheCollection,
    wanted: Wanted,
    selected: Selected,
    format: Literal["csv", "xlsx"] = "xlsx",
) -> Response:
    """With links to this server's pages."""
    sheet = await collection.duties_as_sheet(
        await collection.duties(**wanted, **selected), format, str(request.base_url)
    )
    return Response(sheet, 200, attachment(f"duties.{format}"), SHEETS[format])


@router.post("/duties/import")
async def import_reviews(collection: TheCollection, file: UploadFile, by: Annotated[str, Form()] = "") -> Imported:
    """Takes in the edits that were made in an exported register."""
    return await collection.import_reviews(await file.read(LARGEST_SHEET + 1), by=by)


@router.get("/duties/{duty_id}")
async def get_duty(collection: TheCollection, duty_id: DutyId) -> Duty:
    return await collection.duty(duty_id)


@router.patch("/duties/{duty_id}")
async def review_duty(collection: TheCollection, duty_id: DutyId, change: ReviewChange) -> Duty:
    """Confirms, rejects or corrects a duty, or gives it an owner or a note."""
    return await collection.review(duty_id, **change.model_dump())


@router.post("/documents/{doc_id}/duties", status_code=201)
async def add_duty(collection: TheCollection, doc_id: DocId, duty: NewDuty) -> Duty:
    """One that was missed."""
    return await collection.add_duty(doc_id, **duty.model_dump())
