"""The query operation of the SPARQL 1.1 Protocol."""

import re
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import HTTPException, Query, Request, Response

from pagetrail import AsyncCollection
from pagetrail.api.scopes import Only
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import Selected
from pagetrail.web.replies import Routes, binary

router = Routes("graph")

_DIRECT, _FORM = "application/sparql-query", "application/x-www-form-urlencoded"
_BODY = {
    _DIRECT: {"schema": {"type": "string"}},
    _FORM: {"schema": {"type": "object", "properties": {"query": {"type": "string"}}}},
}
_RESULTS = binary(
    *("application/sparql-results+json", "application/json", "application/sparql-results+xml"),
    *("text/csv", "text/tab-separated-values"),
    *("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"),
)
_WEIGHT = re.compile(r"; *q=([01](?:\.\d*)?)")

DefaultGraphs = Annotated[list[str] | None, Query(alias="default-graph-uri")]
NamedGraphs = Annotated[list[str] | None, Query(alias="named-graph-uri")]


def _accepted(request: Request) -> list[str]:
    """The most wanted first."""
    weights = {
        each.partition(";")[0].strip(): float(weight[1]) if (weight := _WEIGHT.search(each)) else 1
        for each in request.headers.get("accept", "").lower().split(",")
    }
    return sorted(filter(weights.get, weights), key=lambda each: -weights[each])


async def _answer(
    request: Request,
    collection: AsyncCollection,
    selected: Only,
    queries: list[str],
    default: list[str] | None,
    named: list[str] | None,
) -> Response:
    if len(queries) != 1:
        raise HTTPException(400, "Give one `query`. The graph is read-only, so there is no `update`.")
    result = await collection.sparql_file(
        queries[0], *_accepted(request), default_graphs=default or (), named_graphs=named or (), **selected
    )
    return Response(result.data, headers={"Vary": "Accept"}, media_type=result.media_type)


@router.get("/sparql", responses=_RESULTS)
async def sparql(
    request: Request,
    collection: TheCollection,
    selected: Selected,
    query: Annotated[list[str] | None, Query(description="One query.")] = None,
    default: DefaultGraphs = None,
    named: NamedGraphs = None,
) -> Response:
    """`Accept` chooses the format."""
    return await _answer(request, collection, selected, query or [], default, named)


@router.post("/sparql", responses=_RESULTS, openapi_extra={"requestBody": {"content": _BODY}})
async def post_sparql(
    request: Request,
    collection: TheCollection,
    selected: Selected,
    default: DefaultGraphs = None,
    named: NamedGraphs = None,
) -> Response:
    """As GET, with the query as the body or in a form."""
    if (kind := request.headers.get("content-type", "").partition(";")[0].strip().lower()) not in _BODY:
        raise HTTPException(415, f"Send a query as {_DIRECT} or {_FORM}. The graph is read-only.")
    try:
        body = (await request.body()).decode("utf-8-sig")
        form = parse_qs(body, errors="strict") if kind == _FORM else {"query": [body]}
    except UnicodeDecodeError:
        raise HTTPException(400, "The query is not UTF-8 text.") from None
    default, named = form.get("default-graph-uri", default), form.get("named-graph-uri", named)
    return await _answer(request, collection, selected, form.get("query", []), default, named)
