"""Facts, entities and the graph as a file."""

from typing import Annotated, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct

from pagetrail.web.access import TheView
from pagetrail.web.replies import Routes, attachment, binary, cut
from pagetrail.web.routes.parameters import LONGEST_QUERY, AfterCount, AfterId, InDocument, Limit, Words
from streams.catalog.rejections import Rejection
from streams.documents.rejected import rejected
from streams.graph import entities
from streams.graph import facts as graph
from streams.graph.export import MEDIA_TYPES, export

router = Routes("graph")

Name = Annotated[str | None, Query(min_length=1, max_length=LONGEST_QUERY, description="A name or an IRI.")]
GraphName = Annotated[str | None, Query(alias="graph", max_length=LONGEST_QUERY, description="A named graph.")]

_ENDINGS = {"nquads": "nq", "turtle": "ttl", "graphml": "graphml"}


class EntityList(Struct):
    entities: list[entities.EntityHit]


class RejectionList(Struct):
    rejected: list[Rejection]
    next: int | None


@router.get("/facts")
async def list_facts(
    view: TheView,
    subject: Name = None,
    predicate: Name = None,
    object: Name = None,
    graph_name: GraphName = None,
    doc_id: InDocument = None,
    after: AfterId = "",
    limit: Limit = 100,
) -> graph.FactPage:
    """Each with the words that state it."""
    return await graph.page(view, graph.Filter(subject, predicate, object, graph_name, doc_id), limit, after)


@router.get("/entities")
async def search_entities(
    view: TheView, q: Words, k: Annotated[int, Query(ge=1, le=100)] = 10, doc_id: InDocument = None
) -> EntityList:
    """By name and meaning, best first."""
    return EntityList(await entities.search(view, q, k, doc_id))


@router.get("/neighbourhood")
async def get_neighbourhood(
    view: TheView, entity: Words, depth: Annotated[int, Query(ge=1, le=3)] = 1, limit: Limit = 100
) -> entities.Neighbourhood:
    """The facts within some steps of a name or an IRI, nearest first."""
    return await entities.neighbourhood(view, entity, depth, limit)


@router.get("/export", responses=binary(*MEDIA_TYPES.values()))
async def export_graph(
    view: TheView,
    format: Literal["nquads", "turtle", "graphml"] = "nquads",
    doc_id: InDocument = None,
    graph_name: GraphName = None,
) -> Response:
    pieces = await export(view, format, doc_id, graph_name)
    saved_as = attachment(f"{doc_id or view.scope.collection}.{_ENDINGS[format]}")
    return StreamingResponse(pieces, media_type=MEDIA_TYPES[format], headers=saved_as)


@router.get("/rejected")
async def list_rejected(
    view: TheView, doc_id: InDocument = None, after: AfterCount = 0, limit: Limit = 100
) -> RejectionList:
    """What a model gave and the checks threw out, with why."""
    return RejectionList(*cut(await rejected(view, doc_id), after, limit))
