"""Removes running headers, footers and page numbers. When in doubt, a line stays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from streams.reading.layout.edges import FULL_PAGE, ZONE, Edge, Sheet, edges_of
from streams.reading.layout.printed import Band, bounds
from streams.reading.layout.wording import ANNEX, CLAUSE, DIVISION, OPENER, is_finished

_DIGITS = re.compile(r"\d{1,9}")


def strip(sheets: Sequence[Sheet], size: float) -> None:
    """Takes neighbouring pages together, because what repeats in their margins is no part of the text."""
    stacks = [[*edges_of(sheet, at_top)] for sheet in sheets for at_top in (True, False)]
    judge = _Judge([edge for stack in stacks for edge in stack], size, sheets)
    found = [*map(judge.furniture, stacks)]
    known = [*chain.from_iterable(found)]
    doomed = defaultdict(list)
    for stack, edges in zip(stacks, found, strict=True):
        for edge in edges or [edge for edge in stack[:1] if judge.takes_the_place_of(edge, known)]:
            doomed[edge.sheet.page_num].append(edge)
    beside_a_body = [e for sheet in sheets if _body(sheet, doomed[sheet.page_num]) for e in doomed[sheet.page_num]]
    for sheet in sheets:
        edges = doomed[sheet.page_num]
        if not _body(sheet, edges):  # A page's only words stay, unless other pages show what they are.
            numbers = [edge for edge in edges if edge.number and edge.number.is_alone]
            sure = numbers if _body(sheet, numbers) else []
            edges = [edge for edge in edges if edge in sure or any(map(edge.is_level_with, beside_a_body))]
        sheet.bands = _body(sheet, edges)
        sheet.label = next(filter(None, map(judge.label, sorted(edges, key=lambda edge: not edge.number))), None)


def _body(sheet: Sheet, furniture: list[Edge]) -> list[Band]:
    return [band for band in sheet.bands if not any(band is edge.band for edge in furniture)]


class _Judge:
    def __init__(self, edges: list[Edge], size: float, sheets: Sequence[Sheet]) -> None:
        self._edges = edges
        self._size = size
        self._sheets = sheets
        self._by_wording = defaultdict(list)
        self._by_part = defaultdict(list)
        for edge in edges:
            self._by_wording[_wording(edge)].append(edge)
            for part in edge.parts:
                self._by_part[part].append(edge)

    def furniture(self, stack: list[Edge]) -> list[Edge]:
        """The longest run from the edge that is furniture and ends where the body plainly begins."""
        count = 0
        for index, edge in enumerate(stack):
            is_apart = any(each.gap > 0.5 for each in stack[index:])
            if (edge.is_deep and not self._recurs(edge)) or self._opens_an_annex(edge):
                break
            if self._is_page_number(edge, index) or (index == 0 and self._echoes_a_heading(edge)):
                count = index + 1
            elif self._repeats(edge) or self._shares_a_part(edge) or self._looks_the_part(edge, stack[index:]):
                if (
                    edge.gap > 0.5
                    or self._is_always_there(edge)
                    or (edge.is_outer and (self._is_small(edge) or self._counts(edge)))
                ):
                    count = index + 1
            elif not (is_apart and edge.number and self._counts(edge) and not is_finished(edge.text)):
                break
            elif edge.gap > 0.5:
                count = index + 1
        return stack[: max(count, self._ruled_off(stack))]

    def takes_the_place_of(self, edge: Edge, furniture: list[Edge]) -> bool:
        """Whether it stands where other pages have their header. It may name a chapter that lasts only this page."""
        if is_finished(edge.text) or edge.sheet is self._sheets[0] or self._opens_an_annex(edge):
            return False
        level = [other for other in self._edges if other is not edge and other.is_level_with(edge)]
        alike = [other for other in level if other in furniture and abs(other.size - edge.size) < 0.3]
        worded = [other for other in alike if not (other.number and other.number.is_alone)]
        is_alike = any(other.parts[0] == edge.parts[0] for other in worded)
        return is_alike or (edge.is_apart and len(worded) > max(1, len(level) / 2))

    def _opens_an_annex(self, edge: Edge) -> bool:
        """An annex's name is printed at the very top of its first page, where a header would be."""
        if not (edge.at_top and ANNEX.fullmatch(edge.text)):
            return False
        said_again = any(band[0].text == edge.text for band in edge.sheet.bands if band is not edge.band)
        return not said_again and not any(twin.text == edge.text for twin in self._twins(edge))

    def _is_always_there(self, edge: Edge) -> bool:
        """Where lines are widely spaced, a header may be no further from the body than they are from each other."""
        level = sum(other.is_level_with(edge) for other in self._edges)
        repeats = len(self._twins(edge)) > max(1, level / 3) or self._shares_a_part(edge)
        return edge.is_unlike_the_next and repeats

    def _echoes_a_heading(self, edge: Edge) -> bool:
        """Whether it says one of the first page's opening lines again, higher up than that page begins."""
        if not (edge.at_top and edge.is_apart) or edge.size > 1.05 * self._size:
            return False
        is_division = DIVISION.match(edge.text) is not None
        if is_finished(edge.text) or (is_division and not (self._is_small(edge) or edge.is_outer)):
            return False
        opening = self._sheets[0].bands[:6]
        if not opening or opening[0][0].middle < edge.depth + 1.2 * edge.size:
            return False
        headings = {"".join(piece.text for piece in band).replace(" ", "") for band in opening}
        return any(len(part) > 3 and part.replace(" ", "") in headings for part in edge.parts)

    def _recurs(self, edge: Edge) -> bool:
        """Whether it is seen so often, and on pages so full, that its place need not count."""
        is_seen = len(self._twins(edge)) > 1 or self._shares_a_part(edge) or self._counts(edge)
        return is_seen and any(len(other.sheet.bands) > FULL_PAGE for other in self._edges)

    def _shares_a_part(self, edge: Edge) -> bool:
        """A header may give the title at one side, and at the other the section that the page has reached."""
        if len(edge.parts) < 2 or not edge.is_apart:
            return False
        titles = (part for part in edge.parts if len(part) > 5 and not OPENER.match(part) and not is_finished(part))
        for title in titles:
            alike = [other for other in self._by_part[title] if other is not edge and other.is_level_with(edge)]
            if len(alike) > 1 and not self._stands_in_the_body(edge, alike):
                return True
        return False

    def _ruled_off(self, stack: list[Edge]) -> int:
        """How many lines stand outside a rule that most pages have. Their words may change from page to page."""
        for index, edge in enumerate(stack):
            is_heading = edge.rule and edge.band[0].is_bold and len(edge.parts) == 1 and OPENER.match(edge.text)
            is_tiny = all(each.size < 0.8 * self._size for each in stack[: index + 1])
            if edge.at_top and edge.rule and is_tiny and self._repeats(stack[0]):
                return index + 1
            is_body = (
                edge.size > 1.15 * self._size or is_finished(edge.text) or (is_heading and not self._repeats(edge))
            )
            if is_body and not is_tiny:
                break
            if edge.at_top and edge.rule:
                alike = sum(other.at_top and abs((other.rule or 0) - edge.rule) < 3 for other in self._edges)
                has_a_header = any(self._repeats(each) or self._is_small(each) for each in stack[: index + 1])
                is_usual = alike >= max(3, 0.6 * len(self._sheets))
                return index + 1 if is_usual and (has_a_header or index > 0) else 0
        return 0

    def _is_small(self, edge: Edge) -> bool:
        return edge.size < 0.93 * self._size

    def _counts(self, edge: Edge) -> bool:
        """Whether its number goes up with the pages."""
        offset = _offset(edge)
        return offset is not None and any(
            other.sheet is not edge.sheet and other.is_level_with(edge) and _offset(other) == offset
            for other in self._edges
        )

    def _is_page_number(self, edge: Edge, index: int) -> bool:
        if not (edge.number and edge.number.is_alone):
            return False
        if not edge.number.is_bare:
            return edge.size < 1.5 * self._size
        if edge.at_top and (edge.size > 1.2 * self._size or not (edge.is_outer or edge.gap > 0.5)):
            return False  # The number of a chapter.
        is_year = re.fullmatch(r"(19|20)\d\d", edge.text)
        return self._counts(edge) or (not is_year and (edge.gap > 0.5 or (index == 0 and edge.is_outer)))

    def _twins(self, edge: Edge) -> list[Edge]:
        """The same words at the same height on other pages. Only a page number may differ."""
        return [
            other
            for other in self._by_wording[_wording(edge)]
            if other.sheet is not edge.sheet and other.is_level_with(edge) and _differ_by_page(edge, other)
        ]

    def _repeats(self, edge: Edge) -> bool:
        twins = self._twins(edge)
        if not twins:
            return False
        if self._is_small(edge) or (edge.number and not edge.number.is_bare):
            return True
        is_sentence, is_constant = is_finished(edge.text), all(twin.text == edge.text for twin in twins)
        if OPENER.match(edge.text):
            is_often = len(twins) > 1 and not self._stands_in_the_body(edge, twins)
            return (edge.is_outer or is_often) and is_constant and not is_sentence
        is_wide = len(edge.parts) > 1 or bounds(edge.band).x1 - bounds(edge.band).x0 > 20 * edge.size
        if edge.at_top and not (is_constant or edge.number or (is_wide and edge.size < 1.15 * self._size)):
            return False  # "Invoice 1001", "Invoice 1002".
        if edge.is_outer and not is_sentence:
            return True
        if not edge.is_outer and (is_sentence or (edge.at_top and edge.size > 1.15 * self._size)):
            return False
        return not self._stands_in_the_body(edge, twins)

    def _stands_in_the_body(self, edge: Edge, twins: list[Edge]) -> bool:
        """Whether other pages have their body at this height, or these pages are alike all through."""
        level = [other for other in self._edges if other.is_level_with(edge)]
        rivals = {other.sheet.page_num for other in level if not other.is_apart or is_finished(other.text)}
        rivals -= {each.sheet.page_num for each in (edge, *twins)}
        return len(rivals) > len(twins) // 2 or all(_middle(twin.sheet) == _middle(edge.sheet) for twin in twins)

    def _looks_the_part(self, edge: Edge, inwards: list[Edge]) -> bool:
        """For a line that nothing repeats, as in a short document: far out, set apart, and small or numbered."""
        if not any(each.gap > (0.5 if edge.number else 1) for each in inwards[:2]) or edge.size > 1.1 * self._size:
            return False
        if edge.number and not edge.number.is_bare:
            return not is_finished(edge.text)
        is_note = not edge.at_top and (edge.text[0] in "*†‡" or edge.text[0].isdigit()) and is_finished(edge.text)
        if not edge.is_outer or is_note or (CLAUSE.match(edge.text) and not self._is_small(edge)):
            return False
        is_flush_right = bounds(edge.band).x0 > edge.sheet.frame.width / 2
        return self._is_small(edge) or ((is_flush_right or bool(edge.number)) and not is_finished(edge.text))

    def label(self, edge: Edge) -> str | None:
        if edge.number:
            return edge.number.label
        for twin in self._twins(edge):
            for own, other in zip(_DIGITS.findall(edge.text), _DIGITS.findall(twin.text), strict=True):
                if own != other:
                    return str(own)
        return None


def _wording(edge: Edge) -> str:
    return _DIGITS.sub("\0", edge.text).replace(" ", "")


def _offset(edge: Edge) -> int | None:
    return int(edge.number.label) - edge.sheet.page_num if edge.number and edge.number.label.isdecimal() else None


def _differ_by_page(one: Edge, other: Edge) -> bool:
    step = one.sheet.page_num - other.sheet.page_num
    pairs = zip(_DIGITS.findall(one.text), _DIGITS.findall(other.text), strict=True)
    return all(int(a) - int(b) in (0, step) for a, b in pairs)


def _middle(sheet: Sheet) -> list[str]:
    """The words of a page, less its first line and its foot."""
    foot = (1 - ZONE) * sheet.frame.height
    pieces = [piece for band in sheet.bands[1:] for piece in band if piece.middle < foot]
    return [line.text for piece in pieces for line in chain([piece], *piece.cells)]
