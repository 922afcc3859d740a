"""The words that differ between two spans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from streams.records import EditKind
from streams.structure.comparison.order import in_order
from streams.structure.comparison.words import Words, wording

_ANCHOR = 5
_MOST_CELLS = 400_000_000
"""Aligning takes a bit for each two words. A larger stretch with no phrase in common counts as replaced."""
_PAUSES = frozenset(".;:,!?、")


class Edit(NamedTuple):
    """`old_text[old_start:old_end]` became `new_text[new_start:new_end]`. One of the two may be empty."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int
    kind: EditKind = "wording"
    """A `reference` only follows a provision to its new number. `moved` words stand in the other part of a split or
    a merge."""


class Run(NamedTuple):
    """Words that are the same on both sides, by their indexes."""

    old: int
    new: int
    size: int


def common_runs(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    """In order. Phrases that stand once on each side are matched first, so that stray words cannot lead astray."""
    runs: list[Run] = []
    for run in _matches(old, new):
        if runs and (runs[-1].old + runs[-1].size, runs[-1].new + runs[-1].size) == run[:2]:
            runs[-1] = runs[-1]._replace(size=runs[-1].size + run.size)
        elif run.size:
            runs.append(run)
    return runs


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[Run]:
    i = j = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[i:], new[j:])
    yield Run(0, 0, i)
    middle = _anchors(old[i : len(old) - tail], new[j : len(new) - tail])
    last = Run(len(old) - tail, len(new) - tail, tail)
    for anchor in [*(Run(i + run.old, j + run.new, run.size) for run in middle), last]:
        overlap = max(0, i - anchor.old, j - anchor.new)
        if overlap and overlap >= anchor.size:
            continue
        anchor = Run(anchor.old + overlap, anchor.new + overlap, anchor.size - overlap)
        while i < anchor.old and j < anchor.new and old[i] == new[j]:
            yield Run(i, j, 1)
            i, j = i + 1, j + 1
        if 0 < (anchor.old - i) * (anchor.new - j) <= _MOST_CELLS:
            for block in Indel.opcodes(old[i : anchor.old], new[j : anchor.new]).as_matching_blocks()[:-1]:
                yield Run(i + block.a, j + block.b, block.size)
        yield anchor
        i, j = anchor.old + anchor.size, anchor.new + anchor.size


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[Run]:
    in_old, in_new = _phrases(old), _phrases(new)
    runs: list[list[int]] = []
    for phrase, i in in_old.items():
        if i < 0 or (j := in_new.get(phrase, -1)) < 0:
            continue
        if runs and i - runs[-1][0] == j - runs[-1][1] <= runs[-1][2]:
            runs[-1][2] = i - runs[-1][0] + _ANCHOR
        else:
            runs.append([i, j, _ANCHOR])
    sizes = {i: size for i, _, size in runs}
    return [Run(i, j, sizes[i]) for i, j in in_order((i, j, size) for i, j, size in runs)]


def _phrases(keys: Sequence[str]) -> dict[tuple[str, ...], int]:
    """Where each starts, or -1 if it stands twice."""
    found: dict[tuple[str, ...], int] = {}
    for at, phrase in enumerate(zip(*(keys[skip:] for skip in range(_ANCHOR)), strict=False)):
        found[phrase] = -1 if phrase in found else at
    return found


class _Gap(NamedTuple):
    """What lies between two runs, by the indexes of its words."""

    old_first: int
    old_last: int
    new_first: int
    new_last: int

    @property
    def size(self) -> int:
        return max(self.old_last - self.old_first, self.new_last - self.new_first)


def edits(old_text: str, old: Words, new_text: str, new: Words) -> list[Edit]:
    """In order, and none overlaps another."""
    if old.keys == new.keys:
        return []
    gaps = _readable(_gaps(common_runs(old.keys, new.keys), len(old.keys), len(new.keys)), old.keys, new.keys)
    found = [Edit(*old.span(*gap[:2]), *new.span(*gap[2:])) for gap in gaps]
    return [
        edit
        for edit in found
        if _said(old_text, edit.old_start, edit.old_end) != _said(new_text, edit.new_start, edit.new_end)
    ]


def _said(text: str, start: int, end: int) -> str:
    said = wording(text[start:end])
    is_bullet = said == "-" and text[end : end + 1] == " " and text[max(0, start - 8) : start].rstrip(" ")[-1:] in "\n"
    return "" if is_bullet else said


def _gaps(runs: list[Run], old_size: int, new_size: int) -> list[_Gap]:
    """Two gaps become one where only a word or two, small beside both, happens to be the same between them."""
    gaps: list[_Gap] = []
    i = j = 0
    for run in [*runs, Run(old_size, new_size, 0)]:
        gap = _Gap(i, run.old, j, run.new)
        i, j = run.old + run.size, run.new + run.size
        while gaps and (same := gap.old_first - gaps[-1].old_last) <= 3 and 2 * same <= min(gap.size, gaps[-1].size):
            before = gaps.pop()
            gap = gap._replace(old_first=before.old_first, new_first=before.new_first)
        if gap.size:
            gaps.append(gap)
    return gaps


def _readable(gaps: list[_Gap], old: list[str], new: list[str]) -> Iterator[_Gap]:
    """Without the words that both sides begin or end with. An insertion or a deletion ends at a pause if it can."""
    floor = 0
    for number, (a, b, c, d) in enumerate(gaps):
        while a < b and c < d and old[a] == new[c]:
            a, c = a + 1, c + 1
        while a < b and c < d and old[b - 1] == new[d - 1]:
            b, d = b - 1, d - 1
        if (a == b) != (c == d):
            ceiling = gaps[number + 1].old_first if number + 1 < len(gaps) else len(old)
            shift = _shift(*((new, c, d) if a == b else (old, a, b)), back=a - floor, forth=ceiling - b)
            a, b, c, d = a + shift, b + shift, c + shift, d + shift
        floor = b
        yield _Gap(a, b, c, d)


def _shift(keys: list[str], first: int, last: int, back: int, forth: int) -> int:
    low = high = 0
    while -low < back and keys[first + low - 1] == keys[last + low - 1]:
        low -= 1
    while high < forth and keys[first + high] == keys[last + high]:
        high += 1
    return next((shift for shift in range(high, low - 1, -1) if keys[last + shift - 1] in _PAUSES), high)
