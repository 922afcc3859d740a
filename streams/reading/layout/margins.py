"""What stands beside the text: the side notes of an act, and the line numbers of a bill or a draft."""

from itertools import pairwise

from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Band, Frame, Piece, bands, join
from streams.reading.layout.wording import OPENER


def without_line_numbers(rows: list[Band]) -> list[Band]:
    for side in (0, -1):
        numbered = [(index, row[side]) for index, row in enumerate(rows) if _is_number(row[side])]
        if _count_lines(numbered, rows):
            doomed = {id(number) for _, number in numbered}
            rows = [kept for row in rows if (kept := [piece for piece in row if id(piece) not in doomed])]
    return rows


def _is_number(piece: Piece) -> bool:
    return len(piece.text) < 5 and piece.text.isdecimal()


def _count_lines(numbered: list[tuple[int, Piece]], rows: list[Band]) -> bool:
    """Whether the numbers count the lines of running text, and not its clauses or a table's rows."""
    steps = {int(b.text) - int(a.text) for (_, a), (_, b) in pairwise(numbered)}
    if steps not in ({1}, {5}) or len(numbered) < (12 if steps == {1} else 4):
        return False
    if any(later - earlier not in (*steps, max(steps) + 1) for (earlier, _), (later, _) in pairwise(numbered)):
        return False
    rest = [[piece for piece in rows[index] if piece is not number] for index, number in numbered]
    mid_sentence = sum(bool(row) and row[0].text[:1].islower() and row[0].width > 15 * row[0].size for row in rest)
    return mid_sentence > 0.3 * len(rest)


def side_notes(rows: list[Band], size: float, frame: Frame) -> tuple[list[Band], list[Paragraph]]:
    """The rows without the small print beside them, and that print."""
    pieces = [piece for row in rows for piece in row]
    small = [piece for piece in pieces if piece.size < 0.9 * size and not piece.cells]
    body = [piece for piece in pieces if piece.size >= 0.9 * size or piece.cells]
    if not small or sum(piece.width > 0.4 * frame.width for piece in body) < 4:
        return rows, []
    left, right = min(piece.x0 for piece in body) - size / 2, max(piece.x1 for piece in body) + size / 2
    notes: list[Paragraph] = []
    for side in ([p for p in small if p.x1 < left], [p for p in small if p.x0 > right]):
        if all(piece.text.isdecimal() or OPENER.fullmatch(piece.text) for piece in side):
            continue  # Paragraphs' own numbers.
        if max(piece.x1 for piece in side) - min(piece.x0 for piece in side) > 0.2 * frame.width:
            continue
        taken = {*map(id, side)}
        pieces = [piece for piece in pieces if id(piece) not in taken]
        lines = [join(band, frame) for band in bands(side)]
        for above, line in zip([None, *lines], lines, strict=False):
            if above is None or line.y0 - above.y1 > 0.6 * line.size:
                notes.append([])
            notes[-1].append(line)
    return (bands(pieces) if notes else rows), notes


def with_side_notes(body: list[Paragraph], notes: list[Paragraph]) -> list[Paragraph]:
    """Each note stands before the paragraph that it is printed beside."""
    placed = [*body]
    for note in notes:
        beside = next((each for each in body if each[-1].y1 > note[0].middle), body[-1])
        placed.insert(next(index for index, each in enumerate(placed) if each is beside), note)
    return placed
