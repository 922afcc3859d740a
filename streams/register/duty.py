"""A duty as readers see it."""

from collections.abc import Iterator
from typing import Literal, cast

from msgspec import Struct

from streams.catalog.duties import Deadline, FoundDuty, Kind, Unit, Words
from streams.catalog.reviews import Change, State, StoredReview, Value
from streams.documents.provisions.stored import StoredStructure
from streams.extraction.duties.deadlines import deadline
from streams.extraction.duties.facts import one_line
from streams.records import Evidence
from streams.register import placing
from streams.register.entries import CORRECTIONS, Entry
from streams.register.keys import duty_id, parts
from streams.structure.comparison.edits import edits
from streams.structure.comparison.words import words

Role = Literal["party", "modal", "lead_in", "action", "condition", "exception", "deadline"]

_NEAR = 200
"""Parts with fewer characters between them are quoted as one."""


class DutyPart(Struct):
    role: Role
    start_pos: int
    end_pos: int


class DeadlineDetail(Struct):
    text: str
    amount: float | None
    unit: Unit | None
    direction: Literal["after", "before", "every"] | None
    event: str | None
    """What the time is counted from, or back from."""


class DutyPenalty(Struct):
    pinpoint: str
    quote: str
    start_pos: int
    end_pos: int


class Rewording(Struct):
    removed: str
    added: str


class Review(Struct, kw_only=True):
    state: State
    owner: str | None
    note: str | None
    applies: bool | None
    corrected: list[str]
    """The fields of the duty that hold a person's words, and not the text's."""
    revision: int
    history: list[Change]
    was: str | None
    """For `recheck`: the duty as it read when it was last decided on."""
    edits: list[Rewording]
    """From `was` to the duty as it reads now."""


class Duty(Struct, kw_only=True):
    duty_id: str
    doc_id: str
    title: str
    pinpoint: str | None
    provision_id: str | None
    party: str | None
    kind: Kind
    lead_in: str | None
    """Where `action` is an item of a list, the words that it completes."""
    action: str
    conditions: list[str]
    exceptions: list[str]
    deadlines: list[str]
    deadline_details: list[DeadlineDetail]
    penalties: list[DutyPenalty]
    origin: Literal["rules", "model", "person"]
    start_pos: int | None
    """None for an obsolete duty, which the text no longer has."""
    end_pos: int | None
    parts: list[DutyPart] = []
    evidence: list[Evidence] = []
    """Its sentence or item first; then its lead-in, and the exceptions that stand elsewhere."""
    review: Review | None


def fields(duty: FoundDuty) -> dict[str, Value]:
    """What a person may correct, as the text has it."""
    return {
        "party": duty.party.text if duty.party else None,
        "kind": duty.kind,
        "action": duty.action.text,
        "conditions": tuple(each.text for each in duty.conditions),
        "exceptions": tuple(each.text for each in duty.exceptions),
        "deadlines": tuple(each.words.text for each in duty.deadlines),
    }


def _read_out(duty: FoundDuty) -> str:
    said = [duty.party, duty.modal if duty.party else None, *duty.lead_in, duty.action]
    main = " ".join(one_line(each.text) for each in said if each)
    limits = (
        one_line(each.text) for each in (*duty.conditions, *duty.exceptions, *[due.words for due in duty.deadlines])
    )
    return " · ".join([main, *[each for each in limits if each not in main]])


def _review(review: StoredReview, is_obsolete: bool) -> Review:
    values, was, now = review.values(), _read_out(review.was) if review.was else None, _read_out(review.duty)
    changed = edits(was, words(was), now, words(now)) if was else []
    return Review(
        state="obsolete" if is_obsolete else cast(State, values.get("state", "unreviewed")),
        owner=cast(str | None, values.get("owner")),
        note=cast(str | None, values.get("note")),
        applies=cast(bool | None, values.get("applies")),
        corrected=[field for field in CORRECTIONS if field in values],
        revision=len(review.history),
        history=[*review.history],
        was=was,
        edits=[Rewording((was or "")[e.old_start : e.old_end], now[e.new_start : e.new_end]) for e in changed],
    )


def _detail(due: Deadline) -> DeadlineDetail:
    return DeadlineDetail(due.words.text, due.amount, due.unit, due.direction, due.event.text if due.event else None)


def shown(doc_id: str, title: str, entry: Entry) -> Duty:
    """With a person's corrections. `locate` adds its places."""
    duty = entry.duty
    values = fields(duty) | (entry.review.values() if entry.review else {})
    conditions, exceptions, due = (cast(tuple[str, ...], values[name]) for name in CORRECTIONS[3:])
    return Duty(
        duty_id=duty_id(doc_id, entry.key),
        doc_id=doc_id,
        title=title,
        pinpoint=duty.pinpoint,
        provision_id=None if entry.is_obsolete else duty.provision_id,
        party=cast(str | None, values["party"] or None),
        kind=cast(Kind, values["kind"]),
        lead_in=": ".join(each.text for each in duty.lead_in) or None,
        action=cast(str, values["action"]),
        conditions=[*conditions],
        exceptions=[*exceptions],
        deadlines=[*due],
        deadline_details=[_detail(deadline(Words(each, 0, len(each)))) for each in due],
        penalties=[
            DutyPenalty(each.pinpoint, each.words.text, each.words.start_pos, each.words.end_pos)
            for each in (() if entry.is_obsolete else duty.penalties)
        ],
        origin=duty.origin,
        start_pos=None if entry.is_obsolete else duty.start_pos,
        end_pos=None if entry.is_obsolete else duty.end_pos,
        review=_review(entry.review, entry.is_obsolete) if entry.review else None,
    )


def _parts(view: Duty, duty: FoundDuty, text: str) -> Iterator[tuple[Role, Words]]:
    """A correction has a place if the text has its words."""
    own = {each.text: each for each in parts(duty)}
    yield from (("lead_in", each) for each in duty.lead_in)
    said: dict[Role, list[str]] = {"party": [view.party or ""], "action": [view.action], "condition": view.conditions}
    said |= {"exception": view.exceptions, "deadline": view.deadlines}
    for role, texts in said.items():
        found = (own.get(each) or placing.nearest(text, each, duty.start_pos) for each in texts)
        yield from ((role, each) for each in found if each)
    if duty.modal.text:
        yield "modal", duty.modal


async def locate(view: Duty, entry: Entry, structure: StoredStructure) -> Duty:
    if entry.is_obsolete:
        return view
    duty = entry.duty
    found = sorted(_parts(view, duty, await structure.text()), key=lambda each: each[1].start_pos)
    view.parts = [DutyPart(role, each.start_pos, each.end_pos) for role, each in found]
    outside: list[list[int]] = []
    for _, each in found:
        if each.start_pos >= duty.start_pos and each.end_pos <= duty.end_pos:
            continue
        if outside and each.start_pos - outside[-1][1] < _NEAR and not outside[-1][0] < duty.start_pos < each.end_pos:
            outside[-1][1] = max(outside[-1][1], each.end_pos)
        else:
            outside.append([each.start_pos, each.end_pos])
    view.evidence = [await structure.evidence(start, end) for start, end in ((duty.start_pos, duty.end_pos), *outside)]
    return view
