"""The places where a heading could begin, and how each looks."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from streams.records import Mark
from streams.structure.wording import columns
from streams.text.body import Body

REACH = 400
"""No test looks further along a line, which keeps the time linear when a whole file is one line."""

_NOTE = r"(?:[⁰¹²³⁴-⁹]{1,3}|\^\(\w{1,5}\)|F\d{1,4} )"
_AMENDED = (
    rf"(?:(?:\d{{1,3}}|\*|{_NOTE})? ?\[ ?{_NOTE}?|{_NOTE} ?){{1,2}}"
    r"(?=\d{1,3}[A-Z]{0,3}(?:\. ?[A-Z(“‘\"]|\.? +[A-Z][a-z]|\.? ?(?:[.*] ?){3})|(?i:art|sec))"
)
"""A consolidated act prints a section that was put in later as "3[12A. Fees", where 3 is a footnote."""
_PATH = r"(?:(?i:part|chapter) \d{1,3}[A-Z]?\.){1,3}(?=\d|Chapter )"
"""An export may label each line with all that stands above it, as in "Part 2.Chapter 1.3.(1)" for section 3(1)."""
_HAS_PATHS = re.compile(r"\n(?i:part|chapter) \d{1,3}\.[^\t\n]{1,30}\.\(\w{1,4}\)\t")
_SHORT_NAME = (
    r"(?:RCW|NRS) (?=\d)|[A-Z][A-Za-z]{0,6}[A-Z] (?=(?:Art|§) \d{1,4}[a-z]?(?: [A-ZÄÖÜ(][^\n.]{0,90})?\n|Anhang)"
)
"""Some editions put the law's abbreviation before each number, as in "GG Art 1"."""
_SIGNS = rf"[#>]{{1,6}}[ \xa0]*|[-•][ \xa0]+|【(?=第)|NEW SECTION\. +|{_SHORT_NAME}|{_AMENDED}"
_EMPHASIS = r"(?:<[a-z][^<>\n]{0,120}>(?:</a>)?){0,3}[*_]{0,3}"

BEFORE_NUMBER = rf"(?:{_SIGNS}|{_PATH})?{_EMPHASIS}"
"""All that may stand between a line's indent and a clause's number."""

_PARAGRAPH, _LABELLED_PARAGRAPH = (
    re.compile(rf"^(?:[^\S\n]|\u200b)*+(?P<markup>{markup})(?=\S)", re.MULTILINE)
    for markup in (rf"(?:{_SIGNS})?{_EMPHASIS}", BEFORE_NUMBER)
)
_AFTER_SENTENCE = re.compile(
    r"[。！？；.;](?:(?<![.;])[”’）]?|(?<=[a-z\d)]{2}[.;])[”’\")]? )[^\S\n]{0,8}"
    r"(?=[第§]|A(?:rt|RT)|S(?:ec|EC)|CHAPTER|\d+\.\d)"
)
_SET_OFF = re.compile(r"第[^\s第]{1,8}[条章节][ \u3000【]")
_FINISHED = re.compile(r"[。！？；：.!?;:][”’\"')）\]*]{0,3}$")
_GOES_ON = re.compile(
    r"(?:[,，、(（]|\b(?:in|of|to|under|and|or|with|by|see|at|from|per|the|that|also|cf\.)"
    r"|依照|按照|根据|依据|违反|参照|本法|本条例|本办法|或者|[和及与至见按》])$"
)
_AFTER_CHAPTER = re.compile(r"第\w{1,6}[编章节][^。，；\n]{0,30}(?<!、)$")
_FULL_LINE = 56
_LARGER, _SMALLER = 1.12, 0.88


class Place(Enum):
    PARAGRAPH = auto()
    """Begins a paragraph, after a finished one."""
    LINE = auto()
    """Begins a line, after a long one that has no full stop."""
    RUN_ON = auto()
    """Follows a sentence within a line."""
    BROKEN = auto()
    """Stands in the middle of a sentence."""


