"""A collection's rows."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Unpack
from unicodedata import normalize

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing
from pagetrail.api.scopes import OfCollection, Only
from streams.records import RowSchema

if TYPE_CHECKING:
    from streams.search.rows import MergedRow


def _has_words(row: "MergedRow", words: str) -> bool:
    values = [*row.values.values(), *[claim.value for claim in row.conflicts]]
    text = normalize("NFKC", "\n".join(str(value) for value in values if value is not None)).casefold()
    return all(word in text for word in normalize("NFKC", words).casefold().split())


class AsyncRows(OfCollection):
    async def row_schemas(self, **only: Unpack[Only]) -> Listing[RowSchema]:
        """Those that have rows."""
        from streams.search.rows import schemas

        view = await self._view(**only)
        return Listing(await schemas(view), [view])

    async def rows(
        self,
        schema: str,
        values: Mapping[str, object] | None = None,
        *,
        search: str | None = None,
        k: int = 10,
        contains: str = "",
        **only: Unpack[Only],
    ) -> "Listing[MergedRow]":
        """Those that have these values, each with the words that state it. With `search`, the `k` that match best.

        `contains` keeps only the rows that have each of its words somewhere in their values, in any case.
        """
        from streams.search import rows

        view, wanted = await self._view(**only), {name: str(value) for name, value in (values or {}).items()}
        if search is None:
            found = await rows.rows(view, schema, wanted)
        else:
            found = await rows.search_rows(view, schema, search, k, wanted)
        return Listing((row for row in found if _has_words(row, contains)), [view])

    async def rows_as_csv(self, schema: str, rows: "Iterable[MergedRow]") -> bytes:
        """With their sources. Without its byte order mark, Excel would take UTF-8 for a local code page."""
        from streams.search.row_export import as_csv
        from streams.search.rows import schema_of

        return as_csv(await schema_of(self._pipeline.view(self._scope), schema), rows).encode("utf-8-sig")


class Rows(Blocking):
    row_schemas = blocking(AsyncRows.row_schemas)
    rows = blocking(AsyncRows.rows)
    rows_as_csv = blocking(AsyncRows.rows_as_csv)
