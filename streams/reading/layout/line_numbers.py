"""Removes the numbers that count the lines of a bill, a draft or a pleading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from streams.reading.layout.printed import Piece, bands

SLACK = 4.0
"""How far, in points, the numbers of one column may be out of line."""


def without_line_numbers(pages: Sequence[list[Piece]]) -> list[list[Piece]]:
    """A page with few lines, or with short ones, loses the numbers that stand where its neighbours have theirs."""
    found = [[*_counting_columns(pieces)] for pieces in pages]
    sure = [
        column[-1]
        for pieces, columns in zip(pages, found, strict=True)
        for column in columns
        if _count_lines(column, pieces)
    ]
    kept = []
    for pieces, columns in zip(pages, found, strict=True):
        doomed = {id(number) for column in columns if any(_in_line(column[-1], at) for at in sure) for number in column}
        kept.append([piece for piece in pieces if id(piece) not in doomed])
    return kept


def _in_line(one: Piece, other: Piece) -> bool:
    return abs(one.x1 - other.x1) < SLACK or abs(one.x0 - other.x0) < SLACK


def _counting_columns(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Numbers under one another that go up by one or by five, at the start or the end of their lines."""
    numbers = [piece for piece in pieces if len(piece.text) < 5 and piece.text.isdecimal()]
    if len(numbers) < 2:
        return
    ids, rows = {*map(id, numbers)}, bands(piece for piece in pieces if not piece.sideways)
    for side in (0, -1):
        columns: list[list[Piece]] = []
        for number in (row[side] for row in rows if id(row[side]) in ids):
            if column := next((each for each in columns if _in_line(each[-1], number)), None):
                column.append(number)
            else:
                columns.append([number])
        for column in columns:
            runs = defaultdict(list)
            for step in (1, 5):  # The page's own number may stand in line with them, and belongs to no run.
                for index, number in enumerate(column):
                    runs[step, int(number.text) - step * index].append(number)
            run = max(runs.values(), key=len)
            if len(run) > max(1, len(column) - 2):
                yield run


def _count_lines(column: list[Piece], pieces: list[Piece]) -> bool:
    """Whether the numbers count the lines of running text, and not its clauses or a table's rows."""
    step, ids = int(column[1].text) - int(column[0].text), {*map(id, column)}
    if len(column) < (5 if step == 1 else 3):
        return False
    pitches = sorted(below.middle - above.middle for above, below in pairwise(column))
    top, bottom = column[0].y0, column[-1].y1
    rows = bands(piece for piece in pieces if top < piece.middle < bottom and id(piece) not in ids)
    is_even = pitches[-1 - len(pitches) // 5] < min(1.2 * pitches[0], 2.8 * step * column[0].size)
    if not (is_even or len(rows) <= (step + 0.2) * len(column)):
        return False
    running_on = sum(
        below[0].text[:1].islower() and above[-1].x1 - above[0].x0 > 15 * above[0].size and len(below) < 3
        for above, below in pairwise(rows)
    )
    is_prose = sum(row[0].width > 12 * row[0].size for row in rows) > len(rows) / 3
    return is_prose and running_on > (0.2 if len(column) >= 12 else 0.4) * len(rows)
