"""Which versions of a work are in force on a day."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple

from streams.catalog.works import Member

Standing = Literal["in_force", "superseded", "repealed", "not_yet_in_force", "undated"]

_HIDDEN = ("superseded", "repealed", "not_yet_in_force")
"""A version with no date may be the one in force, so no day hides it."""


class Verdict(NamedTuple):
    standing: Standing | None
    caution: str | None
    """What whoever reads this version for that day should know."""

    @property
    def hides(self) -> bool:
        return self.standing in _HIDDEN


NO_WORK = Verdict(None, None)


def in_order(members: Iterable[Member]) -> tuple[Member, ...]:
    return tuple(sorted(members, key=lambda each: (each.effective or date.max, each.doc_id)))


def successor(member: Member, members: Sequence[Member], day: date) -> Member | None:
    """The latest readable version that has taken effect since. Two of one day, such as translations, stand together."""
    later = (
        each
        for each in reversed(members)
        if each.structure and each.effective and member.effective and member.effective < each.effective <= day
    )
    return next(later, None)


def standing(member: Member, members: Sequence[Member], day: date) -> Standing:
    if member.effective and day < member.effective:
        return "not_yet_in_force"
    if successor(member, members, day):
        return "superseded"
    if member.until and member.until <= day:
        return "repealed"
    return "in_force" if member.effective else "undated"


def hidden(members: Sequence[Member], day: date) -> list[str]:
    return [each.doc_id for each in members if standing(each, members, day) in _HIDDEN]


def verdict(work: str, member: Member, members: Sequence[Member], day: date) -> Verdict:
    return Verdict(standing(member, members, day), _caution(work, member, members, day))


def _caution(work: str, member: Member, members: Sequence[Member], day: date) -> str | None:
    name, state = member.doc_id, standing(member, members, day)
    if state == "not_yet_in_force":
        return f"{name} is not yet in force: it takes effect on {member.effective}."
    if later := successor(member, members, day):
        return f"{name} is superseded: {later.doc_id} took effect on {later.effective}."
    if state == "repealed":
        return f"{name} is no longer in force: it ended on {member.until}."
    if not member.effective:
        return f"{name} is a version of {work!r} with no effective date, so it may not be in force on {day}."
    for each in members:
        if each.effective and member.effective < each.effective <= day:
            return f"{name} stands in for {each.doc_id}, which took effect on {each.effective} but cannot be read yet."
    return None
