"""Rows as CSV."""

from collections.abc import Iterable

from streams.records import RowSchema
from streams.search.rows import MergedRow
from streams.text import spreadsheets
from streams.text.spans import ranges
from streams.text.spreadsheets import Cell, shown

SOURCE_COLUMNS = ("source_doc_ids", "source_clauses", "source_pages", "source_quotes", "source_conflicts")


def as_csv(schema: RowSchema, rows: Iterable[MergedRow]) -> str:
    """The schema's fields, then the sources, with one line of each of those cells for each source."""
    names = [field.name for field in schema.fields]
    return spreadsheets.as_csv((*names, *SOURCE_COLUMNS), ([*map(row.values.get, names), *_notes(row)] for row in rows))


def _notes(row: MergedRow) -> list[Cell]:
    sources = [
        (each.doc_id, each.clause_id or "", ranges(each.page_nums), " ".join(each.quote.split()))
        for each in row.evidence
    ]
    conflicts = [
        f"{claim.field}: {shown(claim.value)} ({', '.join(each.chunk_id for each in claim.evidence)})"
        for claim in row.conflicts
    ]
    return ["\n".join(lines) if any(lines) else "" for lines in (*zip(*sources, strict=True), conflicts)]
