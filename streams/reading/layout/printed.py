"""A page as it was printed: pieces of lines and drawn rules, before anything is known of their order."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from streams.records import Box, Page
from streams.text.spans import UNIT

Place = TypeVar("Place", float, np.ndarray)


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class Frame(Struct, frozen=True):
    """The page, turned and mirrored so that its text runs from left to right. Layout works in its points."""

    width: float = 1.0
    height: float = 1.0
    swapped: bool = False
    """The frame's x axis is the image's y axis."""
    flip_x: bool = False
    flip_y: bool = False
    mirrored: bool = False
    """The page's script runs from right to left."""
    skew: float = 0.0
    """The slope of a crooked scan's lines. Rectangles are levelled; characters' edges are not."""

    def levelled(self, x: Place, y: Place) -> tuple[Place, Place]:
        return x + self.skew * (y - self.height / 2), y - self.skew * (x - self.width / 2)

    def box(self, page_num: int, x0: float, y0: float, x1: float, y1: float) -> Box:
        if self.skew:
            back, stretch = replace(self, skew=-self.skew), 1 + self.skew**2
            xs, ys = zip(*(back.levelled(x, y) for x in (x0, x1) for y in (y0, y1)), strict=True)
            x0, x1 = ((x - self.width / 2) / stretch + self.width / 2 for x in (min(xs), max(xs)))
            y0, y1 = ((y - self.height / 2) / stretch + self.height / 2 for y in (min(ys), max(ys)))
        x0, x1 = _fractions(x0, x1, self.width, self.flip_x)
        y0, y1 = _fractions(y0, y1, self.height, self.flip_y)
        return Box(page_num, y0, x0, y1, x1) if self.swapped else Box(page_num, x0, y0, x1, y1)


def _fractions(low: float, high: float, length: float, flip: bool) -> tuple[float, float]:
    low, high = max(0.0, min(low / length, 1.0)), max(0.0, min(high / length, 1.0))
    return (round(1 - high, 4), round(1 - low, 4)) if flip else (round(low, 4), round(high, 4))


class Piece(Struct):
    """Characters that stand together on one line."""

    text: str
    edges: bytes
    """As in Line, but along the frame's axis."""
    bold: bytes
    """One byte a character: 1 if it is bold."""
    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    order: int = 0
    """Its place in the file, which often is the reading order."""
    spaced: bool = False
    """A space is printed after it."""
    sideways: bool = False
    slanted: bool = False
    faint: bool = False
    hang: float | None = None
    """In a joined line: where the text starts again after its first gap."""
    cells: "list[list[Piece]]" = []
    """If it has cells, it stands for a row of a table and has no text of its own."""
    is_header: bool = False
    follows_struck: bool = False
    """The words before it were struck out, so the white that they leave ends no paragraph."""
    page_num: int | None = None
    """The page that it is printed on, if it has joined the text of the page before."""

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def middle(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def is_bold(self) -> bool:
        return self.bold.count(1) > 0.9 * (len(self.text) - self.text.count(" "))

    def centres(self, frame: Frame) -> list[float]:
        """Each character's place along the line."""
        edges, scale = struct.unpack(f"<{2 * len(self.text)}H", self.edges), frame.width / UNIT / 2
        return [(low + high) * scale for low, high in zip(edges[::2], edges[1::2], strict=True)]

    def cut(self, start: int, end: int, frame: Frame) -> "Piece":
        edges = self.edges[4 * start : 4 * end]
        places, scale = struct.unpack(f"<{len(edges) // 2}H", edges), frame.width / UNIT
        text, bold = self.text[start:end], self.bold[start:end]
        return replace(self, text=text, edges=edges, bold=bold, x0=min(places) * scale, x1=max(places) * scale)


class PrintedPage(Struct):
    """A page as it was read, before it is compared with its neighbours."""

    page: Page
    """All but the text, lines and marks."""
    frame: Frame = Frame()
    pieces: list[Piece] = []
    rules: list[Rect] = []
    """Level and upright lines that are drawn on the page."""


Band = list[Piece]
"""The pieces at one height, from left to right."""


Cells = list[list[Piece]]
"""A row of a table: each cell's lines."""


def bands(pieces: Iterable[Piece]) -> list[Band]:
    """From top to bottom. A row of a table is a band of its own."""
    found: list[Band] = []
    lead = None
    for piece in sorted(pieces, key=attrgetter("middle")):
        if lead and not (piece.cells or lead.cells) and _level(lead, piece) and not _is_under(piece, found[-1]):
            found[-1].append(piece)
            lead = piece if piece.width > lead.width else lead
        else:
            found.append([lead := piece])
    for band in found:
        band.sort(key=attrgetter("x0"))
    return found


def _level(one: Piece, other: Piece) -> bool:
    shared = min(one.y1, other.y1) - max(one.y0, other.y0)
    return shared > 0.5 * min(one.y1 - one.y0, other.y1 - other.y0) and (
        abs(one.middle - other.middle) < 0.9 * min(one.size, other.size)
    )


def _is_under(piece: Piece, band: Band) -> bool:
    """A line that stands half way between two others is level with both, which are not level with each other."""
    higher = piece.middle - 0.7 * piece.size
    return band[0].middle < higher and any(
        other.middle < higher and min(other.x1, piece.x1) - max(other.x0, piece.x0) > piece.size / 2 for other in band
    )


def bounds(pieces: Sequence[Piece]) -> Rect:
    first = pieces[0]
    x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
    for piece in pieces[1:]:
        x0, y0, x1, y1 = min(x0, piece.x0), min(y0, piece.y0), max(x1, piece.x1), max(y1, piece.y1)
    return Rect(x0, y0, x1, y1)


def usual_size(pieces: Iterable[Piece]) -> float:
    """The font size of most characters."""
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[round(piece.size * 2) / 2] += len(piece.text)
    return max(sizes, key=sizes.__getitem__, default=0.0) or 10.0


def clusters(band: Band, gap: float) -> list[Band]:
    """The band, cut wherever there is more than `gap` ems of white."""
    found, reach = [[band[0]]], band[0].x1
    for piece in band[1:]:
        if piece.x0 - reach > gap * piece.size:
            found.append([])
        found[-1].append(piece)
        reach = max(reach, piece.x1)
    return found


def table_row(cells: Cells, is_header: bool) -> Piece:
    """At least one cell has a line."""
    lines = [line for cell in cells for line in cell]
    return Piece("", b"", b"", *bounds(lines), lines[0].size, lines[0].order, cells=cells, is_header=is_header)
