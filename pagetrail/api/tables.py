"""A collection's results as files for data frames and databases."""

from collections.abc import AsyncIterator
from typing import Unpack

from pagetrail.api.blocking import Blocking, iterating
from pagetrail.api.listing import tell
from pagetrail.api.scopes import OfCollection, Only
from streams import notices
from streams.documents.view import View


class AsyncTables(OfCollection):
    async def export_table(self, table: str, format: str = "parquet", **only: Unpack[Only]) -> AsyncIterator[bytes]:
        """The pieces of a file: chunks, provisions, references or duties, as parquet or jsonl."""
        from streams.exports.tables import export

        view = await self._view(**only)
        return _then_warning(export(view, table, format), view, tell(view))


async def _then_warning(pieces: AsyncIterator[bytes], view: View, told: list[str]) -> AsyncIterator[bytes]:
    """That a document lacks provisions or duties shows only as it is read."""
    async for piece in pieces:
        yield piece
    for warning in view.warnings[len(told) :]:
        notices.warning(warning)


class Tables(Blocking):
    export_table = iterating(AsyncTables.export_table)
