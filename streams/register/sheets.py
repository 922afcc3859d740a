"""The register as a spreadsheet, and the edits that come back in one."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence

from streams.catalog.reviews import Value
from streams.documents.links import to_words
from streams.errors import BadInput
from streams.extraction.duties.facts import one_line
from streams.reading.plain import decode
from streams.records import Scope
from streams.register.duty import Duty
from streams.text.spans import ranges
from streams.text.spreadsheets import LARGEST_SHEET, Cell, Link, as_csv, as_xlsx, unguarded

COLUMNS = (
    *("law", "pinpoint", "party", "kind", "lead_in", "action", "conditions", "exceptions", "deadlines", "penalties"),
    *("state", "owner", "note", "applies", "was", "pages", "link", "quote", "doc_id", "duty_id", "revision"),
)
_LARGEST_UNPACKED = 200 << 20
_MOST_ROWS = 200_000


def cell(value: Value) -> str:
    """Each condition, exception or deadline takes one line of its cell."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "\n".join(map(one_line, value)) if isinstance(value, tuple) else value or ""


def _link(duty: Duty, scope: Scope, address: str) -> Link | None:
    if not duty.evidence:
        return None
    place = duty.evidence[0]
    label = f"Page {place.page_nums[0]}" if place.page_nums else "Open"
    return Link(label, to_words(address, scope, duty.doc_id, place.start_pos, place.quote))


def _row(duty: Duty, scope: Scope, address: str) -> list[Cell]:
    review, place = duty.review, next(iter(duty.evidence), None)
    lists = (duty.conditions, duty.exceptions, duty.deadlines, [each.pinpoint for each in duty.penalties])
    entered = (review.state, review.owner, review.note, cell(review.applies), review.was) if review else ("",) * 5
    return [
        *(duty.title, duty.pinpoint, one_line(duty.party or ""), duty.kind),
        *(one_line(duty.lead_in or ""), one_line(duty.action), *[cell(tuple(each)) for each in lists], *entered),
        *(ranges(place.page_nums) if place else "", _link(duty, scope, address), place.quote if place else ""),
        *(duty.doc_id, duty.duty_id, review.revision if review else 0),
    ]


def written(duties: Iterable[Duty], form: str, scope: Scope, address: str) -> bytes:
    """`address` is that of the web app, which the links open."""
    rows = [_row(each, scope, address) for each in duties]
    return as_xlsx(COLUMNS, rows, "Duties") if form == "xlsx" else as_csv(COLUMNS, rows).encode("utf-8-sig")


def _workbook_rows(data: bytes) -> Iterable[Sequence[object]]:
    from openpyxl import load_workbook

    if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _LARGEST_UNPACKED:
        raise BadInput(f"The workbook unpacks to more than {_LARGEST_UNPACKED >> 20} MiB.")
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheet = book["Duties"] if "Duties" in book.sheetnames else book.worksheets[0]
    return sheet.iter_rows(max_col=100, values_only=True)


def _csv_rows(data: bytes) -> Iterable[Sequence[object]]:
    """A spreadsheet saves it with the separator and the encoding of its locale."""
    text = decode(data).text
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return ([*map(unguarded, row)] for row in csv.reader(io.StringIO(text), delimiter=delimiter))


def read(data: bytes) -> dict[int, dict[str, str]]:
    """The cells of each row that has any, by the row's number and the column's name. Raises BadInput."""
    if len(data) > LARGEST_SHEET:
        raise BadInput(f"A sheet may have at most {LARGEST_SHEET >> 20} MiB.")
    header, found = list[str](), {}
    try:
        for number, row in enumerate(_workbook_rows(data) if data.startswith(b"PK\3\4") else _csv_rows(data), 1):
            texts = ["" if each is None else str(each).replace("\r\n", "\n").strip() for each in row]
            if number > _MOST_ROWS:
                raise BadInput(f"A sheet may have at most {_MOST_ROWS:,} rows.")
            if header and any(texts):
                found[number] = {name: text for name, text in zip(header, texts, strict=False) if name in COLUMNS}
            elif "duty_id" in (names := [each.lower().replace(" ", "_") for each in texts]):
                header = names
    except BadInput:
        raise
    except Exception as error:  # openpyxl raises many kinds for a damaged file.
        raise BadInput("The file cannot be read as CSV or XLSX.") from error
    if not header:
        raise BadInput("The sheet has no column duty_id. Start from the file that `duties --format xlsx` gives.")
    return found
