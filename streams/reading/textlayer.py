"""Reads the text and the rules that a PDF page draws."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from streams.reading.frames import Turn, frame_of, into
from streams.reading.layout.printed import Frame, Piece, PrintedPage, Rect
from streams.reading.repairs import GlyphLine
from streams.records import Page
from streams.text.scripts import is_right_to_left
from streams.text.spans import UNIT

Raw = dict[str, Any]
"""A block, line, span or character of PyMuPDF's "rawdict". `read` adds to each line its chars, text and turn."""

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS
_TEXT, _VECTOR = 0, 3
_THIN = 3.0
"""A drawn shape of at most this many points across is a rule."""
_MOST_RULES = 20_000
_ASCENT, _DESCENT = 0.88, 0.24
"""A line's reach from its baseline, in ems. Fonts' own figures are often far too large."""

_WORDS = re.compile(r"\S+(?: \S+)*")
_BOLD_FONT = re.compile("bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_CHAR, _BBOX = itemgetter("c"), itemgetter("bbox")


def read(drawing: pymupdf.DisplayList, page: Page) -> PrintedPage:
    blocks = pymupdf.TextPage(drawing.get_textpage(_FLAGS)).extractRAWDICT()["blocks"]
    lines = [line for block in blocks if block["type"] == _TEXT for line in block["lines"] if line["spans"]]
    turns: Counter[Turn] = Counter()
    for line in lines:
        line["chars"] = [*chain.from_iterable(span["chars"] for span in line["spans"])]
        line["text"] = "".join(map(_CHAR, line["chars"]))
        line["turn"] = _turn(line)
        turns[line["turn"]] += len(line["text"].strip())
    turn = max(turns, key=turns.__getitem__, default=0)
    mirrored = is_right_to_left("".join(line["text"] for line in lines))
    frame = frame_of(drawing.rect.width, drawing.rect.height, turn, mirrored)

    corners = chain.from_iterable(map(_BBOX, chain.from_iterable(line["chars"] for line in lines)))
    boxes = into(frame, np.fromiter(corners, float))
    edges = (boxes / [frame.width, frame.height, frame.width, frame.height] * UNIT).clip(0, UNIT).astype("<u2")
    pieces: list[Piece] = []
    start = 0
    for line in lines:
        own = slice(start, start := start + len(line["chars"]))
        if not line["text"].isspace():
            pieces += _pieces(line, edges[own], frame, (line["turn"] - turn) % 2 == 1, len(pieces))
        elif pieces:
            pieces[-1].spaced = True
    rules = into(
        frame, np.array([rule for block in blocks if block["type"] == _VECTOR for rule in _rules(block)], float)
    )
    return PrintedPage(page, frame, pieces, [Rect(*rule) for rule in rules[:_MOST_RULES].tolist()])


def _rules(shape: Raw) -> list[tuple[float, float, float, float]]:
    x0, y0, x1, y1 = shape["bbox"]
    if (x1 - x0 > _THIN) != (y1 - y0 > _THIN):
        return [shape["bbox"]]
    if x1 - x0 > _THIN and shape["stroked"] and shape["isrect"]:
        return [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    return []


def _turn(line: Raw) -> Turn:
    across, down = line["dir"]
    return (0 if across > 0 else 2) if abs(across) >= abs(down) else (1 if down > 0 else 3)


def _pieces(line: Raw, edges: np.ndarray, frame: Frame, sideways: bool, order: int) -> Iterator[Piece]:
    """The line, cut wherever two or more spaces stand together."""
    spans, text = line["spans"], line["text"]
    main = max(spans, key=lambda span: len(span["chars"]))
    slanted = min(map(abs, line["dir"])) > 0.17
    size, low, high = _height(line, main, frame, sideways, slanted)
    bold = b"".join(bytes([_is_bold(span)]) * len(span["chars"]) for span in spans)
    edges = edges[:, 1::2] if sideways else edges[:, ::2]
    scale = (frame.height if sideways else frame.width) / UNIT
    if changes := GlyphLine(text, line["chars"], size, line["turn"] % 2).repairs():
        kept = [index for index, char in enumerate(text) for _ in changes.get(index, char)]
        text = "".join(changes.get(index, char) for index, char in enumerate(text))
        edges, bold = edges[kept], bytes(bold[index] for index in kept)
    for words in _WORDS.finditer(text):
        own = edges[words.start() : words.end()]
        first, last = int(own.min()) * scale, int(own.max()) * scale
        rect = (low, first, high, last) if sideways else (first, low, last, high)
        looks = (words.end() < len(text), sideways, slanted, _is_faint(main))
        yield Piece(words[0], own.tobytes(), bold[words.start() : words.end()], *rect, size, order, *looks)


def _height(line: Raw, main: Raw, frame: Frame, sideways: bool, slanted: bool) -> tuple[float, float, float]:
    """The font size, and the line's two edges across its direction."""
    axis = int(sideways == frame.swapped)
    low, high, size = main["bbox"][axis], main["bbox"][axis + 2], main["size"]
    if slanted or min(map(abs, line["dir"])) > 0.005:
        low, high = line["bbox"][axis], line["bbox"][axis + 2]
    elif not 0.5 * size < high - low < 4 * size:  # A Type 3 font may declare any size.
        size = high - low
    elif not line["wmode"]:
        base = main["origin"][axis]
        above, below = (_ASCENT, _DESCENT) if line["turn"] in (0, 3) else (_DESCENT, _ASCENT)
        low, high = base - above * size, base + below * size
    length, flip = (frame.width, frame.flip_x) if sideways else (frame.height, frame.flip_y)
    return max(size, 0.5), *((length - high, length - low) if flip else (low, high))


def _is_bold(span: Raw) -> bool:
    drawn, outlined = span["char_flags"], mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
    is_thickened = drawn & mupdf.FZ_STEXT_BOLD or drawn & outlined == outlined
    return bool(span["flags"] & pymupdf.TEXT_FONT_BOLD or is_thickened or _is_bold_font(span["font"]))


@lru_cache(maxsize=256)
def _is_bold_font(name: str) -> bool:
    return _BOLD_FONT.search(name) is not None


def _is_faint(span: Raw) -> bool:
    """See-through or pale, but neither invisible, as an OCR layer is, nor white, as on a dark ground."""
    darkest = min((span["color"] & 0xFFFFFF).to_bytes(3))
    return 0 < span["alpha"] < 160 or 0x98 < darkest < 0xFA
