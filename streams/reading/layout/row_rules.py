"""Tables with a rule under each row and none between the columns. Only the rules tell where a tall row ends."""

from bisect import bisect
from itertools import pairwise

from streams.reading.layout.printed import Band, Piece, bands, bounds, clusters

_GAP = 0.8
"""The least white between two columns, in ems."""
_MOST_LINES = 12
"""Rules with more lines between them part groups of rows, or are no table's."""


def row_ruled(
    ys: list[float], left: float, right: float, pieces: list[Piece]
) -> tuple[list[float], list[float]] | None:
    """The borders of the rows and of the columns, for rules of one length at the heights `ys`."""
    if len(ys) < 3:
        return None
    slots: list[list[Piece]] = [[] for _ in range(len(ys) + 1)]
    for piece in pieces:
        if left - piece.size < piece.x0 and piece.x1 < right + piece.size:
            slots[bisect(ys, piece.middle)].append(piece)
    above, *rows, _ = [bands(entry) for entry in slots]
    inside = [piece for entry in slots[1:-1] for piece in entry]
    if not (all(rows) and 1 < max(map(len, rows)) <= _MOST_LINES) or any(map(_is_a_group, rows)):
        return None
    walls = _walls(inside)
    if len(walls) < 2:
        return None
    first_row = _first_row(above, ys[0], walls)
    return ([bounds(first_row).y0 - 1, *ys] if first_row else ys), walls


def _walls(pieces: list[Piece]) -> list[float]:
    """In the white that runs down all the rows, just before each column."""
    columns = clusters(sorted(pieces, key=lambda piece: piece.x0), _GAP)
    return [(bounds(before).x1 + column[0].x0) / 2 for before, column in pairwise(columns)]


def _is_a_group(row: list[Band]) -> bool:
    """Whether it is several rows: more than one of its lines has as many cells as any, and a figure at its end."""
    widths = [len(clusters(band, _GAP)) for band in row]
    full = [band for band, width in zip(row, widths, strict=True) if width == max(widths) > 2]
    return len(full) > 2 or sum(band[-1].text[-1].isdigit() for band in full) > 1


def _first_row(above: list[Band], rule: float, walls: list[float]) -> list[Piece]:
    """A header, or the first row on a page, may have no rule over it."""
    row: list[Piece] = []
    for band in reversed(above):
        box = bounds(band)
        if rule - box.y1 > (0.7 if row else 1.5) * band[0].size:
            break
        if any(bisect(walls, piece.x0) != bisect(walls, piece.x1) for piece in band):
            break
        row, rule = [*band, *row], box.y0
    return row if len({bisect(walls, piece.x0) for piece in row}) > 1 else []
