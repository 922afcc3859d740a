"""Rows, as records and as a file."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import Depends, Path, Query, Response
from msgspec import Struct

from pagetrail.web.access import TheView
from pagetrail.web.replies import Routes, attachment, binary, cut
from pagetrail.web.routes.parameters import LONGEST_ID, LONGEST_QUERY, AfterCount, InDocument, Limit
from streams.errors import UsageError
from streams.records import Evidence, RowSchema
from streams.search import rows
from streams.search.row_export import as_csv

router = Routes("rows")

SchemaName = Annotated[str, Path(max_length=LONGEST_ID)]

MATCHES = 100
"""The most rows that a search gives."""


class SchemaList(Struct):
    schemas: list[RowSchema]


# These two mirror the query's own records, whose values msgspec cannot describe: in JSON a date is a string too.
class Conflict(Struct):
    field: str
    value: Any
    evidence: list[Evidence]


class RowView(Struct):
    schema: str
    values: dict[str, Any]
    evidence: list[Evidence]
    conflicts: list[Conflict]
    score: float | None


class RowList(Struct):
    rows: list[RowView]
    next: int | None
    total: int


async def _chosen(
    view: TheView,
    schema: SchemaName,
    q: Annotated[str, Query(max_length=LONGEST_QUERY, description="Search the key and index fields.")] = "",
    where: Annotated[list[str], Query(max_length=50, description="FIELD=VALUE")] = [],  # noqa: B006
    doc_id: InDocument = None,
) -> list[rows.MergedRow]:
    if not all("=" in condition for condition in where):
        raise UsageError("Write each `where` as FIELD=VALUE.")
    wanted = dict(condition.split("=", 1) for condition in where)
    if q.strip():
        return await rows.search_rows(view, schema, q, MATCHES, wanted, doc_id)
    return await rows.rows(view, schema, wanted, doc_id)


Chosen = Annotated[list[rows.MergedRow], Depends(_chosen)]


@router.get("/rows")
async def list_schemas(view: TheView) -> SchemaList:
    """The schemas that have rows in the collection."""
    return SchemaList(await rows.schemas(view))


@router.get("/rows/{schema}")
async def list_rows(chosen: Chosen, after: AfterCount = 0, limit: Limit = 100) -> RowList:
    page, following = cut(chosen, after, limit)
    return RowList(msgspec.convert(page, list[RowView], from_attributes=True), following, len(chosen))


@router.get("/rows/{schema}/export", responses=binary("text/csv", "application/jsonl"))
async def export_rows(
    view: TheView, schema: SchemaName, chosen: Chosen, format: Literal["csv", "jsonl"] = "csv"
) -> Response:
    saved_as = attachment(f"{schema}.{format}")
    if format == "jsonl":
        return Response(msgspec.json.Encoder().encode_lines(chosen), 200, saved_as, "application/jsonl")
    # Without the byte order mark, Excel takes the file for the system's own encoding.
    return Response(as_csv(await rows.schema_of(view, schema), chosen).encode("utf-8-sig"), 200, saved_as, "text/csv")
