"""The tables that can be exported. A row has the fields that its command prints."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from streams.documents import content
from streams.documents.provisions import citing, references
from streams.documents.provisions.laws import Laws
from streams.documents.view import View
from streams.errors import UsageError
from streams.records import Passage
from streams.register import listing
from streams.register.duty import Duty

_ROW_GROUP = 10_000


class ProvisionRow(citing.ProvisionView, kw_only=True):
    doc_id: str
    title: str
    content: str


async def _chunks(view: View) -> AsyncIterator[Passage]:
    async for run in view.shown_runs():
        async for chunk in content.chunks(view, run.id):
            yield chunk


async def _provisions(view: View) -> AsyncIterator[ProvisionRow]:
    async for run in view.shown_runs():
        title, text = await view.title(run.id), await (await Laws(view).structure(run.id)).text()
        for each in await citing.provisions(view, run.id):
            yield ProvisionRow(**asdict(each), doc_id=run.id, title=title, content=text[each.start_pos : each.end_pos])


async def _duties(view: View) -> AsyncIterator[Duty]:
    async for _, duty in listing.duties(view, listing.Filter()):
        yield duty


class Table(NamedTuple):
    row: type[Struct]
    rows: Callable[[View], AsyncIterator[Struct]]


TABLES = {
    "chunks": Table(Passage, _chunks),
    "provisions": Table(ProvisionRow, _provisions),
    "references": Table(references.ReferenceView, references.made_by),
    "duties": Table(Duty, _duties),
}


async def _groups(rows: AsyncIterator[Struct]) -> AsyncIterator[list[Struct]]:
    group = []
    async for row in rows:
        group.append(row)
        if len(group) == _ROW_GROUP:
            yield group
            group = []
    if group:
        yield group


async def _lines(groups: AsyncIterator[list[Struct]]) -> AsyncIterator[bytes]:
    async for group in groups:
        yield await asyncio.to_thread(msgspec.json.Encoder().encode_lines, group)


def export(view: View, name: str, form: str) -> AsyncIterator[bytes]:
    """Checks the request, then returns the file's pieces."""
    if name not in TABLES:
        raise UsageError(f"There is no table {name!r}. The tables are: {', '.join(TABLES)}.")
    if form not in ("parquet", "jsonl"):
        raise UsageError(f"A table's format is parquet or jsonl, unlike {form!r}.")
    groups = _groups(TABLES[name].rows(view))
    if form == "jsonl":
        return _lines(groups)
    try:
        from streams.exports.parquet import parquet
    except ModuleNotFoundError as error:
        raise UsageError(f"Parquet needs {error.name}. Install Pagetrail with its extra `parquet`.") from error
    return parquet(TABLES[name].row, groups)
