"""From what is printed on pages to each page's running text."""

from collections.abc import Sequence

from msgspec.structs import replace

from streams.reading.joining import Vocabulary
from streams.reading.layout import furniture
from streams.reading.layout.edges import Sheet
from streams.reading.layout.flow import Flow, PageText
from streams.reading.layout.grids import with_ruled_tables
from streams.reading.layout.line_numbers import without_line_numbers
from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.parallel import Parallel, side_by_side
from streams.reading.layout.printed import PrintedPage, bands, usual_size
from streams.reading.layout.stamps import unstamped
from streams.reading.layout.writing import write
from streams.records import Page

__all__ = ["PrintedPage", "compose"]

NO_TEXT = "no text"


def compose(printed: Sequence[PrintedPage]) -> list[Page]:
    """Takes neighbouring pages together, because they show what is furniture and how words are spelt."""
    size = usual_size(piece for page in printed for piece in page.pieces)
    vocabulary = Vocabulary([piece.text for page in printed for piece in page.pieces])
    sheets, asides = [], []
    for page, kept in zip(printed, without_line_numbers(unstamped(printed, size)), strict=True):
        pieces = with_ruled_tables(kept, page.rules, page.frame)
        level = bands(piece for piece in pieces if not (piece.sideways or piece.slanted))
        sheets.append(Sheet(page.page.page_num, page.frame, level, page.rules))
        asides.append([[piece] for piece in pieces if piece.sideways or piece.slanted])
    furniture.strip(sheets, size)

    pages = []
    for page, sheet, text in zip(printed, sheets, _texts(printed, sheets, asides, size), strict=True):
        known = replace(
            page.page,
            label=page.page.label or sheet.label,
            opens_paragraph=text.opens,
            closes_paragraph=text.closes,
            warning=page.page.warning or (None if text.paragraphs or page.page.error else NO_TEXT),
        )
        pages.append(write(known, page.frame, text.paragraphs, vocabulary))
    return pages


def _texts(
    printed: Sequence[PrintedPage], sheets: list[Sheet], asides: list[list[Paragraph]], size: float
) -> list[PageText]:
    texts, table_columns, parallel = [], 0, Parallel(size)
    halved = side_by_side([[] if aside else sheet.bands for sheet, aside in zip(sheets, asides, strict=True)])
    for page, sheet, aside, halves in zip(printed, sheets, asides, halved, strict=True):
        if halves:
            texts.append(parallel.read(page, halves))
        else:
            flow = Flow(page, sheet.bands, size, table_columns)
            texts.append(flow.text(aside))
            table_columns = flow.table_columns
    return texts
