"""What a short level stroke does to the text at it: it strikes words out, or it is the bar of a fraction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from streams.reading import notation
from streams.reading.layout.printed import Piece
from streams.reading.pdf.characters import Characters

THICKEST = 3.0
"""In points."""
MOST_STROKES = 2000
"""More are a drawing."""


class Stroke(NamedTuple):
    x0: float
    x1: float
    y: float
    thickness: float


def level_strokes(chars: Characters) -> list[Stroke]:
    """Those that go on from each other are one, because a table's rule is often drawn cell by cell."""
    if not chars.shapes:
        return []
    x0, y0, x1, y1 = chars.shape_boxes.T
    thin = np.flatnonzero((y1 - y0 <= THICKEST) & (x1 - x0 > 1.5 * (y1 - y0)) & (x1 - x0 > 1.5))
    shown = [at for at in thin if chars.shapes[at]["alpha"] and chars.shapes[at]["color"] & 0xFFFFFF != 0xFFFFFF]
    found: list[Stroke] = []
    for y, low, high, thickness in sorted(np.stack([((y0 + y1) / 2).round(1), x0, x1, y1 - y0], 1)[shown].tolist()):
        if found and found[-1].y == y and low < found[-1].x1 + 1:
            found[-1] = found[-1]._replace(x1=max(high, found[-1].x1))
        else:
            found.append(Stroke(low, high, y, thickness))
    return found


def struck(chars: Characters, strokes: list[Stroke]) -> Iterator[np.ndarray]:
    """A strike runs through the middle of its words and ends with them. An underline is lower, and a rule longer."""
    reach = 0.2 * chars.sizes
    for stroke in strokes:
        near = np.flatnonzero(abs(chars.middles - stroke.y) < reach)
        own = near[(stroke.x0 < chars.centres[near]) & (chars.centres[near] < stroke.x1) & chars.is_level[near]]
        inked = own[chars.inked[own]]
        if not len(inked):
            continue
        size = chars.sizes[inked].max()
        overhang = max(chars.boxes[own, 0].min() - stroke.x0, stroke.x1 - chars.boxes[own, 2].max())
        filled = (chars.boxes[own, 2] - chars.boxes[own, 0]).sum() / (stroke.x1 - stroke.x0)
        is_words = any(chars.text[index].isalnum() for index in inked) or overhang < 0.2 * size
        if len(inked) < 3 and len(own) == (abs(chars.centres[near] - chars.centres[inked[0]]) < 4 * size).sum():
            continue  # A label on a line of a drawing.
        if is_words and stroke.thickness < 0.25 * size and (filled > 0.8 or (overhang < 0.7 * size and filled > 0.4)):
            yield own


def fractions(chars: Characters, strokes: list[Stroke]) -> Iterator[tuple[np.ndarray, Piece]]:
    """Each stacked fraction's characters, and the fraction on one line.

    Its bar is level with the middle of the text beside it, as an underline or the rule over a sum is not.
    """
    usual = float(np.median(chars.sizes[::8])) if strokes else 0.0
    for x0, x1, y, _ in strokes:
        if x1 - x0 > 30 * usual:
            continue
        beside = chars.within(x0 - 1.5 * usual, y - 0.22 * usual, x1 + 1.5 * usual, y + 0.22 * usual)
        if not len(beside) or ((x0 < chars.centres[beside]) & (chars.centres[beside] < x1)).any():
            continue
        terms = chars.within(x0, y - 1.15 * usual, x1, y), chars.within(x0, y, x1, y + 1.15 * usual)
        above, below = (_term(chars, term, x0, x1) for term in terms)
        if above and below:
            both = np.concatenate(terms)
            if x1 - x0 < chars.boxes[both, 2].max() - chars.boxes[both, 0].min() + 0.8 * usual:
                yield both, chars.piece(notation.fraction(above, below), x0, x1, beside[chars.sizes[beside].argmax()])


def _term(chars: Characters, own: np.ndarray, x0: float, x1: float) -> str:
    """The characters' text, if they stand on one baseline, centred on the bar, and their line does not go on."""
    if not len(own) or not chars.is_level[own].all():
        return ""
    size, middle = chars.sizes[own].max(), chars.middles[own[0]]
    line = chars.within(x0 - 0.4 * size, middle - 0.1 * size, x1 + 0.4 * size, middle + 0.1 * size)
    is_centred = abs(chars.boxes[own, 0].min() + chars.boxes[own, 2].max() - x0 - x1) < 0.6 * size
    text = chars.text[own[0] : own[-1] + 1]
    return text if is_centred and np.array_equal(line, own) and len("".join(text.split())) == len(own) else ""
