"""The graph as a file, one document at a time."""

from collections.abc import AsyncIterator
from itertools import islice

from streams.documents.view import View
from streams.errors import UsageError
from streams.graph import facts as graph
from streams.graph import lookup, rdf
from streams.graph.graphml import graphml
from streams.stores.graph import Pattern

MEDIA_TYPES = {"nquads": "application/n-quads", "turtle": "text/turtle", "graphml": "application/graphml+xml"}


async def _rdf(view: View, form: str, doc_id: str | None, only: str | None) -> AsyncIterator[str]:
    if form == "turtle":
        yield rdf.TURTLE_HEAD
    async for run in graph.live_runs(view, doc_id):
        stated = graph.joined(
            [each async for each in view.services.stores.graph.match(view.scope, Pattern(run_id=run.run_id))]
        )
        plain = (triple for each in stated for triple in rdf.plain(each.triple, run))
        wanted = (triple for triple in plain if only is None or (triple.g or "") == only)
        pieces = rdf.turtle(wanted) if form == "turtle" else rdf.nquads(wanted)
        while block := "".join(islice(pieces, 1000)):
            yield block


async def export(view: View, form: str, doc_id: str | None = None, graph_name: str | None = None) -> AsyncIterator[str]:
    """Checks the request, then returns the file's pieces. RDF holds every graph by default, and GraphML the facts."""
    if form not in MEDIA_TYPES:
        raise UsageError(f"There is no format {form!r}. The formats are: {', '.join(MEDIA_TYPES)}.")
    only = None if graph_name is None else lookup.graph_named(graph_name)
    if doc_id is not None:
        await view.live(doc_id)
    if form == "graphml":
        return graphml(triple async for _, triple in graph.triples(view, graph.Filter(graph=only, doc_id=doc_id)))
    return _rdf(view, form, doc_id, only)
