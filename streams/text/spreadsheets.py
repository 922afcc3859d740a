"""Tables as CSV and XLSX files, in which text stays text: no cell is ever a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
LARGEST_SHEET = 50 << 20
"""Bytes of one that is imported."""

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_CELL = 32_767
_CUT = " [cut here: a cell holds no more]"


class Link(NamedTuple):
    """A cell that opens an address. In CSV it is the address alone."""

    text: str
    url: str


Cell = str | int | float | bool | date | Link | None


def shown(value: Cell) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, Link):
        return value.url
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _guarded(value: Cell) -> str:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text; numbers stay numbers."""
    text = shown(value)
    return f"'{text}" if isinstance(value, str | Link) and text.lstrip().startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    """A CSV cell as it was before it was written."""
    return text[1:] if text.startswith("'") and text[1:].lstrip().startswith(_FORMULA_STARTS) else text


def is_cut(text: str) -> bool:
    """Whether a workbook's cell holds only the start of its text."""
    return text.endswith(_CUT)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Excel reads Chinese in it only if it is encoded as `utf-8-sig`."""
    out = io.StringIO()
    # With every cell in quotes, a spreadsheet that splits at semicolons finds no formula after one.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return out.getvalue()


def _fitted(text: str) -> str:
    text = _NOT_IN_XML.sub("\ufffd", text)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - len(_CUT)] + _CUT


def as_xlsx(header: Sequence[str], rows: Iterable[Sequence[Cell]], sheet_name: str) -> bytes:
    """One sheet, with a header that stays in sight and filters."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = sheet_name, "A2"
    wrapped, bold, widths = Alignment(wrap_text=True, vertical="top"), Font(bold=True), [10] * len(header)
    for row_num, row in enumerate([header, *rows], 1):
        for column, value in enumerate(row):
            cell = sheet.cell(row_num, column + 1)
            if isinstance(value, Link):
                cell.hyperlink, cell.style, value = value.url, "Hyperlink", value.text
            if isinstance(value, str):
                cell.value, cell.data_type = _fitted(value), "s"
                cell.quotePrefix = value.lstrip().startswith(_FORMULA_STARTS)  # So that editing it keeps it text too.
                widths[column] = max(widths[column], min(60, len(value[:60].encode(errors="replace")) + 4))
            else:
                cell.value = value
            cell.alignment = wrapped
    for cell, width in zip(sheet[1], widths, strict=True):
        cell.font, sheet.column_dimensions[get_column_letter(cell.column)].width = bold, width
    sheet.auto_filter.ref = sheet.dimensions
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
