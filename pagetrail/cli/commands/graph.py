"""Commands that read the knowledge graph."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, Json, User, app, run_in
from pagetrail.cli.output import citation, count, emit, indented, say, write

if TYPE_CHECKING:
    from streams.documents.view import View
    from streams.graph.facts import Fact
    from streams.pipeline import Pipeline
    from streams.records import Scope

_QUOTES_SHOWN = 3

Doc = Annotated[str | None, typer.Option("--doc", metavar="DOC_ID", help="Only from this document.")]
Graph = Annotated[str | None, typer.Option(help="default (the facts), urn:graph:source or urn:graph:retrieval.")]
Name = Annotated[str | None, typer.Option(metavar="NAME_OR_IRI")]


async def _show(view: "View", fact: "Fact", as_json: bool) -> None:
    from streams.graph.facts import title

    if as_json:
        return emit([fact])
    say(" ".join(f"{fact.subject} → {fact.predicate} → {fact.object}".split()), "bold")
    for evidence in fact.evidence[:_QUOTES_SHOWN]:
        say(indented(f"“{evidence.quote}”"))
        say(indented(citation(await title(view, evidence.doc_id), evidence.clause_id, evidence.page_nums)), "dim")
    if more := fact.evidence[_QUOTES_SHOWN:]:
        say(indented(f"and {count(len(more), 'more place')}; --json lists them all"), "dim")
    return None


@app.command()
def facts(
    subject: Name = None,
    predicate: Name = None,
    object_: Annotated[str | None, typer.Option("--object", metavar="NAME_OR_IRI")] = None,
    graph: Graph = None,
    doc: Doc = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many facts.")] = None,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List facts, each with the words that state it."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.graph.facts import Filter, as_fact, triples

        view, listed = library.view(scope), 0
        async for _, triple in triples(view, Filter(subject, predicate, object_, graph, doc)):
            await _show(view, as_fact(triple), as_json)
            if (listed := listed + 1) == limit:
                break
        if not listed:
            say("No facts found.", stderr=True)

    run_in(user, collection, action)


@app.command()
def entity(
    name: Annotated[str, typer.Argument(metavar="NAME_OR_IRI", help="An entity, a short form or a clause.")],
    depth: Annotated[int, typer.Option(min=1, max=5, help="How many steps to go from it.")] = 1,
    limit: Annotated[int, typer.Option(min=1, help="At most this many facts.")] = 100,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Show the facts around an entity."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.graph.entities import neighbourhood

        view = library.view(scope)
        around = await neighbourhood(view, name, depth, limit)
        for fact in around.facts:
            await _show(view, fact, as_json)
        if around.truncated:
            say("There are more facts. Raise --limit to see them.", stderr=True)

    run_in(user, collection, action)


@app.command()
def entities(
    query: Annotated[str, typer.Argument(help="A name, or a description of what it means.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many entities.")] = 10,
    doc: Doc = None,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Find entities by keywords and meaning."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.documents import content as documents
        from streams.graph.entities import search

        view = library.view(scope)
        hits = await search(view, query, k, doc)
        if not hits:
            say(f"No entity found for {query!r}.", stderr=True)
        if as_json:
            return emit(hits)
        for rank, hit in enumerate(hits, 1):
            passage = (await documents.chunk(view, hit.chunk_id)).passage
            say(f"{rank}. {hit.name}", "bold")
            if meaning := hit.context.removeprefix(hit.name).lstrip(": "):
                say(indented(meaning))
            say(indented(citation(passage.title, passage.clause_id, passage.page_nums)), "dim")
        return None

    run_in(user, collection, action)


@app.command()
def export(
    form: Annotated[str, typer.Option("--format", help="nquads, turtle or graphml.")] = "nquads",
    graph: Graph = None,
    doc: Doc = None,
    collection: Collection = "default",
    user: User = "default",
) -> None:
    """Print the graph, with its lineage and evidence."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.graph.export import export

        async for piece in await export(library.view(scope), form, doc, graph):
            write(piece.encode())

    run_in(user, collection, action)
