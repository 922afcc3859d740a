"""What a person enters about a document. It is not derived, so it lives outside runs, and changing it starts none."""

from collections.abc import Iterator, Mapping
from datetime import date

from msgspec import Struct

from streams.records import Scope

NAME = "$name"
Value = str | int | float | bool


class Details(Struct, kw_only=True, frozen=True, omit_defaults=True):
    title: str | None = None
    attributes: dict[str, Value] = {}
    aliases: tuple[str, ...] = ()
    work: str | None = None
    effective: date | None = None
    until: date | None = None
    """The first day out of force."""
    revision: str = ""
    """New with every change. Index entries carry it, so removing old ones cannot hit those of a later change."""

    def names(self) -> Mapping[str, int]:
        """The keys of the names that a citation may use, each with how surely it stands for the document."""
        if not (self.title or self.aliases or self.work):
            return {}
        from streams.structure.citations.names import known_as

        return known_as(self.title, names=[*self.aliases, self.work or ""])

    def indexed(self) -> Iterator[tuple[str, Value]]:
        """No attribute's key starts with $."""
        yield from self.attributes.items()
        yield from (("$alias", alias) for alias in self.aliases)
        yield from ((NAME, key) for key in self.names())
        others = {"$work": self.work, "$effective": self.effective, "$until": self.until}
        yield from ((key, str(value)) for key, value in others.items() if value)


class LooseDetails(Struct):
    """Index entries that may be no document's by the time they are due."""

    scope: Scope
    doc_id: str
    details: Details
    due: int
