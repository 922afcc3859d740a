"""Rows, as records and as a file."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import Depends, Path, Query, Response
from msgspec import Struct

from pagetrail.api.wording import warning
from pagetrail.errors import UsageError
from pagetrail.results import (
    Evidence,
    RowSchema,
)
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import (
    LONGEST_ID,
    LONGEST_QUERY,
    AfterCount,
    AsOf,
    DocIds,
    Limit,
    Selected,
    only,
)
from pagetrail.web.replies import Routes, Warned, attachment, binary

router = Routes("rows")

SchemaName = Annotated[str, Path(max_length=LONGEST_ID)]

MATCHES = 100
"""The most rows that a search gives."""


class SchemaList(Warned):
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


class RowList(Warned):
    rows: list[RowView]
    next: int | None
    total: int


async def _chosen(
    q: Annotated[str, Query(max_length=LONGEST_QUERY, description="Search the key and index fields.")] = "",
    contains: Annotated[
        str, Query(max_length=LONGEST_ID, description="Words that a row must have, in any field.")
    ] = "",
    where: Annotated[list[str], Query(max_length=50, description="FIELD=VALUE, or a filter as JSON.")] = [],  # noqa: B006
    doc_id: DocIds = None,
    as_of: AsOf = None,
) -> dict[str, Any]:
    filters = [each for each in where if each.lstrip().startswith("{")]
    values = [each for each in where if each not in filters]
    if not all("=" in each for each in values):
        raise UsageError("Write each `where` as FIELD=VALUE, or as a JSON object.")
    wanted, selected = dict(each.split("=", 1) for each in values), await only(doc_id, filters, as_of)
    return {"values": wanted, "search": q.strip() or None, "k": MATCHES, "contains": contains, **selected}


def _mind_the_cut(chosen: dict[str, Any], total: int) -> None:
    if chosen["search"] and total == MATCHES:
        warning(f"These are only the {MATCHES} best matches. For every row that has some words, use `contains`.")


Chosen = Annotated[dict[str, Any], Depends(_chosen)]


@router.get("/rows")
async def list_schemas(collection: TheCollection, selected: Selected) -> SchemaList:
    """The schemas that have rows in the collection."""
    return SchemaList(await collection.row_schemas(**selected))


@router.get("/rows/{schema}")
async def list_rows(
    collection: TheCollection, schema: SchemaName, chosen: Chosen, after: AfterCount = 0, limit: Limit = 100
) -> RowList:
    page, total = await collection.page_of_rows(after, limit, schema, **chosen)
    following = after + limit if after + limit < total else None
    _mind_the_cut(chosen, total)
    return RowList(msgspec.convert(page, list[RowView], from_attributes=True), following, total)


@router.get("/rows/{schema}/export", responses=binary("text/csv", "application/jsonl"))
async def export_rows(
    collection: TheCollection, schema: SchemaName, chosen: Chosen, format: Literal["csv", "jsonl"] = "csv"
) -> Response:
    found, saved_as = await collection.rows(schema, **chosen), attachment(f"{schema}.{format}")
    _mind_the_cut(chosen, len(found))
    if format == "jsonl":
        return Response(msgspec.json.Encoder().encode_lines(found), 200, saved_as, "application/jsonl")
    return Response(await collection.rows_as_csv(schema, found), 200, saved_as, "text/csv")
