"""The graph as a file, one document at a time. Or one law as Akoma Ntoso."""

import asyncio
from collections.abc import AsyncIterator

from streams.documents.provisions.export import as_akoma_ntoso
from streams.documents.view import View
from streams.errors import UsageError
from streams.graph import facts as graph
from streams.graph import lookup, rdf
from streams.graph.graphml import graphml
from streams.graph.joining import Joiner
from streams.stores.graph import Pattern

FORMATS = ("nquads", "turtle", "graphml", "akn")


async def _rdf(view: View, form: str, only: str | None) -> AsyncIterator[str]:
    joiner = Joiner(view)
    async for run in view.shown_runs():
        stated = graph.joined(
            [each async for each in view.services.stores.graph.match(view.scope, Pattern(run_id=run.run_id))]
        )
        joined = [await joiner.joined(each.triple) for each in stated]
        plain = (triple for each in joined for triple in rdf.plain(each, run))
        wanted = (triple for triple in plain if only is None or (triple.g or "") == only)
        yield await asyncio.to_thread(rdf.turtle if form == "turtle" else rdf.nquads, wanted)


async def _whole(text: str) -> AsyncIterator[str]:
    yield text


async def export(view: View, form: str, graph_name: str | None = None) -> AsyncIterator[str]:
    """Checks the request, then returns the file's pieces. RDF holds every graph by default, and GraphML the facts."""
    if form not in FORMATS:
        raise UsageError(f"There is no format {form!r}. The formats are: {', '.join(FORMATS)}.")
    if form == "akn":
        return _whole(await as_akoma_ntoso(view))
    only = None if graph_name is None else lookup.graph_named(graph_name)
    if form == "graphml":
        return graphml(triple async for _, triple in graph.triples(view, graph.Filter(graph=only)))
    return _rdf(view, form, only)
