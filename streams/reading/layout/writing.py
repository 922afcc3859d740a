"""Writes paragraphs out as a page's text, lines and marks."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from streams.reading.joining import CELL_BORDER, Vocabulary, join_of
from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Frame, Piece
from streams.records import Line, Mark, Page
from streams.text.scripts import is_tight

MOST_DRIFT = 0.5
"""How far, in ems, a crooked line may rise or fall within one box."""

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
            for part in _level_parts(line, length, self._frame):
                self._add(part, page_num)
            self.text += separator
            bold += line.bold[:length]
            if following and separator:
                bold += bytes([line.bold[-1] & following.bold[0]])
        self.marks += [Mark("bold", start + run.start(), start + run.end()) for run in _BOLD_RUN.finditer(bold)]

    def _add(self, line: Piece, page_num: int | None) -> None:
        frame, start, edges = self._frame, len(self.text), line.edges
        if frame.flip_y if line.sideways else frame.flip_x:
            edges = (~np.frombuffer(edges, "<u2").reshape(-1, 2)[:, ::-1]).tobytes()
        box = frame.box(line.page_num or page_num or self._page_num, line.x0, line.y0, line.x1, line.y1)
        self.lines.append(
            Line(start, start + len(line.text), box, edges, line.sideways != frame.swapped, round(line.size, 1))
        )
        self.text += line.text


def _level_parts(line: Piece, length: int, frame: Frame) -> Iterator[Piece]:
    """The first `length` characters. A crooked line comes in parts, as one box around it would take in other lines."""
    if length < len(line.text):
        line = replace(line, text=line.text[:length], edges=line.edges[: 4 * length])
    count = math.ceil(abs(frame.skew) * line.width / (MOST_DRIFT * line.size))
    if count < 2 or length < 2 or line.sideways:
        yield line
        return
    shift, start = line.x0 - line.cut(0, length, frame).x0, 0  # The characters' edges are not levelled.
    while start < length:
        end = min(length, start + math.ceil(length / count))
        while end < length and line.text[end - 1] != " " and not is_tight(line.text[end - 1]):
            end += 1
        part, start = line.cut(start, end, frame), end
        yield replace(part, x0=part.x0 + shift, x1=part.x1 + shift)
