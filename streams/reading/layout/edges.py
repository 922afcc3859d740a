"""Measures the lines near a page's top and bottom, for `furniture` to judge."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from msgspec import Struct

from streams.reading.layout.lines import join
from streams.reading.layout.printed import Band, Frame, Rect, clusters
from streams.reading.layout.wording import CAPTION
from streams.text.lazy import lazy

ZONE = 0.16
"""Furniture stands within this share of the page's height from its top or bottom."""
DEEP = 0.3
"""Or within this share, on pages that were set for smaller paper. There it has to repeat."""
OUTER = 0.07
"""Body text seldom comes this close to the edge."""
MOST_LINES = 4
MOST_RULED_LINES = 7
"""A header of small print may have this many, if a rule stands under it."""
FULL_PAGE = 15
"""A page with more lines than this is neither a slide nor a form."""

_NUMBER = r"\d{1,5}|[ivxlc]{1,7}|[IVX]{1,5}|[Ⅰ-Ⅻⅰ-ⅻ]"
_BARE = re.compile(rf"({_NUMBER}|[A-Z]{{1,2}}-\d{{1,3}})")
_WORDED = (
    rf"(?i:page|seite|página|p\.) ?({_NUMBER})(?: ?(?:of|von|sur|de|/) ?\d+)?\b"
    r"|(?:共 ?\d+ ?[页頁][ ,，/]*)?第 ?([\d一二三四五六七八九十百]+) ?[页頁](?:[ ,，/(（]*共 ?\d+ ?[页頁][)）]?)?"
)
_DRESSED = lazy(rf"{_WORDED}|[-–—－―~·•\[]+ ?({_NUMBER}) ?[-–—－―~·•\]]+")
_OUT_OF = re.compile(r"(\d{1,4}) ?(?:/|of) ?(\d{1,4})")
_AT_AN_END = re.compile(rf"(?:^|(?<![a-z]) |[|]| (?=[^a-z]))(?:{_WORDED})$")


class Sheet(Struct):
    """A page's bands, which lose their furniture here."""

    page_num: int
    frame: Frame
    bands: list[Band]
    rules: list[Rect]
    label: str | None = None


class _Number(NamedTuple):
    label: str
    is_bare: bool
    is_alone: bool


class Edge(Struct, eq=False):
    """A band near the top or bottom of a page."""

    sheet: Sheet
    band: Band
    text: str
    at_top: bool
    depth: float
    """From the page's edge to the band's middle, in points."""
    size: float
    gap: float
    """The white towards the body, beyond the page's usual spacing, in ems."""
    number: _Number | None
    parts: list[str]
    """Its words at the left, the middle and the right."""
    rule: float | None
    """The depth of a lone rule across the page, between it and the body."""
    is_unlike_the_next: bool
    """It is the outermost line of a full page, and smaller than the next or far from full."""

    @property
    def is_apart(self) -> bool:
        return self.gap > 0.5 or self.is_unlike_the_next

    @property
    def is_deep(self) -> bool:
        return self.depth > ZONE * self.sheet.frame.height

    @property
    def is_outer(self) -> bool:
        return self.depth < OUTER * max(self.sheet.frame.height, self.sheet.frame.width)

    def is_level_with(self, other: "Edge") -> bool:
        return other.at_top == self.at_top and abs(other.depth - self.depth) < 1.2 * self.size


def edges_of(sheet: Sheet, at_top: bool) -> Iterator[Edge]:
    """From the edge inwards."""
    rows = sheet.bands if at_top else sheet.bands[::-1]
    gaps = [max(b[0].y0 - a[0].y1, a[0].y0 - b[0].y1) for a, b in pairwise(rows)]
    usual = median(sorted(gaps)[: len(gaps) // 2 + 1]) if len(gaps) > 3 else None
    height = sheet.frame.height
    depths = [band[0].middle if at_top else height - band[0].middle for band in rows[: MOST_RULED_LINES + 1]]
    rules = _lone_rules(sheet, at_top)
    ruled = max((sum(depth < at for depth in depths) for at in rules if at < ZONE * height), default=0)
    count = ruled if MOST_LINES < ruled <= MOST_RULED_LINES else MOST_LINES
    for index, (band, depth) in enumerate(zip(rows[:count], depths, strict=False)):
        if depth > DEEP * height or band[0].cells:
            return
        line = join(band, sheet.frame)
        gap = (gaps[index] - (0.6 * line.size if usual is None else usual)) / line.size if index < len(gaps) else 99
        if index < len(gaps) and _heads_a_table(band, rows[index + 1], gap):
            return
        parts = [join(cluster, sheet.frame).text for cluster in clusters(band, 2.5)]
        rule = next((at for at in rules if index < len(gaps) and depth < at < depths[index + 1]), None)
        is_unlike = index == 0 and len(rows) > FULL_PAGE and _is_unlike(band, rows[1:])
        number = _number([line.text, *parts])
        yield Edge(sheet, band, line.text, at_top, depth, line.size, gap, number, parts, rule, is_unlike)


def _is_unlike(band: Band, inwards: list[Band]) -> bool:
    if band[0].size < 0.93 * inwards[0][0].size:
        return True
    widths = [sum(piece.width for piece in each) for each in (band, *inwards[:6])]
    may_head_a_table = len(clusters(band, 1)) == len(clusters(inwards[0], 1)) > 1
    return widths[0] < 0.7 * max(widths) and not (may_head_a_table or CAPTION.match(band[0].text))


def _lone_rules(sheet: Sheet, at_top: bool) -> list[float]:
    """The depths of the wide rules that have no other near them, as a table's have."""
    frame = sheet.frame
    lengths: dict[int, float] = defaultdict(float)  # One rule may be drawn in parts.
    for rule in {*sheet.rules}:
        lengths[round(rule.y0 if at_top else frame.height - rule.y0)] += rule.x1 - rule.x0
    wide = [at for at, length in lengths.items() if length > frame.width / 2]
    return [at for at in wide if not any(5 < abs(at - other) < 60 for other in wide)]


def _heads_a_table(band: Band, following: Band, gap: float) -> bool:
    cells, below = clusters(band, 1), clusters(following, 1)
    if gap > 1.5 or len(cells) < 3 or len(cells) != len(below):
        return False
    return following[0].y0 > band[0].y0 and all(
        a[0].x0 < b[-1].x1 and b[0].x0 < a[-1].x1 for a, b in zip(cells, below, strict=True)
    )


def _number(parts: list[str]) -> _Number | None:
    """The page number that a whole line is, or else one of its parts."""
    for index, part in enumerate(parts):
        if (found := _OUT_OF.fullmatch(part)) and int(found[1]) <= int(found[2]) and not found[1].startswith("0"):
            return _Number(found[1], False, index == 0)
        if found := _DRESSED.fullmatch(part) or _BARE.fullmatch(part) or _AT_AN_END.search(part):
            return _Number(next(filter(None, found.groups())), found.re is _BARE, index == 0 and found.start() == 0)
    return None
