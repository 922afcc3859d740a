"""For an admin: the monitor and the dead letters, over all users."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
from fastapi import Depends, Path, Request, Response
from msgspec import Struct

from pagetrail.results import (
    DeadLetter,
    Metadata,
    Snapshot,
)
from pagetrail.web.access import TheLibrary, admin_only
from pagetrail.web.parameters import (
    LONGEST_ID,
    AfterId,
    Limit,
)
from pagetrail.web.replies import Routes, attachment, binary

router = Routes("operations", dependencies=[Depends(admin_only)])

LetterId = Annotated[str, Path(max_length=LONGEST_ID)]

PREVIEW = 8000
"""Characters."""


class Letter(Struct, kw_only=True):
    id: str
    metadata: Metadata | None
    stage: str
    reason: str
    at: int
    topic: str
    partition: int | None
    offset: int | None


class LetterList(Struct):
    dead_letters: list[Letter]
    next: str | None


class OpenedLetter(Letter, kw_only=True):
    headers: dict[str, str]
    size: int
    record: str | None
    """The kind of record in the payload, or None if it is none of ours."""
    preview: str
    """The start of the payload: a record as JSON, and anything else as text."""


def _fields(letter: DeadLetter) -> dict:
    return {name: getattr(letter, name) for name in Letter.__struct_fields__}


def _abridged(value: object) -> object:
    match value:
        case bytes():
            return f"({len(value):,} bytes)"
        case list() if len(value) > 8:
            return [*map(_abridged, value[:8]), f"({len(value) - 8:,} more)"]
        case list():
            return [*map(_abridged, value)]
        case Mapping():
            return {name: _abridged(each) for name, each in value.items()}
    return value


def _preview(letter: DeadLetter, record: Struct | None) -> tuple[str | None, str]:
    if record is None:
        return None, (letter.value or b"")[:PREVIEW].decode(errors="replace")
    fields = _abridged(msgspec.to_builtins(record, builtin_types=[bytes]))
    return type(record).__name__, msgspec.json.format(msgspec.json.encode(fields)).decode()[:PREVIEW]


@router.get("/monitor")
async def get_monitor(request: Request) -> Snapshot:
    """The topology, with the figures of each stage over all workers and their last few minutes."""
    return request.app.state.monitor.latest


@router.get("/dead-letters")
async def list_dead_letters(library: TheLibrary, after: AfterId = "", limit: Limit = 100) -> LetterList:
    found = await library.dead_letters(limit, after)
    return LetterList([Letter(**_fields(letter)) for letter in found], found.next)


@router.get("/dead-letters/{letter_id}")
async def get_dead_letter(library: TheLibrary, letter_id: LetterId) -> OpenedLetter:
    letter = await library.dead_letter(letter_id)
    payload = letter.value or b""
    record, preview = _preview(letter, await library.record_in(letter))
    headers = {name: value.decode(errors="replace") for name, value in letter.headers.items()}
    return OpenedLetter(**_fields(letter), headers=headers, size=len(payload), record=record, preview=preview)


@router.get("/dead-letters/{letter_id}/payload", responses=binary("application/octet-stream"))
async def get_dead_letter_payload(library: TheLibrary, letter_id: LetterId) -> Response:
    """The message's own bytes."""
    letter = await library.dead_letter(letter_id)
    return Response(letter.value, media_type="application/octet-stream", headers=attachment(f"{letter.id}.bin"))


@router.post("/dead-letters/{letter_id}/replay", status_code=202)
async def replay_dead_letter(library: TheLibrary, letter_id: LetterId) -> Letter:
    """Retries the letter's document, or sends its message again if it has none. A new failure is a new letter."""
    letter = await library.dead_letter(letter_id)
    await library.replay([letter_id], wait=False)
    return Letter(**_fields(letter))


@router.delete("/dead-letters/{letter_id}")
async def discard_dead_letter(library: TheLibrary, letter_id: LetterId) -> Letter:
    letter = await library.dead_letter(letter_id)
    await library.discard([letter_id])
    return Letter(**_fields(letter))
