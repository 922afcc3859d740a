"""Writes paragraphs out as a page's text, lines and marks."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from streams.reading.joining import CELL_BORDER, Vocabulary, join_of
from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Frame, Piece
from streams.records import Line, Mark, Page

_BOLD_RUN = re.compile(b"\x01+")


def write(page: Page, frame: Frame, paragraphs: Sequence[Paragraph], vocabulary: Vocabulary) -> Page:
    writer = _Writer(page.page_num, frame, vocabulary)
    for paragraph in paragraphs:
        writer.text += "\n" if writer.text else ""
        if paragraph[0].cells:
            writer.row(paragraph[0])
        else:
            writer.paragraph(paragraph)
    marks = sorted(writer.marks, key=lambda mark: mark.start_pos)
    return replace(page, text=writer.text, end_pos=len(writer.text), lines=writer.lines, marks=marks)


class _Writer:
    def __init__(self, page_num: int, frame: Frame, vocabulary: Vocabulary) -> None:
        self._page_num = page_num
        self._frame = frame
        self._vocabulary = vocabulary
        self.text = ""
        self.lines: list[Line] = []
        self.marks: list[Mark] = []

    def row(self, row: Piece) -> None:
        start = len(self.text)
        for index, cell in enumerate(row.cells):
            if index:
                self.text += CELL_BORDER if len(self.text) > start else CELL_BORDER.lstrip()
            self.paragraph(cell, row.page_num)
        self.text = self.text.rstrip(" ")
        self.marks.append(Mark("table_header" if row.is_header else "table_row", start, len(self.text)))

    def paragraph(self, lines: Paragraph, page_num: int | None = None) -> None:
        start, bold = len(self.text), b""
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            trim, separator = join_of(line.text, following.text, self._vocabulary) if following else (0, "")
            length = len(line.text) - trim
            self._add(line, length, page_num)
            self.text += separator
            bold += line.bold[:length]
            if following and separator:
                bold += bytes([line.bold[-1] & following.bold[0]])
        self.marks += [Mark("bold", start + run.start(), start + run.end()) for run in _BOLD_RUN.finditer(bold)]

    def _add(self, line: Piece, length: int, page_num: int | None) -> None:
        frame, start, edges = self._frame, len(self.text), line.edges[: 4 * length]
        if frame.flip_y if line.sideways else frame.flip_x:
            edges = (~np.frombuffer(edges, "<u2").reshape(-1, 2)[:, ::-1]).tobytes()
        box = frame.box(line.page_num or page_num or self._page_num, line.x0, line.y0, line.x1, line.y1)
        self.lines.append(Line(start, start + length, box, edges, line.sideways != frame.swapped, round(line.size, 1)))
        self.text += line.text[:length]
