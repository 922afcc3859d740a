"""Gives a query the graph that a view shows, and nothing else."""

import asyncio
from collections.abc import Sequence

import msgspec
import pyoxigraph as ox

from streams.documents.view import View
from streams.errors import BadInput
from streams.extraction.terms import PREFIX
from streams.graph import rdf
from streams.graph.export import export
from streams.reading.pool import ParserDied
from streams.sparql.engine import Query, SparqlFile

_PREFIXES = {**rdf.PREFIXES, "rel": f"{PREFIX}relation:"}
_JSON, _N_TRIPLES = "application/sparql-results+json", "application/n-triples"
_NARROW = "Choose fewer documents with doc or where"


async def _graph(view: View) -> list[bytes]:
    pieces, size, most = [], 0, view.services.settings.sparql.graph_bytes
    async for piece in await export(view, "nquads"):
        pieces.append(piece.encode())
        if (size := size + len(pieces[-1])) > most:
            raise BadInput(f"The graph has over {most:,} bytes as N-Quads (sparql.graph_bytes). {_NARROW}.")
    return pieces


async def as_file(
    view: View, text: str, accept: Sequence[str], default_graphs: Sequence[str] = (), named_graphs: Sequence[str] = ()
) -> SparqlFile:
    """Raises UsageError for what is no query or is refused, and BadInput for one that passes a limit."""
    services, query = view.services, Query(text, _PREFIXES, default_graphs, named_graphs)
    limits, call = services.settings.sparql, services.query_engines.call
    try:
        async with services.query_turns, asyncio.timeout(limits.seconds):
            await call("streams.sparql.engine:check", query, seconds=limits.seconds)
            arguments = (query, await _graph(view), accept, limits.result_bytes)
            return await call("streams.sparql.engine:answer", *arguments, seconds=limits.seconds)
    except TimeoutError:
        cause = f"took over {limits.seconds:g} seconds (sparql.seconds)"
    except ParserDied:
        cause = f"needed over {limits.memory_bytes:,} bytes of memory (sparql.memory_bytes), or is nested too deeply"
    raise BadInput(f"The query {cause}. {_NARROW}, or simplify it.")


def _solutions(result: SparqlFile) -> list[dict[str, str | None]]:
    if result.media_type == _N_TRIPLES:
        roles, triples = ("subject", "predicate", "object"), ox.parse(result.data, ox.RdfFormat.N_TRIPLES)
        return [{role: _text(getattr(each, role)) for role in roles} for each in triples]
    found = ox.parse_query_results(result.data, ox.QueryResultsFormat.JSON)
    if isinstance(found, ox.QueryBoolean):
        return [{"boolean": msgspec.json.encode(bool(found)).decode()}]
    variables = found.variables
    return [{variable.value: _text(each[variable]) for variable in variables} for each in found]


def _text(term: object) -> str | None:
    return None if term is None else getattr(term, "value", str(term))


async def solutions(view: View, text: str) -> list[dict[str, str | None]]:
    return await asyncio.to_thread(_solutions, await as_file(view, text, (_JSON, _N_TRIPLES)))
