"""A document's table rows, and the header that each stands under."""

from bisect import bisect_left, bisect_right

from streams.records import Mark
from streams.text.body import Body

_LONGEST_HEADER = 2000
"""Every chunk of a table repeats its header."""

_LONGEST_INTERRUPTION = 200
"""A "continued" line or a footnote may stand between two pages of one table."""


class Tables:
    def __init__(self, body: Body) -> None:
        self._text = body.text
        self.rows = sorted(
            (mark for mark in body.marks if mark.kind in ("table_header", "table_row")), key=lambda row: row.start_pos
        )
        self._headers: list[Mark | None] = []
        header: Mark | None = None
        for before, row in zip([None, *self.rows], self.rows, strict=False):
            if row.kind == "table_row":
                header = header if before and self._carries_on(before, row) else None
            elif header and before and before.kind == row.kind and row.start_pos == before.end_pos + 1:
                header = Mark(row.kind, header.start_pos, row.end_pos)  # A header of several lines.
            else:
                header = row
            self._headers.append(header)

    def _carries_on(self, before: Mark, row: Mark) -> bool:
        gap = row.start_pos - before.end_pos
        if before.kind == "table_header" or gap <= 1:
            return True
        widths = {self._text.count("|", each.start_pos, each.end_pos) for each in (before, row)}
        return gap <= _LONGEST_INTERRUPTION and len(widths) == 1

    def _within(self, start: int, end: int) -> range:
        first = bisect_right(self.rows, start, key=lambda row: row.end_pos)
        return range(first, bisect_left(self.rows, end, key=lambda row: row.start_pos))

    def _words(self, header: Mark | None) -> str | None:
        if header is None:
            return None
        return self._text[header.start_pos : min(header.end_pos, header.start_pos + _LONGEST_HEADER)]

    def header(self, start: int, end: int) -> str | None:
        """That of the first row in a span."""
        rows = self._within(start, end)
        return self._words(self._headers[rows[0]]) if rows else None

    def changes(self, start: int, end: int) -> list[int]:
        """Where a span passes from one table to another, which cannot share a chunk's one header."""
        rows = self._within(start, end)
        return [
            self.rows[index - 1].end_pos
            for index in rows[1:]
            if self._headers[index] is not self._headers[index - 1]
            and self.rows[index - 1].kind == "table_row"
            and self._words(self._headers[index]) != self._words(self._headers[index - 1])
        ]
