"""Finds our reader's text on the pages that LibreOffice printed, and so gives it pages and boxes.

The two differ: pages have running headers and struck words, and notes stand at their foot. So the words are first
matched in order through the whole document, and what is left over is then matched within each page in any order.
"""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from streams import codec
from streams.reading.draft import place_after
from streams.reading.notices import Notices
from streams.records import Box, Line, Page
from streams.text.body import Body
from streams.text.scripts import UNSPACED
from streams.text.spans import UNIT

UNPLACED = "Some text is not on the page images, and has no boxes."

_SHIFTED = "²³¹\u2070-\u209f"
_WORD = re.compile(rf"\d+|[{_SHIFTED}]+|[^\W\d_{UNSPACED}{_SHIFTED}]+|[^\s|]")
_LEAST_MATCH = 3
"""Fewer words in a row agree by chance."""
_MOST_GAP = 40
"""Characters that differ between two matches, such as a word parted at a line's end, and are still taken as one."""
_MOST_LEFT_OVER = 4000
_LEAST_UNPLACED = 30
"""Words in a row without a place, for a warning."""
_FREE = -1


class _Words:
    def __init__(self, text: str, codes: dict[str, int], breaks: Sequence[int] = ()) -> None:
        self.starts, self.ends, self.codes = array("q"), array("q"), list[int]()
        for start, end in pairwise([0, *breaks, len(text)]):
            for found in _WORD.finditer(text, start, end):
                self.starts.append(found.start())
                self.ends.append(found.end())
                self.codes.append(codes.setdefault(unicodedata.normalize("NFKC", found[0]).casefold(), len(codes)))


def align_packed(body: Body, printed: bytes) -> Body:
    """Runs in a parser process, on the pages as a run stores them."""
    return align(body, codec.unpack(Page, printed))


def align(body: Body, printed: Sequence[Page]) -> Body:
    """Each printed page has its own text and lines. The result has the body's text, with those pages over it."""
    return _Alignment(body, printed).result()


