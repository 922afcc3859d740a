"""Reads the text that a PDF page shows, and the rules that it draws."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pymupdf
from pymupdf import mupdf

from streams.reading.frames import into
from streams.reading.layout.printed import Frame, Piece, PrintedPage, Rect
from streams.reading.pdf import spelling
from streams.reading.pdf.characters import ASCENT, DESCENT, Characters, Raw
from streams.reading.pdf.edits import Edits
from streams.reading.pdf.repairs import GlyphLine
from streams.records import Page
from streams.text.spans import UNIT

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS
_THIN = 3.0
"""A drawn shape of at most this many points across is a rule."""
_MOST_RULES = 20_000

_WORDS = re.compile(r"\S++(?: \S++)*+")
_BOLD_FONT = re.compile("bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)


def blocks_of(drawing: pymupdf.DisplayList) -> list[Raw]:
    return [*pymupdf.TextPage(drawing.get_textpage(_FLAGS)).extractRAWDICT()["blocks"]]


def read(chars: Characters, edits: Edits, page: Page) -> PrintedPage:
    frame = chars.frame
    edges = (chars.boxes / [frame.width, frame.height, frame.width, frame.height] * UNIT).clip(0, UNIT).astype("<u2")
    pieces: list[Piece] = []
    follows_struck, wide = False, chars.wide_spaces().tolist()
    for line in chars.lines:
        start, count = line["start"], len(pieces)
        if not line["text"].isspace():
            end = start + len(line["text"])
            line["wide_spaces"] = [at - start for at in wide[bisect_left(wide, start) : bisect_left(wide, end)]]
            pieces += _pieces(line, chars, edits.of(line), edges[start:end], count)
        elif pieces:
            pieces[-1].spaced = True
        if edits.struck and (words := line["text"].strip()):
            first = start + line["text"].index(words)
            if len(pieces) > count:
                pieces[count].follows_struck = follows_struck or first in edits.struck
            follows_struck = first + len(words) - 1 in edits.struck or (follows_struck and words.isdecimal())
    rules = into(frame, np.array([rule for shape in chars.shapes for rule in _rules(shape)], float))
    return PrintedPage(page, frame, _with_added(pieces, edits.added), [*map(Rect._make, rules[:_MOST_RULES].tolist())])


def _with_added(pieces: list[Piece], added: Sequence[Piece]) -> list[Piece]:
    """Each added piece takes the place in the file of the text that is nearest to it."""
    for piece in added if pieces else ():
        piece.order = min(pieces, key=lambda other: abs(other.x0 - piece.x0) + 50 * abs(other.y0 - piece.y0)).order
    return [*pieces, *added]


def _rules(shape: Raw) -> list[tuple[float, float, float, float]]:
    x0, y0, x1, y1 = shape["bbox"]
    if (x1 - x0 > _THIN) != (y1 - y0 > _THIN):
        return [shape["bbox"]]
    if x1 - x0 > _THIN and shape["stroked"] and shape["isrect"]:
        return [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    return []


def _pieces(line: Raw, chars: Characters, edits: dict[int, str], edges: np.ndarray, order: int) -> Iterator[Piece]:
    """The line, cut wherever two or more spaces stand together."""
    spans, text, frame = line["spans"], line["text"], chars.frame
    sideways = (line["turn"] - chars.turn) % 2 == 1
    main = max(spans, key=lambda span: len(span["text"]))
    slanted = min(map(abs, line["dir"])) > 0.17
    size, low, high = _height(line, main, frame, sideways, slanted)
    bold = b"".join(bytes([_is_bold(span)]) * len(span["chars"]) for span in spans)
    edges = edges[:, 1::2] if sideways else edges[:, ::2]
    scale = (frame.height if sideways else frame.width) / UNIT
    changes = GlyphLine(text, line["chars"], size, line["turn"] % 2, line["wide_spaces"]).repairs()
    changes.update(spelling.symbols(line))
    changes.update(edits)
    if len(spans) > 1:
        changes.update([*spelling.shifted(line, chars, changes)])
    if changes:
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
        above, below = (ASCENT, DESCENT) if line["turn"] in (0, 3) else (DESCENT, ASCENT)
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
