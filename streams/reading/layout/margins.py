"""The side notes of an act."""

from streams.reading.layout.lines import join
from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Band, Frame, bands
from streams.reading.layout.wording import OPENER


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
