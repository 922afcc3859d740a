"""Finds the characters that the file holds but the page does not show. The page's image is the judge."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pymupdf import mupdf

from streams.reading.frames import into
from streams.reading.pdf.characters import Characters, Raw, grid

FLAT = 12
"""Where the pixels differ by no more than this, of 255, no letter shows."""
DARK = 70
LEAST_PIXELS = 12
"""In an em. Smaller letters may blur into one grey."""
MOST_PATCHES = 300
"""Of more filled rectangles than this, only the last are taken to cover text."""

Pictures = Callable[[], list[tuple[float, float, float, float]]]
"""The places of the page's pictures, which are dear to find."""

_GLANCES = (np.array([0.1, 0.35, 0.6, 0.9]), np.array([0.7, 0.35, 0.9, 0.5])), grid(4)
"""A few pixels clear most characters, and only the rest get a close look."""
_CLOSE_LOOK = grid(16)
_PAINTED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
_RUN = re.compile(b"\x01+")


class Unseen(NamedTuple):
    hidden: np.ndarray
    """Invisible, in the colour of the ground, or covered."""
    blacked_out: np.ndarray
    is_bare_layer: bool = False
    """All the text is invisible on a blank page, as a scan's layer is when it is saved without the picture."""


def unseen(chars: Characters, pictures: Pictures) -> Unseen:
    """Gives indexes. The text layer of a scan is invisible too, but it stays: it says what the picture shows."""
    invisible = np.array([*map(_is_invisible, chars.spans)], bool)[chars.span_of] & chars.inked
    pale = np.array([span["color"] & 0xF0F0F0 == 0xF0F0F0 for span in chars.spans], bool)[chars.span_of]
    covered, typed_over = _under_patches(chars)
    blank, dark = _blank(chars, invisible | pale | covered)
    if not (blank.any() or invisible.any()):
        return Unseen(np.flatnonzero(typed_over), np.flatnonzero(blank))

    if np.array_equal(invisible, chars.inked) and np.array_equal(blank & ~dark, chars.inked):
        return Unseen(np.zeros(0, int), np.zeros(0, int), is_bare_layer=True)

    scanned = np.zeros_like(blank)
    for box in into(chars.frame, np.array(pictures(), float)):
        own = chars.within(*box)
        is_page = (box[2] - box[0]) * (box[3] - box[1]) > 0.7 * chars.frame.width * chars.frame.height
        is_layer = 2 * invisible[own].sum() > len(own) or (is_page and 10 * blank[own].sum() < len(own))
        scanned[own] |= is_layer & ~pale[own]
    blacked_out = blank & dark & (scanned | ~invisible)
    blacked_out |= covered & _has_neighbour(blacked_out, chars.inked)  # A patch seldom covers its first letter whole.
    hidden = blank & (covered | ~(scanned | invisible))
    hidden |= typed_over | (covered & _has_neighbour(hidden, chars.inked))
    hidden |= _stand_for_nothing(chars, invisible & ~scanned, blank)
    return Unseen(np.flatnonzero(hidden & ~blacked_out), np.flatnonzero(blacked_out))


def _stand_for_nothing(chars: Characters, invisible: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Invisible text stays where it has a line and ink of its own, as over letters that are drawn as outlines."""
    visible, found = chars.inked & ~invisible, np.zeros_like(invisible)
    for line in chars.lines if invisible.any() else ():
        whole = slice(line["start"], line["start"] + len(line["text"]))
        own = np.flatnonzero(invisible[whole]) + line["start"]
        if len(own):
            is_spacer = visible[whole].any()
            found[own] = is_spacer or (blank[own] | _overlap(chars, own, np.flatnonzero(visible))).mean() > 0.5
    return found


def _is_invisible(span: Raw) -> bool:
    return span["alpha"] == 0 or not span["char_flags"] & (_PAINTED | mupdf.FZ_STEXT_CLIPPED)


def _blank(chars: Characters, suspect: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The characters in whose place the image is of one colour, and those where that is dark."""
    x0, _, x1, _ = chars.boxes.T
    inset, reach = 0.15 * (x1 - x0), 0.3 * chars.sizes
    cores = np.stack([x0 + inset, chars.middles - reach, x1 - inset, chars.middles + reach], axis=1)
    blank, dark = chars.inked & (x1 > x0), np.zeros_like(suspect)
    for points in _GLANCES:
        blank[blank] = _is_flat(chars.sample(cores[blank], *points))
        blank &= suspect | _has_neighbour(blank, chars.inked)
    blank &= suspect | (chars.sizes * chars.zoom >= LEAST_PIXELS)
    if not blank.any():
        return blank, dark
    pixels = chars.sample(cores[blank], *_CLOSE_LOOK)
    dark[blank] = pixels[0].max(axis=1, initial=0) < DARK
    blank[blank] = _is_flat(pixels)

    # Many a sign stands outside the core of its box, and so may one letter of a font with false widths.
    inked = np.flatnonzero(chars.inked)
    for run in _RUN.finditer(blank[inked].tobytes()):
        own = inked[run.start() : run.end()]
        if (letters := sum(chars.text[index].isalnum() for index in own)) < 2:
            blank[own] = suspect[own] | (dark[own] & (letters == 1))  # A bullet is dark all through.
    return blank, dark


def _is_flat(pixels: np.ndarray) -> np.ndarray:
    return np.asarray((np.ptp(pixels, axis=0) <= FLAT).all(axis=1))


def _has_neighbour(flags: np.ndarray, inked: np.ndarray) -> np.ndarray:
    own, found = np.concatenate([[False], flags[inked], [False]]), np.zeros_like(flags)
    found[inked] = own[:-2] | own[2:]
    return found


def _under_patches(chars: Characters) -> tuple[np.ndarray, np.ndarray]:
    """The characters over which a filled rectangle was drawn, and those of them that were then typed over."""
    covered, typed_over = np.zeros_like(chars.inked), np.zeros_like(chars.inked)
    if not chars.shapes:
        return covered, typed_over
    large = np.flatnonzero((chars.shape_boxes[:, 2:] - chars.shape_boxes[:, :2] > 3).all(axis=1))
    patches = [at for at in large if _is_patch(chars.shapes[at])]
    for at in patches[-MOST_PATCHES:]:
        own, after = chars.within(*chars.shape_boxes[at]), chars.shapes[at]["after"]
        if len(under := own[own < after]):
            covered[under] = True
            typed_over[under] |= _overlap(chars, under, own[own >= after])
    return covered, typed_over


def _is_patch(shape: Raw) -> bool:
    return bool(shape["after"] and shape["isrect"] and not shape["stroked"] and shape["alpha"] == 255)


def _overlap(chars: Characters, these: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of these characters, whether one of the others, of about its size, is printed in its place."""
    x0, _, x1, _ = chars.boxes[others].T
    middles, sizes = chars.middles[others], chars.sizes[others]
    found = np.zeros(len(these), bool)
    for at, index in enumerate(these if len(others) else ()):
        (low, _, high, _), size = chars.boxes[index], chars.sizes[index]
        is_level = (abs(middles - chars.middles[index]) < 0.6 * size) & (sizes < 2 * size)
        found[at] = (is_level & (x0 < high - 0.1 * (high - low)) & (x1 > low + 0.1 * (high - low))).any()
    return found