class _Alignment:
    def __init__(self, body: Body, printed: Sequence[Page]) -> None:
        self._body, self._printed = body, printed
        offsets = [*accumulate((len(page.text) for page in printed), initial=0)]
        self._lines = [
            (at + line.start_pos, line) for page, at in zip(printed, offsets, strict=False) for line in page.lines
        ]
        self._line_starts = [start for start, _ in self._lines]
        codes: dict[str, int] = {}
        self._ours = _Words(body.text, codes)
        self._theirs = _Words("".join(page.text for page in printed), codes, self._line_starts)
        self._firsts = [bisect_right(self._theirs.starts, offset - 1) for offset in offsets]
        """Each page's first word, and last the number of words."""
        self._partner = array("q", [_FREE]) * len(self._ours.codes)
        self._taken = bytearray(len(self._theirs.codes))

    def result(self) -> Body:
        self._match_in_order()
        spans = self._page_spans()
        for index in range(len(self._printed)):
            self._match_left_over(index, range(spans[index][0], spans[index + 1][1]))
        starts = [0, *(self._page_start(index, *spans[index]) for index in range(1, len(self._printed)))]
        starts = [*accumulate([*starts, len(self._body.text)], max)]
        lines: dict[int, list[Line]] = defaultdict(list)
        for line in self._placed_lines(set(starts)):
            lines[bisect_right(starts, line.start_pos) - 1].append(line)
        pages = []
        for index, (page, (start, end)) in enumerate(zip(self._printed, pairwise(starts), strict=True)):
            text = self._body.text[start:end].rstrip()
            pages.append(replace(page, text=text, start_pos=start, end_pos=start + len(text), lines=lines[index]))
        return replace(self._body, pages=pages, is_converted=True, warnings=self._body.warnings + self._unplaced())

    def _join(self, ours: int, theirs: int) -> None:
        self._partner[ours], self._taken[theirs] = theirs, True

    def _line_of(self, word: int) -> int:
        return bisect_right(self._line_starts, self._theirs.starts[word]) - 1

    def _match_in_order(self) -> None:
        """A match counts line by line, since it may run on by chance into a page's header."""
        hint = abs(len(self._ours.codes) - len(self._theirs.codes)) + 64
        edits = Levenshtein.editops(self._ours.codes, self._theirs.codes, score_hint=hint)
        lengths = Counter(map(self._line_of, range(len(self._taken))))
        for ours, theirs, size in edits.as_matching_blocks():
            for line, same in groupby(range(theirs, theirs + size * (size >= _LEAST_MATCH)), self._line_of):
                words = [*same]
                for word in words if len(words) >= min(_LEAST_MATCH, lengths[line]) else ():
                    self._join(ours + word - theirs, word)

    def _extend(self, near: range) -> None:
        """Each match takes in the equal words beside it on its printed line."""
        for step, words in ((1, near), (-1, reversed(near))):
            for ours in words:
                if self._partner[ours] != _FREE or not 0 <= ours - step < len(self._partner):
                    continue
                beside = self._partner[ours - step]
                if beside != _FREE and 0 <= (theirs := beside + step) < len(self._taken) and not self._taken[theirs]:
                    is_equal = self._ours.codes[ours] == self._theirs.codes[theirs]
                    if is_equal and self._line_of(theirs) == self._line_of(beside):
                        self._join(ours, theirs)

    def _page_spans(self) -> list[tuple[int, int]]:
        """For each page and for the end: the range of our words in which it must begin."""
        matched = [(theirs, ours) for ours, theirs in enumerate(self._partner) if theirs != _FREE]
        bounded = [-1, *(ours for _, ours in matched), len(self._partner)]
        cuts = [bisect_right(matched, (first, -1)) for first in self._firsts]
        return [(bounded[cut] + 1, bounded[cut + 1]) for cut in cuts]

    def _match_left_over(self, index: int, near: range) -> None:
        """Longest first, and again as long as that finds any, which matches what was moved."""
        on_page = range(self._firsts[index], self._firsts[index + 1])
        for least in (_LEAST_MATCH, _LEAST_MATCH, _LEAST_MATCH, 1, 1):
            self._extend(near)
            ours = [at for at in near if self._partner[at] == _FREE][:_MOST_LEFT_OVER]
            theirs = [at for at in on_page if not self._taken[at]][:_MOST_LEFT_OVER]
            matcher = SequenceMatcher(
                None, [self._ours.codes[at] for at in ours], [self._theirs.codes[at] for at in theirs], False
            )
            for first, other, size in matcher.get_matching_blocks():
                for step in range(size if size >= least else 0):
                    self._join(ours[first + step], theirs[other + step])

    def _page_start(self, index: int, low: int, high: int) -> int:
        """At its first word. Words without a place before that, such as a bullet, go with their paragraph."""
        first = next((at for at in range(low, high) if self._partner[at] >= self._firsts[index]), high)
        if first == len(self._partner):
            return len(self._body.text)
        position = self._ours.starts[first]
        paragraph = self._body.text.rfind("\n", 0, position) + 1
        while first and self._ours.starts[first - 1] >= paragraph:
            if self._partner[first := first - 1] != _FREE:
                return position
        return paragraph

    def _characters(self) -> Iterator[tuple[int, int]]:
        """Each of our characters that has a place, in order, with the printed one that it stands for."""
        ours, theirs, last, last_partner = self._ours, self._theirs, -1, -1
        for word, partner in enumerate(self._partner):
            if partner == _FREE:
                continue
            if word > last + 1 and last_partner + 1 < partner and self._are_near(max(last_partner, 0), partner):
                gap = range(ours.starts[last + 1], ours.ends[word - 1])
                other = range(theirs.starts[last_partner + 1], theirs.ends[partner - 1])
                if max(len(gap), len(other)) <= _MOST_GAP and not any(self._taken[last_partner + 1 : partner]):
                    yield from (pair for pair in _spread(gap, other) if not self._body.text[pair[0]].isspace())
            yield from _spread(
                range(ours.starts[word], ours.ends[word]), range(theirs.starts[partner], theirs.ends[partner])
            )
            last, last_partner = word, partner

    def _are_near(self, one: int, other: int) -> bool:
        first, last = self._line_of(one), self._line_of(other)
        return last - first <= 2 and self._lines[first][1].box.page_num == self._lines[last][1].box.page_num

    def _placed_lines(self, page_starts: set[int]) -> Iterator[Line]:
        for index, pairs in groupby(self._characters(), lambda pair: bisect_right(self._line_starts, pair[1]) - 1):
            offset, line = self._lines[index]
            start, edges = 0, bytearray()
            for ours, theirs in pairs:
                skipped = ours - start - len(edges) // 4
                if edges and (skipped > _LEAST_MATCH or any(ours - back in page_starts for back in range(skipped + 1))):
                    yield _line(start, edges, line)
                    edges = bytearray()
                own = line.edges[4 * (theirs - offset) : 4 * (theirs - offset + 1)]
                if not edges:
                    start, skipped = ours, 0
                edges += (edges[-2:] + own[:2]) * skipped + own
            yield _line(start, edges, line)

    def _unplaced(self) -> list[str]:
        notices, word = Notices(), 0
        for is_free, same in groupby(self._partner, lambda partner: partner == _FREE):
            count = sum(1 for _ in same)
            if is_free and count >= _LEAST_UNPLACED:
                start = self._ours.starts[word]
                notices.add(UNPLACED, place_after(self._body.text[max(start - 200, 0) : start]))
            word += count
        return notices.warnings()


def _spread(ours: range, theirs: range) -> Iterator[tuple[int, int]]:
    return ((at, theirs[step * len(theirs) // len(ours)]) for step, at in enumerate(ours))


def _line(start: int, edges: bytearray, printed: Line) -> Line:
    values, box = array("H", edges), printed.box
    low, high = round(min(values) / UNIT, 4), round(max(values) / UNIT, 4)
    box = Box(box.page_num, *((box.x0, low, box.x1, high) if printed.vertical else (low, box.y0, high, box.y1)))
    return Line(start, start + len(edges) // 4, box, bytes(edges), printed.vertical)
