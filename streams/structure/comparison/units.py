"""What is compared with what: clauses, recitals and annexes whole, and all other text by paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.records import UnitKind
from streams.structure.clause_ids import id_at
from streams.structure.comparison.edits import common_runs
from streams.structure.comparison.words import Words, words

_NUMBER = "\0"
_LINE_START = re.compile(r"(?:\A|\n)[#>*_\s]{0,12}+")
_LABEL = re.compile(r"[#>*_\s]{0,12}+(\(\d{1,4}\)|(?i:annex|schedule|appendix) [\dIVXLC]{1,6}\b|附[件录表]\w{0,2})")
_HEAD = 400
"""A clause's number stands this near its start: a side note may come before it."""


class Unit(NamedTuple):
    kind: UnitKind
    pinpoint: str | None
    """None for a paragraph of `text`."""
    start_pos: int
    end_pos: int


def words_of(text: str, unit: Unit) -> Words:
    """The unit's own number is one word that equals any other number, so that renumbering is no edit."""
    if not (number := _own_number(text, unit)):
        return words(text, unit.start_pos, unit.end_pos)
    start, end = number
    before, after = words(text, unit.start_pos, start), words(text, end + (text[end : end + 1] == "."), unit.end_pos)
    return Words(
        [*before.keys, _NUMBER, *after.keys], [*before.starts, start, *after.starts], [*before.ends, end, *after.ends]
    )


def _own_number(text: str, unit: Unit) -> tuple[int, int] | None:
    head = text[unit.start_pos : min(unit.end_pos, unit.start_pos + _HEAD)]
    if unit.pinpoint and head.startswith((f"{unit.pinpoint} ", f"{unit.pinpoint}\n", f"{unit.pinpoint}\u3000")):
        return unit.start_pos, unit.start_pos + len(unit.pinpoint)
    if unit.kind == "clause" and (own := id_at(unit.pinpoint or "")):
        for line in _LINE_START.finditer(head):
            if (found := id_at(head, line.end())) and found.id.order == own.id.order:
                return unit.start_pos + found.start_pos, unit.start_pos + found.end_pos
    elif unit.kind != "text" and (label := _LABEL.match(head)):
        return unit.start_pos + label.start(1), unit.start_pos + label.end(1)
    return None


def heading_of(text: str, found: Words) -> list[str]:
    """The short line that follows a clause's number, if more text follows it."""
    first = found.keys.index(_NUMBER) + 1 if _NUMBER in found.keys else len(found.keys)
    for last in range(first + 1, min(first + 25, len(found.keys))):
        if "\n" in text[found.ends[last - 1] : found.starts[last]]:
            return [] if found.keys[last - 1] in ":;," else found.keys[first:last]
    return []


class _Rest:
    """The text that lies in no unit."""

    def __init__(self, text: str, units: Sequence[Unit]) -> None:
        self.words = Words([], [], [])
        self.fixed: set[int] = set()
        """The words that follow a unit."""
        edges = [0, *(edge for unit in units for edge in (unit.start_pos, unit.end_pos)), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            self.fixed.add(len(self.words.keys))
            for ours, more in zip(self.words, words(text, start, end), strict=True):
                ours.extend(more)  # type: ignore[attr-defined]
        self.breaks = {*self._breaks(text)}

    def _breaks(self, text: str) -> Iterator[int]:
        keys, starts, ends = self.words
        for at in range(1, len(keys)):
            lines = text.count("\n", ends[at - 1], starts[at])
            if lines > 1 or (lines and (keys[at - 1] in ".;:!?" or not keys[at][:1].islower())):
                yield at

    def paragraphs(self) -> list[Unit]:
        edges = sorted({*self.fixed, *self.breaks, len(self.words.keys)})
        return [Unit("text", None, *self.words.span(first, last)) for first, last in pairwise(edges)]


def paragraphs(
    old_text: str, old_units: Sequence[Unit], new_text: str, new_units: Sequence[Unit]
) -> tuple[list[Unit], list[Unit]]:
    """The text outside the units. Amid the same words, a line break that only one side has ends no paragraph."""
    old, new = _Rest(old_text, old_units), _Rest(new_text, new_units)
    for run in common_runs(old.words.keys, new.words.keys):
        for step in range(1, run.size):
            i, j = run.old + step, run.new + step
            if i in old.fixed or j in new.fixed:
                old.breaks.add(i)
                new.breaks.add(j)
            elif (i in old.breaks) != (j in new.breaks):
                old.breaks.discard(i)
                new.breaks.discard(j)
    return old.paragraphs(), new.paragraphs()
