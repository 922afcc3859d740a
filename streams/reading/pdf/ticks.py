"""Tick boxes: the fields of a form, and the squares that are drawn beside a choice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from streams.reading.frames import into
from streams.reading.layout.printed import Piece, Rect
from streams.reading.notation import TICKED, UNTICKED
from streams.reading.pdf.characters import Characters, grid
from streams.reading.symbol_fonts import is_symbol_font

MOST_SQUARES = 300
"""More are a chart's markers."""

_MARKS = "xX×✓✔✗✘✕√☐☑☒□"
_INSIDE = grid(12)


class TickField(NamedTuple):
    place: Rect
    """On the image, in points."""
    is_ticked: bool


def tick_boxes(chars: Characters, fields: Sequence[TickField]) -> Iterator[tuple[np.ndarray, Piece]]:
    """The characters that draw each box or its tick, and the sign that stands for both."""
    places = _places(chars, fields)
    for box, field in zip(places, fields, strict=True):
        if (label := _label(chars, box, chars.frame.width)) is not None:
            marks = np.array([index for index in chars.within(*box) if _is_mark(chars, index)], int)
            yield marks, _sign(chars, box, field.is_ticked, label)
    taken = [*places]
    for box in _squares(chars):
        side, inside = box[2] - box[0], chars.within(*box)
        label = _label(chars, box, 2 * side)
        if label is None or not 0.5 < side / chars.sizes[label] < 1.7 or not all(_is_mark(chars, at) for at in inside):
            continue
        if any((abs(other - box) < side / 2).all() for other in taken):
            continue
        pixels = chars.sample((box + np.array([1, 1, -1, -1]) * 0.28 * side)[None], *_INSIDE).min(axis=2)
        if pixels.max() > 180:  # A square that is filled in is a key to a chart.
            taken.append(box)
            yield inside, _sign(chars, box, bool(len(inside) or np.ptp(pixels) > 80), label)


def has_lone_field(chars: Characters, fields: Sequence[TickField]) -> bool:
    """Such a field has no line of text to stand in."""
    return any(_label(chars, box, chars.frame.width) is None for box in _places(chars, fields))


def _places(chars: Characters, fields: Sequence[TickField]) -> np.ndarray:
    return into(chars.frame, np.array([field.place for field in fields], float))


def _squares(chars: Characters) -> list[np.ndarray]:
    width, height = (chars.shape_boxes[:, 2:] - chars.shape_boxes[:, :2]).T
    square = np.flatnonzero((width > 5.5) & (width < 20) & (abs(width - height) < 0.12 * width))
    found = [chars.shape_boxes[at] for at in square if chars.shapes[at]["stroked"] and chars.shapes[at]["isrect"]]
    if len(found) > MOST_SQUARES:
        return []
    # Squares that touch are a grid, or a row of boxes to write a letter in each.
    return [box for box in found if not any(0.5 < abs(box - other).max() / (box[2] - box[0]) < 1.1 for other in found)]


def _is_mark(chars: Characters, index: int) -> bool:
    return chars.text[index] in _MARKS or is_symbol_font(chars.spans[chars.span_of[index]]["font"])


def _label(chars: Characters, box: np.ndarray, reach: float) -> int | None:
    """The nearest letter or digit that is level with the box."""
    x0, y0, x1, y1 = box
    level = chars.within(x0 - reach, y0, x1 + reach, y1)
    beside = [index for index in level if chars.text[index].isalnum() and not x0 < chars.centres[index] < x1]
    return min(beside, key=lambda index: abs(2 * chars.centres[index] - x0 - x1), default=None)


def _sign(chars: Characters, box: np.ndarray, is_ticked: bool, label: int) -> Piece:
    return chars.piece(TICKED if is_ticked else UNTICKED, float(box[0]), float(box[2]), label)
