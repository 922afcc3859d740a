"""Facts, entities and the graph as a file."""

from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from pagetrail.api.listing import cut
from pagetrail.results import (
    EntityHit,
    Fact,
    Neighbourhood,
    Rejection,
)
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import (
    LONGEST_QUERY,
    AfterCount,
    AfterId,
    Limit,
    Selected,
    Words,
)
from pagetrail.web.replies import Routes, Warned, attachment, binary

router = Routes("graph")

Name = Annotated[str | None, Query(min_length=1, max_length=LONGEST_QUERY, description="A name or an IRI.")]
GraphName = Annotated[str | None, Query(max_length=LONGEST_QUERY, description="A named graph.")]

_FORMATS = {
    "nquads": ("nq", "application/n-quads"),
    "turtle": ("ttl", "text/turtle"),
    "graphml": ("graphml", "application/graphml+xml"),
    "akn": ("xml", "application/akn+xml"),
}
_TABLE_FORMATS = {"parquet": "application/vnd.apache.parquet", "jsonl": "application/jsonl"}


class FactPage(Warned):
    facts: list[Fact]
    next: str | None
    """Pass it as `after` to go on. None on the last page."""


class EntityList(Warned):
    entities: list[EntityHit]


class RejectionList(Warned):
    rejected: list[Rejection]
    next: int | None


@router.get("/facts")
async def list_facts(
    collection: TheCollection,
    selected: Selected,
    subject: Name = None,
    predicate: Name = None,
    object: Name = None,
    graph: GraphName = None,
    after: AfterId = "",
    limit: Limit = 100,
) -> FactPage:
    """Each with the words that state it."""
    found = await collection.facts(subject, predicate, object, graph=graph, limit=limit, after=after, **selected)
    return FactPage(found, found.next)


@router.get("/entities")
async def search_entities(
    collection: TheCollection, selected: Selected, q: Words, k: Annotated[int, Query(ge=1, le=100)] = 10
) -> EntityList:
    """By name and meaning, best first."""
    return EntityList(await collection.entities(q, k, **selected))


@router.get("/neighbourhood")
async def get_neighbourhood(
    collection: TheCollection,
    selected: Selected,
    entity: Words,
    depth: Annotated[int, Query(ge=1, le=3)] = 1,
    limit: Limit = 100,
) -> Neighbourhood:
    """The facts within some steps of a name or an IRI, nearest first."""
    return await collection.entity(entity, depth, limit, **selected)


@router.get("/export", responses=binary(*[kind for _, kind in _FORMATS.values()]))
async def export_graph(
    collection: TheCollection,
    selected: Selected,
    format: Literal["nquads", "turtle", "graphml", "akn"] = "nquads",
    graph: GraphName = None,
) -> Response:
    pieces, (ending, kind) = await collection.export(format, graph=graph, **selected), _FORMATS[format]
    name = (selected["doc"] or [collection.name])[0]
    return StreamingResponse(pieces, media_type=kind, headers=attachment(f"{name}.{ending}"))


@router.get("/export/table", responses=binary(*_TABLE_FORMATS.values()))
async def export_table(
    collection: TheCollection,
    selected: Selected,
    table: Literal["chunks", "provisions", "references", "duties"] = "chunks",
    format: Literal["parquet", "jsonl"] = "parquet",
) -> Response:
    pieces = await collection.export_table(table, format, **selected)
    return StreamingResponse(pieces, media_type=_TABLE_FORMATS[format], headers=attachment(f"{table}.{format}"))


@router.get("/rejected")
async def list_rejected(
    collection: TheCollection, selected: Selected, after: AfterCount = 0, limit: Limit = 100
) -> RejectionList:
    """What a model gave and the checks threw out, with why."""
    return RejectionList(*cut(await collection.rejected(**selected), after, limit))
