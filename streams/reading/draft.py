"""Builds a Body from paragraphs, headings and tables, for the formats whose text has to be drawn out of markup."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest

from streams.reading.notices import UNKNOWN_SIGN, Notices
from streams.reading.options import check_text
from streams.reading.runs import Run, written
from streams.reading.symbol_fonts import UNKNOWN, shown
from streams.records import Mark
from streams.settings import Limits
from streams.text.body import Body

MOST_CELL_PARAGRAPHS = 20
"""A table with more in one cell lays out a page, and is read as running text."""

_SPACE = re.compile(r"[^\S\u3000]{2,}|[^\S\u3000 ]")
_QUOTED = 60
"""How many characters of the text name a place in it."""


def one_line(text: str) -> str:
    return _SPACE.sub(" ", text).strip()


def place_after(text: str) -> str:
    words = one_line(text[-4 * _QUOTED :])
    if len(words) > _QUOTED:
        words = words[-_QUOTED:]
        words = words.partition(" ")[2] if " " in words[: _QUOTED // 2] else words
    return f"after “{words}”" if words else "at the start"


def _is_grouped_header(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row only groups the columns: the second names those that it leaves empty, over figures."""
    if len(rows) < 3:
        return False
    groups, names, values = rows
    fills_a_gap = any(name and not group for group, name in [*zip_longest(groups, names)][1:])
    return fills_a_gap and not any(name[:1].isdigit() for name in names) and any(each[:1].isdigit() for each in values)


class Draft:
    """Raises BadInput as soon as the text is over its limit."""

    def __init__(self, limits: Limits) -> None:
        self.notices = Notices()
        self.place: str | None = None
        """The slide or cell that is being read. Without one, a notice quotes the words before its place."""
        self._limits = limits
        self._paragraphs: list[str] = []
        self._marks: list[Mark] = []
        self._position = 0
        self._latest = ""

    def _add(self, text: str) -> tuple[int, int]:
        start = self._position
        self.expect(len(text))
        self._paragraphs.append(text)
        self._position += len(text) + 1
        self._latest = text
        return start, start + len(text)

    def expect(self, characters: int) -> None:
        """Ask before making text that may be far larger than the file."""
        check_text(self._position + characters, self._limits)

    def note(self, notice: str, before: str = "") -> None:
        self.notices.add(notice, self.place or place_after(before if before.strip() else self._latest))

    def signs(self, text: str, font: str) -> str:
        """The text as its font shows it."""
        if (signs := shown(text, font)) != text and UNKNOWN in signs:
            self.note(UNKNOWN_SIGN)
        return signs

    def _written(self, runs: Iterable[Run]) -> list[Run]:
        runs, latest = list(runs), deque[Run](maxlen=_QUOTED // 2)
        for run in runs:
            if not run.left_out:
                latest.append(run)
            elif run.text.strip():
                self.note(run.left_out, "".join(each.text for each in written(latest)))
        return written(runs)

    def cell(self, runs: Iterable[Run]) -> str:
        """The text of a cell, for `table`."""
        text = one_line("".join(run.text for run in self._written(runs)))
        self._latest = text or self._latest
        return text

    def paragraph(self, runs: Iterable[Run], level: int = 0) -> None:
        """A level from 1 makes it a heading."""
        parts: list[str] = []
        bold: list[Mark] = []
        position = self._position
        for is_bold, same in groupby((run for run in self._written(runs) if run.text), key=lambda run: run.bold):
            part = _SPACE.sub(" ", "".join(run.text for run in same))
            if part := part.lstrip() if not parts or parts[-1].endswith(" ") else part:
                if is_bold and part.strip():
                    bold.append(Mark("bold", position, position + len(part.rstrip())))
                parts.append(part)
                position += len(part)
        if text := "".join(parts).rstrip():
            span = self._add(text)
            self._marks += [Mark("heading", *span, level)] if level else bold

    def lines(self, text: str, level: int = 0) -> None:
        for line in text.splitlines():
            self.paragraph([Run(line)], level)

    def table(self, rows: Iterable[Sequence[str]]) -> None:
        """The header is the first row that is no title: it fills two cells, and half as many as most rows do."""
        rows = list(rows)
        self.expect(sum(len(cell) for row in rows for cell in row))
        filled = [cells for row in rows if any(cells := [one_line(cell) for cell in row])]
        columns = sorted({index for cells in filled for index, cell in enumerate(cells) if cell})
        counts = [sum(map(bool, cells)) for cells in filled]
        usual = sorted(counts)[len(counts) // 2] if counts else 0
        header = next((at for at, count in enumerate(counts) if count >= max(2, usual / 2)), 0)
        first_row = header + 1 + _is_grouped_header(filled[header : header + 3])
        for at, cells in enumerate(filled):
            if at < header:
                self._add(" ".join(filter(None, cells)))
                continue
            kept = [cells[index] for index in columns[: bisect_left(columns, len(cells))]]
            while not kept[-1]:
                kept.pop()
            span = self._add(" | ".join(kept).strip())
            self._marks.append(Mark("table_header" if at < first_row else "table_row", *span))

    def include(self, body: Body, name: str | None = None) -> None:
        """Goes on with another file's text. With a name, that heads the text and its warnings."""
        if name:
            self.lines(name, level=1)
        if body.text.strip():
            start, _ = self._add(body.text.rstrip())
            for mark in body.marks:
                level = mark.level + bool(name and mark.level)
                self._marks.append(Mark(mark.kind, mark.start_pos + start, mark.end_pos + start, level))
        for warning in body.warnings:
            self.notices.add(f"In “{name}”: {warning}" if name else warning)

    def body(self, title: str | None = None) -> Body:
        text, title = "\n".join(self._paragraphs), one_line(title or "") or None
        return Body(text, self._marks, title=title, warnings=self.notices.warnings())
