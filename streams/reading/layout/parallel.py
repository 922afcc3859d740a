"""Pages that print one text in two languages, side by side. Each clause is read in one and then in the other."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from streams.reading.layout.flow import Flow, PageText
from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Band, Piece, PrintedPage, bands, usual_size
from streams.reading.layout.wording import DIVISION, is_finished, starts_clause
from streams.text.lazy import lazy
from streams.text.scripts import UNSPACED

MOST_ALIKE = 0.3
"""Two columns in one language use their words more alike than this, as a cosine."""

_WORD = lazy(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]{{2,}}")
_UNSPACED = lazy(f"[{UNSPACED}]")
_FIGURE = re.compile(r"\d+")


class Halves(NamedTuple):
    above: list[Band]
    sides: tuple[list[Band], list[Band]]
    below: list[Band]


def side_by_side(pages: Sequence[list[Band]]) -> list[Halves | None]:
    """The halves of each page that has a language in each. The pages are judged together."""
    found = [*map(_halves, pages)]
    left, right = (
        " ".join(piece.text for halves in found if halves for row in halves.sides[side] for piece in row)
        for side in (0, 1)
    )
    return found if _are_translations(left, right) else [None] * len(pages)


def _halves(rows: list[Band]) -> Halves | None:
    """The longest run of rows that leave the middle white, if it is most of the page."""
    if not rows:
        return None
    low, high = min(row[0].x0 for row in rows), max(row[-1].x1 for row in rows)
    starts = {int(p.x0) for row in rows for p in row if 0.4 < (p.x0 - low) / (high - low + 1) < 0.65}
    start, end, gutter = 0, 0, 0
    for x in sorted(starts):
        at = 0
        for crossed, run in groupby(rows, key=lambda row: any(p.x0 < x < p.x1 + p.size / 2 for p in row)):
            first, at = at, at + len([*run])
            if not crossed and at - first > end - start:
                start, end, gutter = first, at, x
    pieces = [*chain.from_iterable(rows[start:end])]
    left, right = [p for p in pieces if p.x0 < gutter], [p for p in pieces if p.x0 >= gutter]
    if end - start < 0.6 * len(rows) or not (_is_prose(left) and _is_prose(right)):
        return None
    return Halves(rows[:start], (bands(left), bands(right)), rows[end:])


def _is_prose(pieces: list[Piece]) -> bool:
    return 2 * sum(piece.width for piece in pieces if piece.width > 9 * piece.size) > sum(p.width for p in pieces)


def _are_translations(left: str, right: str) -> bool:
    """They share few words. They differ in script, or else have the same figures."""
    one, other = (Counter(_WORD.findall(text.lower())) for text in (left, right))
    if min(one.total(), other.total()) < 25:
        return False
    shared = sum(count * other[word] for word, count in one.items())
    if shared > MOST_ALIKE * math.hypot(*one.values()) * math.hypot(*other.values()):
        return False
    if (len(_UNSPACED.findall(left)) > one.total() / 2) != (len(_UNSPACED.findall(right)) > other.total() / 2):
        return True
    figures, others = Counter(_FIGURE.findall(left)), Counter(_FIGURE.findall(right))
    return len(figures) > 1 and (figures & others).total() > 0.6 * (figures | others).total()


class Parallel:
    """Reads such pages one after the other.

    Both languages go on overleaf, but only one can stand next to the page break. So the other's rest joins the page
    before, where its lines keep the boxes of their own page.
    """

    def __init__(self, size: float) -> None:
        self._size = size
        self._before: _Ending | None = None

    def read(self, page: PrintedPage, halves: Halves) -> PageText:
        sides = [Flow(page, rows, self._size, 0).text([]) for rows in halves.sides]
        above, below = (Flow(page, rows, self._size, 0).text([]).paragraphs for rows in (halves.above, halves.below))
        rests, *clauses = _clauses(sides[0].paragraphs, sides[1].paragraphs)
        before, first, opens = self._before, 0, True
        if before and not above and _follows(page, before.page):
            first, other = before.last, 1 - before.last
            opens = sides[first].opens or not rests[first]
            goes_on = not (before.other_closes or sides[other].opens)
            count = len(rests[other]) if clauses and before.opens_clause else int(goes_on)
            moved, rests[other] = rests[other][:count], rests[other][count:]
            before.take([[replace(line, page_num=page.page.page_num) for line in each] for each in moved], goes_on)
        parts = [(side, rests[side]) for side in (first, 1 - first)]
        parts += [(side, clause[side]) for clause in clauses for side in (0, 1)]
        last, ending = parts[-1]
        paragraphs = [*above, *chain.from_iterable(part for _, part in parts), *below]
        text = PageText(paragraphs, opens, sides[last].closes or bool(below) or not ending)
        self._before = None
        if not below and parts[-2][1]:
            self._before = _Ending(page, text, last, len(ending), sides[1 - last].closes, bool(clauses))
        return text


class _Ending(NamedTuple):
    page: PrintedPage
    text: PageText
    last: int
    """The side that the page's text ends with."""
    length: int
    """How many of that side's paragraphs it ends with."""
    other_closes: bool
    opens_clause: bool

    def take(self, paragraphs: list[Paragraph], goes_on: bool) -> None:
        """Adds to the other side."""
        own = self.text.paragraphs
        end = len(own) - self.length
        if goes_on and paragraphs:
            own[end - 1] += paragraphs.pop(0)
        own[end:end] = paragraphs


def _follows(page: PrintedPage, before: PrintedPage) -> bool:
    return page.page.page_num == before.page.page_num + 1 and page.frame == before.frame


def _clauses(left: list[Paragraph], right: list[Paragraph]) -> list[list[list[Paragraph]]]:
    """Both sides, cut wherever both begin a clause. The first pair is what stands before the first of them."""
    starts, others = _starts(left), _starts(right)
    if len(starts) == len(others):
        cuts = [*zip(starts, others, strict=True)]
    else:
        cuts = []
        for index in starts:
            line, passed = left[index][0], cuts[-1][1] if cuts else -1
            level = (at for at in others if at > passed and abs(right[at][0].y0 - line.y0) < line.size)
            if (beside := next(level, None)) is not None:
                cuts.append((index, beside))
    ends = pairwise([(0, 0), *cuts, (len(left), len(right))])
    return [[left[start[0] : end[0]], right[start[1] : end[1]]] for start, end in ends]


def _starts(paragraphs: list[Paragraph]) -> list[int]:
    """Where each clause begins, with the headings over it."""
    starts: set[int] = set()
    headings, size = 0, usual_size(chain.from_iterable(paragraphs))
    for index, paragraph in enumerate(paragraphs):
        first = paragraph[0]
        if not first.cells and (starts_clause(first.text) or (first.text[0].isdecimal() and first.bold[0])):
            starts.add(index - headings)
        is_set_off = first.is_bold or DIVISION.fullmatch(first.text) or first.size > 1.15 * size
        is_heading = is_set_off and not first.cells and len(paragraph) < 4 and not is_finished(paragraph[-1].text)
        headings = headings + 1 if is_heading else 0
    return sorted(starts)
