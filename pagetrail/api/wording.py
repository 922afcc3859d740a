"""How values are typed and shown, for the command, HTTP and MCP to do alike."""

from collections.abc import Sequence
from typing import Any

from streams.documents.changes import typed as typed_value
from streams.documents.filters import loaded
from streams.names import nearest
from streams.notices import collected, collecting, warning
from streams.text.spans import ranges as page_ranges
from streams.text.spreadsheets import CSV, LARGEST_SHEET, XLSX
from streams.text.spreadsheets import shown as shown_value

__all__ = [
    "CSV",
    "LARGEST_SHEET",
    "XLSX",
    "all_filters",
    "collected",
    "collecting",
    "nearest",
    "page_ranges",
    "shown_value",
    "typed_value",
    "warning",
]


def all_filters(written: Sequence[str]) -> dict[str, Any] | None:
    """One filter from several in JSON, all of which must hold."""
    filters = [loaded(each) for each in written if each.strip()]
    return {"$and": filters} if filters else None
