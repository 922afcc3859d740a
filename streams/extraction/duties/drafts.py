"""A duty while it is being read. Every span counts in the text as `Prose` gives it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol, Self

from streams.catalog.duties import Kind
from streams.extraction.patterns.prose import Span

_LEFT = re.compile(r"[\s,:;，：；、—–]*")
_LINK = re.compile(r"(?:[,;] ?| )(?:and/or|and|or|but|then)$", re.IGNORECASE)
_RIGHT = " \n.,:;。，：；、—–-"


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the punctuation around the words, or the "and" that leads to the next ones."""
    start = left.end() if (left := _LEFT.match(text, start, max(start, end))) else start
    words = text[start:end].rstrip(_RIGHT)
    while link := _LINK.search(words, max(len(words) - 9, 0)):
        words = words[: link.start()].rstrip(_RIGHT)
    return start, start + len(words)


@dataclass(frozen=True)
class Limits:
    """When a duty holds, when it does not, and by when it is to be done."""

    conditions: tuple[Span, ...] = ()
    exceptions: tuple[Span, ...] = ()
    deadlines: tuple[Span, ...] = ()

    @property
    def length(self) -> int:
        return sum(end - start for start, end in (*self.conditions, *self.exceptions, *self.deadlines))

    def __add__(self, other: Self) -> "Limits":
        return Limits(
            self.conditions + other.conditions, self.exceptions + other.exceptions, self.deadlines + other.deadlines
        )


@dataclass(frozen=True)
class Draft:
    kind: Kind
    modal: Span
    party: Span | None
    action: Span
    """With the subject and the modal, if the subject is not the party. Empty if a list is all of it."""
    span: Span
    limits: Limits = Limits()
    lead_in: tuple[Span, ...] = ()
    """The words of the action that stand before its list."""
    needs_party_nearby: bool = False
    """"The fee shall be paid in euros" is a duty in a clause that binds somebody. Elsewhere it may only describe."""

    def limited(self, more: Limits) -> "Draft":
        return replace(self, limits=self.limits + more)


class Context(NamedTuple):
    """What a sentence takes from the words before it."""

    party: Span | None = None
    """Whom "it" stands for, or who is meant where the subject is left out."""
    limits: Limits = Limits()


class ListRole(NamedTuple):
    """What the list under a lead-in is to the lead-in's duty."""

    part: Literal["action", "conditions", "exceptions"]
    limit: Span | None = None
    """The condition or exception that announces the list."""


def roles(limits: Limits) -> Iterator[tuple[ListRole, Span]]:
    """Each limit that might announce a list."""
    yield from ((ListRole("exceptions", each), each) for each in limits.exceptions)
    yield from ((ListRole("conditions", each), each) for each in limits.conditions)


IsActor = Callable[[str], bool]
"""Whether the document's own terms make a name that of a person or a body."""


class Grammar(Protocol):
    """How one language lays down duties, for one text."""

    def duties(self, sentence: Span, context: Context) -> list[Draft]: ...

    def item(self, words: Span) -> tuple[Span, Limits, int]:
        """Of an item that completes a lead-in: its action, its limits, and where a statement of its own begins."""

    def context(self, lead_in: Span) -> Context:
        """What a lead-in with no duty of its own gives to its items."""

    def role(self, lead_in: Span, limits: Limits) -> ListRole: ...

    def is_choice(self, lead_in: Span, items: list[Span]) -> bool:
        """Whether doing one of the items is enough."""

    def modal(self, words: Span) -> Span | None:
        """The first word that may lay down a duty."""
