"""Compares two texts: which unit became which, and which words changed in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple, get_args

from streams.records import ChangeKind, UnitKind
from streams.structure.comparison.edits import Edit, edits
from streams.structure.comparison.likeness import Terms, terms
from streams.structure.comparison.order import in_order
from streams.structure.comparison.pairing import Piece, links
from streams.structure.comparison.units import Unit, heading_of, paragraphs, words_of
from streams.structure.comparison.words import words
from streams.structure.provisions.tree import Provision


class Version(NamedTuple):
    text: str
    provisions: Sequence[Provision] = ()

    @property
    def units(self) -> list[Unit]:
        return [
            Unit(each.kind, each.pinpoint, each.start_pos, each.end_pos)
            for each in self.provisions
            if each.kind in ("clause", "recital", "annex")
        ]


class Pair(NamedTuple):
    old: Unit | None
    new: Unit | None
    edits: list[Edit]
    """They turn the whole of `old` into the whole of `new`, but for its number."""
    moved: bool = False
    """It changed places with others, and did not just shift."""
    split: bool = False
    """`old` is in other pairs too."""
    merged: bool = False
    """`new` is in other pairs too."""

    @property
    def kind(self) -> UnitKind:
        return next(unit.kind for unit in (self.new, self.old) if unit)

    @property
    def change(self) -> ChangeKind:
        return change_of(self.old, self.new, self.edits)


def change_of(old: Unit | Provision | None, new: Unit | Provision | None, edits: Sized) -> ChangeKind:
    if old is None or new is None:
        return "deleted" if old else "inserted"
    if old.pinpoint == new.pinpoint:
        return "reworded" if edits else "unchanged"
    return "renumbered+reworded" if edits else "renumbered"


def compare(old: Version, new: Version) -> list[Pair]:
    """All the words of both texts, in the new one's order. What was deleted follows what stood before it."""
    # Where one text has no clauses, or no recitals, those of the other can only be compared by paragraph.
    olds, news = old.units, new.units
    shared = {unit.kind for unit in olds} & {unit.kind for unit in news}
    kinds = {*shared, "annex"} if "clause" in shared else shared
    olds, news = ([unit for unit in units if unit.kind in kinds] for units in (olds, news))
    old_rest, new_rest = paragraphs(old.text, olds, new.text, news)
    pairs: list[Pair] = []
    for kind in get_args(UnitKind):
        sides = ([unit for unit in units if unit.kind == kind] for units in (olds + old_rest, news + new_rest))
        pairs += _pairs(*map(_Side, (old.text, new.text), sides))
    return _in_reading_order(pairs)


class _Side:
    def __init__(self, text: str, units: list[Unit]) -> None:
        self.text, self.units = text, units
        self.words = [words_of(text, unit) for unit in units]
        self.pieces = [Piece(each.keys, terms(heading_of(text, each))) for each in self.words]
        self.partners: dict[int, list[int]] = defaultdict(list)

    def terms(self, indexes: list[int], but: int) -> Terms:
        return frozenset().union(*(terms(self.words[at].keys) for at in indexes if at != but))

    def is_among(self, start: int, end: int, others: Terms) -> bool:
        own = terms(words(self.text, start, end).keys)
        return len(own) > 3 and len(own & others) >= 0.6 * len(own)


def _pairs(old: _Side, new: _Side) -> Iterator[Pair]:
    linked = links(old.pieces, new.pieces)
    for i, j in linked:
        old.partners[i].append(j)
        new.partners[j].append(i)
    in_place = {*in_order((i, j, 1) for i, j in linked)}
    for i, j in linked:
        found = edits(old.text, old.words[i], new.text, new.words[j])
        split, merged = len(old.partners[i]) > 1, len(new.partners[j]) > 1
        if split or merged:
            went, came = new.terms(old.partners[i], but=j), old.terms(new.partners[j], but=i)
            found = [_with_moved(edit, old, went, new, came) for edit in found]
        yield Pair(old.units[i], new.units[j], found, not (split or merged or (i, j) in in_place), split, merged)
    yield from (Pair(unit, None, []) for i, unit in enumerate(old.units) if i not in old.partners)
    yield from (Pair(None, unit, []) for j, unit in enumerate(new.units) if j not in new.partners)


def _with_moved(edit: Edit, old: _Side, went: Terms, new: _Side, came: Terms) -> Edit:
    has_gone = edit.old_start == edit.old_end or old.is_among(edit.old_start, edit.old_end, went)
    has_come = edit.new_start == edit.new_end or new.is_among(edit.new_start, edit.new_end, came)
    return edit._replace(kind="moved") if has_gone and has_come else edit


def _in_reading_order(pairs: list[Pair]) -> list[Pair]:
    placed = [((pair.new.start_pos, -1), pair) for pair in pairs if pair.new and not pair.old]
    behind = -1
    for start, pair in sorted(((pair.old.start_pos, pair) for pair in pairs if pair.old), key=lambda each: each[0]):
        if pair.new and not pair.moved:
            behind = pair.new.start_pos
        placed.append(((pair.new.start_pos if pair.new else behind, start), pair))
    return [pair for _, pair in sorted(placed, key=lambda each: each[0])]
