"""What the printed page tells about a place in the text."""

from bisect import bisect_right
from collections import Counter

from streams.text.body import Body

_SMALLER = 0.88


class Printing:
    """Holds one page's lines at a time, so ask in the text's order."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._pages = [page for page in body.pages if page.end_pos > page.start_pos]
        self._starts = [page.start_pos for page in self._pages]
        self._held = -1
        self._is_small: dict[int, bool] = {}
        """By the start of each line of the page that is held."""

    def page_nums(self, start: int, end: int) -> list[int]:
        first, last = (max(bisect_right(self._starts, position) - 1, 0) for position in (start, end - 1))
        return [page.page_num for page in self._pages[first : last + 1]]

    def begins_line(self, position: int) -> bool:
        return position in self._lines(position)

    def begins_footnote(self, position: int) -> bool:
        """Whether a line starts here that is in small print, as are all below it."""
        return self._lines(position).get(position, False)

    def _lines(self, position: int) -> dict[int, bool]:
        index = bisect_right(self._starts, position) - 1
        if index != self._held and index >= 0:
            page, self._held, self._is_small = self._pages[index], index, {}
            lines = self._body.lines_of(page)
            sizes: Counter[float] = Counter()
            for line in lines[: len(lines) // 2 + 1]:  # Notes may fill half of a page.
                sizes[line.size] += line.end_pos - line.start_pos
            usual, is_small = max(sizes, key=sizes.__getitem__, default=0.0), not page.ocr
            for line in reversed(lines):
                is_small = self._is_small[line.start_pos] = is_small and line.size < _SMALLER * usual
        return self._is_small
