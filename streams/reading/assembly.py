"""Joins pages into the whole text, and gives each its offsets there."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from streams.reading.joining import EDGE, join_of
from streams.records import Page
from streams.text.body import Body


class Placement(NamedTuple):
    separator: str
    """Stands before the page, and belongs to no page."""
    start_pos: int
    end_pos: int


def place(pages: Sequence[Page]) -> list[Placement]:
    placements: list[Placement] = []
    position, last = 0, None
    for index, page in enumerate(pages):
        separator = ""
        if page.text and last is not None:
            before = pages[last]
            if before.closes_paragraph or page.opens_paragraph or last != index - 1:
                separator = "\n"
            else:
                trim, separator = join_of(before.text[-EDGE:], page.text[:EDGE])
                position -= trim
                placements[last] = placements[last]._replace(end_pos=position)
        position += len(separator)
        placements.append(Placement(separator, position, position + len(page.text)))
        position += len(page.text)
        last = index if page.text else last
    return placements


def assemble(pages: Sequence[Page]) -> Body:
    """The whole text. The pages' lines and marks are moved to their place in it, not copied."""
    _continue_tables(pages)
    parts, placed = [], []
    for page, (separator, start, end) in zip(pages, place(pages), strict=True):
        text = page.text[: end - start]
        parts += [separator, text]
        for span in (*page.lines, *page.marks):
            span.start_pos, span.end_pos = min(span.start_pos + start, end), min(span.end_pos + start, end)  # type: ignore[attr-defined]
        placed.append(replace(page, text=text, start_pos=start, end_pos=end))
    return Body("".join(parts), [mark for page in placed for mark in page.marks], placed)


def _continue_tables(pages: Sequence[Page]) -> None:
    """Each page takes a table's first row for its header. It is none if it only carries on the page before."""
    header, open_columns = "", 0
    for page in pages:
        rows = [mark for mark in page.marks if mark.kind in ("table_header", "table_row")]
        for row in rows:
            text = page.text[row.start_pos : row.end_pos]
            if row.kind == "table_header":
                is_bold = any(mark.kind == "bold" and mark.start_pos == row.start_pos for mark in page.marks)
                is_new = text == header or (is_bold and not any(map(str.isdigit, text)))
                if row.start_pos == 0 and text.count("|") + 1 == open_columns and not is_new:
                    row.kind = "table_row"
                else:
                    header = text
        ends_in_table = rows and rows[-1].end_pos == len(page.text)
        open_columns = page.text.count("|", rows[-1].start_pos) + 1 if ends_in_table else 0
