"""One page of a collection's documents with its totals, from one pass, so that the two agree while files pour in."""

from typing import Literal

from msgspec import Struct

from streams.catalog.entries import DocumentEntry
from streams.documents import collections, status
from streams.documents.view import View

Order = Literal["newest", "title"]


class Overview(Struct, kw_only=True):
    documents: list[status.Status]
    skipped: int
    """How many come before these. Past the end of the list, the last page is given."""
    total: int
    """How many the filter admits."""
    summary: status.Summary
    behind: int
    """As `summary`, this counts all the selected documents, whatever the filter."""
    warnings: list[str]


def _title(entry: DocumentEntry) -> str:
    return (entry.details.title or entry.latest.shown_title).casefold()


async def overview(
    view: View, wanted: status.Filter, only_behind: bool, order: Order, skip: int, limit: int
) -> Overview:
    services, model = view.services, await collections.model_for(view.services, view.scope)
    summary, behind, admitted = status.Summary.empty(), 0, []
    async for _, entry in view.entries():
        summary.add(entry.latest)
        behind += (is_behind := bool(await status.behind(services, entry, model.key)))
        if wanted.admits(entry) and (is_behind or not only_behind):
            admitted.append(entry)
    admitted.sort(key=_title if order == "title" else lambda entry: -entry.latest.created_at)
    if skip >= len(admitted):
        skip = max(0, len(admitted) - 1) // limit * limit
    return Overview(
        documents=[await status.describe(view, entry, model.key) for entry in admitted[skip : skip + limit]],
        skipped=skip,
        total=len(admitted),
        summary=summary,
        behind=behind,
        warnings=view.warnings,
    )
