"""Rows as CSV."""

import csv
import io
from collections.abc import Iterable

from streams.records import RowSchema
from streams.search.rows import MergedRow
from streams.stores.rows import Value
from streams.text.spans import ranges

SOURCE_COLUMNS = ("source_doc_ids", "source_clauses", "source_pages", "source_quotes", "source_conflicts")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def shown(value: Value | None) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _cell(value: Value | None) -> str:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text; numbers stay numbers."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else shown(value)


def as_csv(schema: RowSchema, rows: Iterable[MergedRow]) -> str:
    """The schema's fields, then the sources, with one line of each of those cells for each source."""
    out = io.StringIO()
    # With every cell in quotes, a spreadsheet that splits at semicolons finds no formula after one.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    names = [field.name for field in schema.fields]
    writer.writerow(map(_cell, (*names, *SOURCE_COLUMNS)))
    for row in rows:
        sources = [
            (each.doc_id, each.clause_id or "", ranges(each.page_nums), " ".join(each.quote.split()))
            for each in row.evidence
        ]
        conflicts = [
            f"{claim.field}: {shown(claim.value)} ({', '.join(each.chunk_id for each in claim.evidence)})"
            for claim in row.conflicts
        ]
        notes = ["\n".join(lines) if any(lines) else "" for lines in (*zip(*sources, strict=True), conflicts)]
        writer.writerow(map(_cell, (*map(row.values.get, names), *notes)))
    return out.getvalue()
