"""One page's paragraphs in reading order."""

from typing import NamedTuple

from streams.reading.layout.alignments import lines_of
from streams.reading.layout.columns import regions
from streams.reading.layout.margins import side_notes, with_side_notes
from streams.reading.layout.notes import first_note, with_notes
from streams.reading.layout.paragraphs import Column, Paragraph
from streams.reading.layout.printed import Band, Piece, PrintedPage, usual_size
from streams.reading.layout.wording import CAPTION, is_finished, starts_mid_sentence


class PageText(NamedTuple):
    paragraphs: list[Paragraph]
    opens: bool
    """Its first paragraph cannot be the rest of one from the page before."""
    closes: bool


class Flow:
    """Joins a paragraph that goes on in the next column, or after a figure."""

    def __init__(self, page: PrintedPage, rows: list[Band], size: float, table_columns: int) -> None:
        """`size` is the body's on the pages around. The page before ended in a table of `table_columns`, if any."""
        self._page = page
        self._body: list[Paragraph] = []
        self._notes: list[Paragraph] = []
        self.opens = self.closes = True
        own_size = usual_size(piece for row in rows for piece in row)
        self._size = max(size, own_size)
        rows, self._side_notes = side_notes(rows, own_size, page.frame)
        for region in regions(rows, own_size, page.rules):
            lines = lines_of(region.bands, page.frame, 0 if self._body else table_columns)
            end = first_note(lines, page, self._size)
            self._add(self._column(lines[:end], region.is_beside_another))
            if lines[end:]:
                self._notes += self._column(lines[end:], region.is_beside_another).paragraphs()
        self._close_ranks()

    @property
    def table_columns(self) -> int:
        """Of the table that the page ends in."""
        return len(self._body[-1][0].cells) if self._body else 0

    def _column(self, lines: list[Piece], is_beside_another: bool) -> Column:
        return Column(lines, self._page.frame.width, is_beside_another, self._page.page.ocr)

    def _add(self, column: Column) -> None:
        paragraphs = column.paragraphs()
        opens, closes = column.opens(paragraphs[0], self._size), column.closes(paragraphs[-1], self._size)
        if not self._body:
            self.opens = opens
        elif not (self.closes or opens):
            self._body[-1] += paragraphs.pop(0)
        self._body += paragraphs
        self.closes = closes

    def _close_ranks(self) -> None:
        """Moves the rest of a sentence ahead of the figure or table that cut it."""
        body: list[Paragraph] = []
        for paragraph in self._body:
            is_rest = paragraph is not self._body[-1] and starts_mid_sentence(paragraph[0].text)
            start = self._float_start(body) if is_rest and paragraph[0].size > 0.95 * self._size else None
            if start == 0:
                body.insert(0, paragraph)
                self.opens = False
            elif start and not is_finished(body[start - 1][-1].text):
                body[start - 1] += paragraph
            else:
                body.append(paragraph)
        self._body = body

    def _float_start(self, body: list[Paragraph]) -> int | None:
        """Where the captions, rows and labels begin with which these paragraphs end."""
        start = len(body)
        while start and (CAPTION.match(body[start - 1][0].text) or not self._is_prose(body[start - 1])):
            start -= 1
        return start if any(CAPTION.match(paragraph[0].text) for paragraph in body[start:]) else None

    def _is_prose(self, paragraph: Paragraph) -> bool:
        first = paragraph[0]
        return not first.cells and first.size > 0.95 * self._size and first.width > 12 * first.size

    def text(self, asides: list[Paragraph]) -> PageText:
        """With the notes, and the text that runs in another direction."""
        body, notes = with_side_notes(self._body, self._side_notes), [*self._notes, *asides]
        ordered = [*body, *notes] if self.closes or not notes else with_notes(body, notes)
        if self._body:
            self.opens |= ordered[0][0] is not self._body[0][0]
            self.closes |= ordered[-1][-1] is not self._body[-1][-1]
        return PageText(ordered, self.opens, self.closes)
