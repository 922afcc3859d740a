"""The duties that a run found. Offsets count in the run's whole text."""

from typing import Literal

from msgspec import Struct

Kind = Literal["must", "must_not", "may", "right"]
Unit = Literal["hour", "day", "working day", "week", "month", "year"]


class Words(Struct, frozen=True):
    """Exactly the text from `start_pos` to `end_pos`."""

    text: str
    start_pos: int
    end_pos: int


class Deadline(Struct, frozen=True):
    words: Words
    amount: float | None = None
    """None for such as "without delay"."""
    unit: Unit | None = None
    direction: Literal["after", "before", "every"] | None = None
    event: Words | None = None
    """What the time is counted from, or back from."""


class Penalty(Struct, frozen=True):
    """A provision that punishes a breach, and cites the duty's provision."""

    pinpoint: str
    words: Words


class FoundDuty(Struct, kw_only=True, omit_defaults=True):
    kind: Kind
    modal: Words
    party: Words | None = None
    lead_in: tuple[Words, ...] = ()
    """The words of the action that stand before its list."""
    action: Words
    conditions: tuple[Words, ...] = ()
    exceptions: tuple[Words, ...] = ()
    deadlines: tuple[Deadline, ...] = ()
    penalties: tuple[Penalty, ...] = ()
    start_pos: int
    """Of its sentence, or of its item of a list."""
    end_pos: int
    provision_id: str | None = None
    pinpoint: str | None = None
    clause_id: str | None = None
    origin: Literal["rules", "model", "person"] = "rules"


class Unread(Struct, frozen=True):
    """A sentence with a modal that gave no duty."""

    sentence: Words
    modal: str
    pinpoint: str | None = None


class Found(Struct):
    duties: list[FoundDuty] = []
    unread: list[Unread] = []
