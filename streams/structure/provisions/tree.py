"""A document's provisions, and the ways through them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

Kind = Literal["clause", "paragraph", "point", "recital", "annex", "division"]
Span = tuple[int, int]


class Provision(Struct, kw_only=True, omit_defaults=True):
    """Its span starts at its number or marker, and holds its descendants."""

    provision_id: str
    """Unique in the document, and the same in every run that finds the same tree: art_6__para_1__point_f."""
    pinpoint: str
    """As lawyers cite it. It can repeat in a document."""
    key: str = ""
    """The pinpoint's numbers, alike in every style: 6/1/f, 164/512/a, recital/39, annex/3/1."""
    kind: Kind
    """A division (a chapter, a part) can be cited, but is no member of the tree."""
    parent: str | None = None
    clause_id: str | None = None
    heading: str | None = None
    start_pos: int
    end_pos: int
    page_nums: list[int] = []
    text_pos: int
    """Where its words begin, behind its number and heading."""
    lead_in: Span | None = None
    """Of an item of a list: the parent's words that introduce that list."""
    closing: Span | None = None
    """Its own words behind its last child, such as "shall be guilty of an offence"."""
    quoted: list[Span] = []
    """Text of another law that it quotes in order to amend that law."""


class Tree:
    def __init__(self, provisions: Sequence[Provision]) -> None:
        self.provisions = provisions
        """In the text's order, so a parent comes before its children."""
        self._starts = [each.start_pos for each in provisions]
        self._by_id = {each.provision_id: each for each in provisions}
        self._children: dict[str | None, list[Provision]] = {}
        for each in provisions:
            self._children.setdefault(each.parent, []).append(each)

    def get(self, provision_id: str | None) -> Provision | None:
        return self._by_id.get(provision_id or "")

    def children(self, parent: Provision | None) -> Sequence[Provision]:
        """With None, the clauses, recitals and annexes."""
        return self._children.get(parent.provision_id if parent else None, ())

    def lineage(self, provision: Provision | None) -> Iterator[Provision]:
        """The provision, then its parent, and so on up."""
        while provision:
            yield provision
            provision = self.get(provision.parent)

    def holding(self, start: int, end: int | None = None) -> Provision | None:
        """The smallest provision that holds a position, or all of a span."""
        index = bisect_right(self._starts, start) - 1
        last = max(end or 0, start + 1)
        lineage = self.lineage(self.provisions[index] if index >= 0 else None)
        return next((each for each in lineage if last <= each.end_pos), None)

    def overlapping(self, start: int, end: int) -> list[Provision]:
        """Those that share a character with a span, in the text's order."""
        later = self.provisions[bisect_right(self._starts, start) : bisect_left(self._starts, end)]
        return [*reversed([*self.lineage(self.holding(start))]), *later]

    def lead_ins(self, provision: Provision | None) -> list[Span]:
        """The words that must be read before an item of a list, outermost first."""
        return [each.lead_in for each in self.lineage(provision) if each.lead_in][::-1]

    def own_spans(self, provision: Provision) -> list[Span]:
        """Its words that are in none of its children. Some spans may hold only white space."""
        edges = [edge for child in self.children(provision) for edge in (child.start_pos, child.end_pos)]
        edges = [provision.text_pos, *edges, provision.end_pos]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
