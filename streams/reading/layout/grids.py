"""Finds the tables whose cells are ruled."""

import re
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from streams.reading.layout.lines import join
from streams.reading.layout.printed import Cells, Frame, Piece, Rect, bands, table_row
from streams.reading.layout.row_rules import row_ruled

SNAP = 2.5
"""Rules this many points apart are one rule, or touch."""
MOST_RULES = 1000
"""More level or upright rules than this are a drawing."""
LONGEST_HEADING = 120
"""A first row with a longer cell than this is no header."""
LONGEST_REPEATED = 160
"""A longer cell that spans rows stands only in the first of them."""

_FIGURES = re.compile(r"[-\d.,%]+(?: [-\d.,%]+)*")


class _Rule(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start - SNAP <= place <= self.end + SNAP


def with_ruled_tables(pieces: list[Piece], rules: list[Rect], frame: Frame) -> list[Piece]:
    """The pieces, with those inside a table replaced by its rows."""
    upright = _merged(_Rule((r.x0 + r.x1) / 2, r.y0, r.y1) for r in rules if r.y1 - r.y0 > r.x1 - r.x0)
    if len(upright) >= MOST_RULES:
        return pieces
    level = _merged(_Rule((r.y0 + r.y1) / 2, r.x0, r.x1) for r in rules if r.y1 - r.y0 <= r.x1 - r.x0)
    if not upright:
        level, upright = _implied(level[:MOST_RULES], pieces)
    for grid in _grids(level[:MOST_RULES], upright):
        inside = [piece for piece in pieces if grid.holds(piece)]
        if rows := grid.rows(inside, frame):
            pieces = [*(piece for piece in pieces if not grid.holds(piece)), *rows]
    return pieces


def _merged(rules: Iterable[_Rule]) -> list[_Rule]:
    """Cell borders are often drawn one by one. Joins those that go on from each other."""
    tracks: list[list[_Rule]] = []
    for rule in sorted(rules):
        if not tracks or rule.at - tracks[-1][0].at > SNAP:
            tracks.append([])
        tracks[-1].append(rule)
    merged: list[_Rule] = []
    for track in tracks:
        at = track[0].at
        for _, start, end in sorted(track, key=lambda rule: rule.start):
            if merged and merged[-1].at == at and start <= merged[-1].end + SNAP:
                merged[-1] = _Rule(at, merged[-1].start, max(end, merged[-1].end))
            else:
                merged.append(_Rule(at, start, end))
    return [rule for rule in merged if rule.end - rule.start > 3 * SNAP]


def _implied(level: list[_Rule], pieces: list[Piece]) -> tuple[list[_Rule], list[_Rule]]:
    """The full grids of the tables that rule only their rows."""
    across, down = [], []
    for _, same in groupby(level, key=lambda rule: (round(rule.start / SNAP), round(rule.end / SNAP))):
        rules = [*same]
        if found := row_ruled([rule.at for rule in rules], rules[0].start, rules[0].end, pieces):
            ys, xs = found
            across += [rules[0]._replace(at=y) for y in ys]
            down += [_Rule(x, ys[0], ys[-1]) for x in xs]
    return across, down


def _grids(level: list[_Rule], upright: list[_Rule]) -> Iterator["_Grid"]:
    """Each set of rules that hang together."""
    groups: list[tuple[set[_Rule], set[_Rule]]] = []
    for rule in level:
        across, down = {rule}, {other for other in upright if rule.covers(other.at) and other.covers(rule.at)}
        for group in [group for group in groups if not down.isdisjoint(group[1])]:
            groups.remove(group)
            across, down = across | group[0], down | group[1]
        if down:
            groups.append((across, down))
    return (_Grid(across, down) for across, down in groups if len(across) > 1)


def _stops(rules: set[_Rule], crossing: set[_Rule]) -> list[float]:
    """The rules' places, and the table's ends where they have no rule."""
    stops = sorted({rule.at for rule in rules})
    low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [low] * (low < stops[0] - 2 * SNAP) + stops + [high] * (high > stops[-1] + 2 * SNAP)


class _Grid:
    def __init__(self, level: set[_Rule], upright: set[_Rule]) -> None:
        self._xs, self._ys = _stops(upright, level), _stops(level, upright)
        self._level = defaultdict(list)
        for rule in level:
            self._level[rule.at].append(rule)
        self._walls = [
            sorted(r.at for r in upright if r.start < (top + bottom) / 2 < r.end and self._xs[0] < r.at < self._xs[-1])
            for top, bottom in pairwise(self._ys)
        ]

    def holds(self, piece: Piece) -> bool:
        xs, ys = self._xs, self._ys
        return not piece.cells and ys[0] < piece.middle < ys[-1] and xs[0] < (piece.x0 + piece.x1) / 2 < xs[-1]

    def _is_open_above(self, row: int, x: float) -> bool:
        return row > 0 and not any(rule.start < x < rule.end for rule in self._level[self._ys[row]])

    def rows(self, pieces: list[Piece], frame: Frame) -> list[Piece]:
        """No rows if the rules are a frame, a chart or the lines between columns of text."""
        cells: dict[tuple[int, int], list[Piece]] = defaultdict(list)
        for whole in pieces:
            row = bisect(self._ys, whole.middle) - 1
            for piece in _cut_at(whole, self._walls[row], frame):
                x, top = (piece.x0 + piece.x1) / 2, row
                while self._is_open_above(top, x):  # A cell that spans rows belongs to the first of them.
                    top -= 1
                cells[top, bisect(self._walls[top], x)].append(piece)
        table = [
            [cells.get((row, column), []) for column in range(len(walls) + 1)] for row, walls in enumerate(self._walls)
        ]
        used = [index for index, row in enumerate(table) if any(row)]
        table = [table[index] for index in used]
        filled = [sum(map(bool, row)) for row in table]
        if sum(count > 1 for count in filled) < max(1, len(table) / 3) or sum(filled) < 0.25 * sum(map(len, table)):
            return []
        lines = [[[join(band, frame) for band in bands(cell)] for cell in row] for row in table]
        if _has_unruled_columns(lines):
            return []
        ruled = dict(zip(used, lines, strict=True))
        lines = [each for row in lines for each in _unruled_rows(row, len(lines))]
        if len(lines) <= 3 and any(cell and cell[-1].y1 - cell[0].y0 > frame.height / 2 for r in lines for cell in r):
            return []
        header = next(index for index, row in enumerate(lines) if sum(map(bool, row)) > 1)
        while header + 1 < len(lines) and _is_subheader(lines[header + 1], lines[header]):
            lines[header : header + 2] = [_stacked(lines[header], lines[header + 1])]
        if any(sum(len(line.text) for line in cell) > LONGEST_HEADING for cell in lines[header]):
            header = -1
        rows = _in_order([table_row(row, index == header) for index, row in enumerate(lines)])
        body = {*map(id, lines[header + 1 :])}
        self._repeat_spanning_cells({index: row for index, row in ruled.items() if id(row) in body})
        return rows

    def _repeat_spanning_cells(self, rows: dict[int, Cells]) -> None:
        """A cell that spans rows holds for each of them, so that a row can be read alone."""
        for index, row in rows.items():
            for column, sides in enumerate(pairwise([self._xs[0], *self._walls[index], self._xs[-1]])):
                x, top = sum(sides) / 2, index
                while self._is_open_above(top, x):
                    top -= 1
                if top in rows and not row[column]:
                    cell = rows[top][bisect(self._walls[top], x)]
                    row[column] = cell if sum(len(line.text) for line in cell) <= LONGEST_REPEATED else []


def _has_unruled_columns(table: list[Cells]) -> bool:
    """Whether the rules only group the columns. The white between them then tells more."""
    lines = [line for row in table for cell in row for line in cell]
    return sum(line.hang is not None and _FIGURES.fullmatch(line.text) is not None for line in lines) > len(lines) / 5


def _is_subheader(row: Cells, header: Cells) -> bool:
    """Whether the row only divides some of the header's cells, while the others reach down through it."""
    return len(row) > len(header) and not row[0] and bool(header[0])


def _stacked(header: Cells, row: Cells) -> Cells:
    """One header for the row's columns. A heading over several goes with the first of them."""
    merged: Cells = []
    above = iter(header)
    spare = len(row) - len(header)
    for before, cell in zip([[], *row], row, strict=False):
        if cell and before and spare:
            spare -= 1
            merged.append(cell)
        else:
            merged.append([*next(above, []), *cell])
    merged[-1] += [line for cell in above for line in cell]
    return merged


def _in_order(rows: list[Piece]) -> list[Piece]:
    """Keeps a row with a tall cell from sorting after the rows beside that cell."""
    for row, below in pairwise(rows):
        row.y1 = min(row.y1, below.y1 - 1)
        row.y0 = min(row.y0, below.y0 - 1, row.y1)
    return rows


def _cut_at(piece: Piece, walls: list[float], frame: Frame) -> Iterator[Piece]:
    """Texts of neighbouring cells may stand so close that they were read as one piece."""
    if piece.sideways or bisect(walls, piece.x0 + SNAP) >= bisect_left(walls, piece.x1 - SNAP):
        yield piece
        return
    centres = piece.centres(frame)
    for _, run in groupby(range(len(centres)), key=lambda index: bisect(walls, centres[index])):
        if inked := [index for index in run if piece.text[index] != " "]:
            yield piece.cut(inked[0], inked[-1] + 1, frame)


def _unruled_rows(row: Cells, ruled_rows: int) -> list[Cells]:
    """Some tables rule only their header, or groups of rows. Then each line of figures or short entries is a row."""
    count = max(map(len, row))
    full = [cell for cell in row if len(cell) == count]
    figures = sum(all(_FIGURES.fullmatch(line.text) for line in cell) for cell in full)
    is_short = any(max(line.width / line.size for line in cell) < 10 for cell in full)
    are_rows = figures > max(1, len(row) / 2) or (
        ruled_rows <= 3 and count > 2 and len(full) > len(row) / 2 and is_short
    )
    if count < 2 or len(full) < 2 or not are_rows:
        return [row]
    tops = [line.y0 - 1 for line in full[0][1:]]
    return [[[line for line in cell if bisect(tops, line.middle) == index] for cell in row] for index in range(count)]