class Opening(NamedTuple):
    start_pos: int
    text_pos: int
    """Behind Markdown's signs."""
    place: Place
    stands_out: bool
    """It is bold, large, or marked as a heading."""
    is_small: bool
    """It is printed as footnotes are."""
    level: int
    """Of a marked heading, else 0."""
    in_table: bool


class Marks:
    """The marks of some kinds, by position."""

    def __init__(self, marks: Iterable[Mark], *kinds: str) -> None:
        self.all = sorted((mark for mark in marks if mark.kind in kinds), key=lambda mark: mark.start_pos)
        self._starts = [mark.start_pos for mark in self.all]

    def at(self, position: int) -> Mark | None:
        index = bisect_right(self._starts, position) - 1
        return self.all[index] if index >= 0 and position < self.all[index].end_pos else None


def line_end(text: str, position: int) -> int:
    end = text.find("\n", position, position + REACH)
    return min(position + REACH, len(text)) if end < 0 else end


def line_above(text: str, position: int) -> str:
    """The last line with words in it before the one that starts here."""
    return text[max(0, position - REACH) : position].rstrip().rpartition("\n")[2].strip()


def openings(body: Body, wanted: re.Pattern[str]) -> Iterator[Opening]:
    """In order, those at which `wanted` matches."""
    text = body.text
    bold, headings = Marks(body.marks, "bold"), Marks(body.marks, "heading")
    rows = Marks(body.marks, "table_header", "table_row")
    paragraph = _LABELLED_PARAGRAPH if "\t" in text and _HAS_PATHS.search(text) else _PARAGRAPH
    paragraphs = ((match.end(), match.start("markup"), 0.0) for match in paragraph.finditer(text))
    run_on = ((match.end(), match.end(), 0.0) for match in _AFTER_SENTENCE.finditer(text))
    set_off = ((match.start(), match.start(), 0.0) for match in _SET_OFF.finditer(text))
    for position, same in groupby(merge(paragraphs, run_on, set_off, _printed_lines(body)), key=lambda each: each[0]):
        if not wanted.match(text, position):
            continue
        _, starts, scales = zip(*same, strict=True)
        heading, row = headings.at(position), rows.at(position)
        if row and position > row.start_pos:
            continue
        place = _place(text, starts[0])
        if heading and heading.start_pos >= starts[0]:
            place = Place.PARAGRAPH
        stands_out = max(scales) > _LARGER or bool(heading or bold.at(position))
        is_small, level = 0 < max(scales) < _SMALLER, heading.level if heading else 0
        yield Opening(starts[0], position, place, stands_out, is_small, level, row is not None)


def _printed_lines(body: Body) -> Iterator[tuple[int, int, float]]:
    """With each line's size against the page's usual one, or 0 if that is unknown."""
    for page in body.pages:
        lines = body.lines_of(page)
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += line.end_pos - line.start_pos
        usual = max(sizes, key=sizes.__getitem__, default=0.0)
        for line in lines:  # The sizes that OCR gives are too rough to tell a heading by.
            yield line.start_pos, line.start_pos, line.size / usual if usual and not page.ocr else 0.0


def _place(text: str, position: int) -> Place:
    behind = text[max(0, position - 120) : position].replace("\u200b", "")
    before = behind.rstrip()
    breaks = behind.count("\n", len(before))
    if not before or breaks > 1:
        return Place.PARAGRAPH
    before = before.rpartition("\n")[2]
    if _AFTER_CHAPTER.search(before):
        return Place.PARAGRAPH if breaks else Place.LINE
    if _GOES_ON.search(before[-12:]):
        # An enacting formula ends in a comma, and no sentence goes on in capitals.
        is_new = breaks and before.endswith(",") and before[-6:].islower() and text[position : position + 3].isupper()
        return Place.LINE if is_new else Place.BROKEN
    if _FINISHED.search(before[-4:]):
        return Place.PARAGRAPH if breaks else Place.RUN_ON
    if not breaks:
        return Place.BROKEN
    return Place.PARAGRAPH if columns(before) < _FULL_LINE else Place.LINE
