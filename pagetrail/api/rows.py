"""A collection's rows."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack
from unicodedata import normalize
from weakref import WeakKeyDictionary

from cachetools import TTLCache

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing
from pagetrail.api.scopes import OfCollection, Only
from streams.pipeline import Pipeline
from streams.records import RowSchema

if TYPE_CHECKING:
    from streams.search.rows import MergedRow

_PAGED_AT_ONCE = 8
_PAGING_SECONDS = 300
_being_paged: "WeakKeyDictionary[Pipeline, TTLCache[str, list[MergedRow]]]" = WeakKeyDictionary()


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
        await view.mind("rows")
        if search is None:
            found = await rows.rows(view, schema, wanted)
        else:
            found = await rows.search_rows(view, schema, search, k, wanted)
        return Listing((row for row in found if _has_words(row, contains)), [view])

    async def page_of_rows(
        self, after: int, limit: int, schema: str, values: Mapping[str, object] | None = None, **options: Any
    ) -> "tuple[list[MergedRow], int]":
        """Part of what `rows` gives, and how many that is in all. The first page reads them, and the rest do not."""
        lists = _being_paged.setdefault(self._pipeline, TTLCache(_PAGED_AT_ONCE, _PAGING_SECONDS))
        key, view = repr((self._scope, schema, values, options)), self._pipeline.view(self._scope)
        page = lists.get(key, [])[after : after + limit] if after else []
        if not (page and all([await view.shows(each.doc_id, each.run_id) for row in page for each in row.evidence])):
            lists[key] = await self.rows(schema, values, **options)
        return lists[key][after : after + limit], len(lists[key])

    async def rows_as_csv(self, schema: str, rows: "Iterable[MergedRow]") -> bytes:
        """With their sources. Without its byte order mark, Excel would take UTF-8 for a local code page."""
        from streams.search.row_export import as_csv
        from streams.search.rows import schema_of

        return as_csv(await schema_of(self._pipeline.view(self._scope), schema), rows).encode("utf-8-sig")


class Rows(Blocking):
    row_schemas = blocking(AsyncRows.row_schemas)
    rows = blocking(AsyncRows.rows)
    page_of_rows = blocking(AsyncRows.page_of_rows)
    rows_as_csv = blocking(AsyncRows.rows_as_csv)
