"""Cuts a page into the columns of its reading order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from streams.reading.layout.printed import Band, Piece, Rect, bands, bounds, clusters
from streams.reading.layout.wording import OPENER
from streams.text.scripts import is_tight

GUTTER = 0.5
"""The least white between two columns, in ems. A few lines may reach into it."""
SLACK = 0.3
"""How far left of its column a line may start."""
PROSE = 7
"""A line of running text is at least this many ems long."""


class Region(NamedTuple):
    bands: list[Band]
    is_beside_another: bool = False


def regions(rows: list[Band], size: float, rules: list[Rect], is_beside_another: bool = False) -> list[Region]:
    """In reading order: what stands above a set of columns, each column, then what stands below."""
    if not rows:
        return []
    splits = [split for x in _starts(rows, size) for split in _splits(rows, x, size, rules)]
    if not splits:
        return [Region(rows, is_beside_another)]
    start, end, x = max(splits, key=lambda split: split[1] - split[0])
    left, right = _sides(rows[start:end], x - SLACK * size)
    return [
        *regions(rows[:start], size, rules, is_beside_another),
        *regions(bands(left), size, rules, True),
        *regions(bands(right), size, rules, True),
        *regions(rows[end:], size, rules, is_beside_another),
    ]


def _starts(rows: list[Band], size: float) -> list[float]:
    """Where a second column may begin: the places at which most long lines start, well in from the margin."""
    margin = min(row[0].x0 for row in rows) + PROSE * size
    starts = Counter(int(p.x0) for row in rows for p in row if p.x0 > margin and p.width > PROSE * size)
    # A column's numbers may hang to the left of its lines.
    starts.update(int(p.x0) for row in rows for p in row[:-1] if p.x0 > margin and OPENER.fullmatch(p.text))
    return sorted(x for x, _ in starts.most_common(8))


def _splits(rows: list[Band], x: float, size: float, rules: list[Rect]) -> Iterator[tuple[int, int, float]]:
    """Each run of rows that is two columns, with the second beginning at x. A rule across both ends the run."""
    high = x - SLACK * size
    end = 0
    across = sorted(rule.y0 for rule in rules if rule.x0 < x - PROSE * size and rule.x1 > x + PROSE * size)

    def place(row: Band) -> tuple[bool, int]:
        return any(p.x0 < high and p.x1 > x for p in row), bisect_left(across, row[0].middle)

    for (crossed, _), run in groupby(rows, key=place):
        start, end = end, end + len([*run])
        if not crossed and end - start > 1:
            first, last = _trimmed(rows, start, end, high, size)
            left, right = _sides(rows[first:last], high)
            intruders = sum(piece.x1 > x - GUTTER * size for piece in left)
            if intruders < 0.3 * (last - first) and _are_columns(left, right, size):
                yield first, last, x


def _trimmed(rows: list[Band], start: int, end: int, x: float, size: float) -> tuple[int, int]:
    """Leaves out a line that stands apart at the top right, and a heading of the wide text that follows."""

    def gap_before(index: int) -> float:
        return bounds(rows[index]).y0 - bounds(rows[index - 1]).y1

    if rows[start][0].x0 > x and gap_before(start + 1) > 1.5 * size:
        start += 1
    if end < len(rows) and rows[end - 1][-1].x0 < x and gap_before(end - 1) > max(gap_before(end), 0.5 * size):
        end -= 1
    return start, end


def _sides(rows: list[Band], x: float) -> tuple[list[Piece], list[Piece]]:
    return [p for row in rows for p in row if p.x0 < x], [p for row in rows for p in row if p.x0 >= x]


def _are_columns(left: list[Piece], right: list[Piece], size: float) -> bool:
    """Tells columns of text from the columns of a table, a form or a list."""
    if not (left and right):
        return False
    widths = [_line_widths(side) for side in (left, right)]
    long = [sum(width > PROSE * size for width in side) for side in widths]
    if _are_written_in_turn(left, right):
        return min(long) > 0 and max(long) > 1 and sum(long) > 0.3 * sum(map(len, widths))
    if not (_is_wordy(left) and _is_wordy(right)):
        return False
    return all(count > 2 and count > 0.6 * len(side) for count, side in zip(long, widths, strict=True)) and (
        _runs_on(left) or _is_even(widths[0])
    )


def _line_widths(side: list[Piece]) -> list[float]:
    lines = [line for band in bands(side) for line in clusters(band, 1.5)]
    return [line[-1].x1 - line[0].x0 for line in lines if not (len(line) == 1 and OPENER.fullmatch(line[0].text))]


def _are_written_in_turn(left: list[Piece], right: list[Piece]) -> bool:
    """Whether the file holds nearly all of one side before the other, and does not go to and fro."""
    orders = sorted(piece.order for piece in right)
    turns = len({bisect_left(orders, piece.order) for piece in left})
    return turns <= 1 + min(len(left), len(right)) // 10


def _is_wordy(side: list[Piece]) -> bool:
    lines = [" ".join(piece.text for piece in line) for line in bands(side)]
    return sum(text.count(" ") > 1 or is_tight(text[-2:-1]) for text in lines) > 0.6 * len(lines)


def _runs_on(side: list[Piece]) -> bool:
    """Whether many lines start in the middle of a sentence."""
    lines = bands(side)
    return sum(line[0].text[:1].islower() for line in lines) > 0.3 * len(lines) and not _has_gaps(lines)


def _has_gaps(lines: list[Band]) -> bool:
    gaps = sum(below[0].y0 - above[0].y1 > 1.5 * above[0].size for above, below in pairwise(lines))
    return gaps > 0.3 * len(lines)


def _is_even(widths: list[float]) -> bool:
    return sum(width > 0.8 * max(widths) for width in widths) > 0.6 * len(widths)
