"""Commands that read the knowledge graph."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, Json, User, Where, only
from pagetrail.cli.output import PAGE, citation, count, emit, indented, say, write

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.results import Evidence, Fact

_QUOTES_SHOWN = 3

Graph = Annotated[str | None, typer.Option(help="default (the facts), urn:graph:source or urn:graph:retrieval.")]
Name = Annotated[str | None, typer.Option(metavar="NAME_OR_IRI")]


class _Facts:
    """Prints facts, and looks each document's title up once."""

    def __init__(self, of: "AsyncCollection", as_json: bool) -> None:
        self._of = of
        self._as_json = as_json
        self._titles: dict[str, str] = {}

    async def _cited(self, evidence: "Evidence") -> str:
        if evidence.doc_id not in self._titles:
            self._titles[evidence.doc_id] = (await self._of.document(evidence.doc_id)).title
        return citation(self._titles[evidence.doc_id], evidence.clause_id, evidence.page_nums)

    async def show(self, facts: "list[Fact]") -> None:
        if self._as_json:
            return emit(facts)
        for fact in facts:
            say(" ".join(f"{fact.subject} → {fact.predicate} → {fact.object}".split()), "bold")
            for evidence in fact.evidence[:_QUOTES_SHOWN]:
                say(indented(f"“{evidence.quote}”"))
                say(indented(await self._cited(evidence)), "dim")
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
    where: Where = None,
    as_of: AsOf = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many facts.")] = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List facts, each with the words that state it."""

    async def action(of: "AsyncCollection") -> None:

        printer, listed, after = _Facts(of, as_json), 0, None
        while True:
            most = PAGE if limit is None else min(PAGE, limit - listed)
            found = await of.facts(
                subject, predicate, object_, graph=graph, limit=most, after=after, **only(doc, where, as_of)
            )
            await printer.show(found)
            listed, after = listed + len(found), found.next
            if not after or listed == limit:
                break
        if not listed:
            say("No facts found.", stderr=True)

    run_in(user, collection, action)


@app.command()
def entity(
    name: Annotated[str, typer.Argument(metavar="NAME_OR_IRI", help="An entity, a short form or a clause.")],
    depth: Annotated[int, typer.Option(min=1, max=5, help="How many steps to go from it.")] = 1,
    limit: Annotated[int, typer.Option(min=1, help="At most this many facts.")] = 100,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Show the facts around an entity."""

    async def action(of: "AsyncCollection") -> None:

        around = await of.entity(name, depth, limit, **only(doc, where, as_of))
        await _Facts(of, as_json).show(around.facts)
        if around.truncated:
            say("There are more facts. Raise --limit to see them.", stderr=True)

    run_in(user, collection, action)


@app.command()
def entities(
    query: Annotated[str, typer.Argument(help="A name, or a description of what it means.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many entities.")] = 10,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Find entities by keywords and meaning."""

    async def action(of: "AsyncCollection") -> None:

        hits = await of.entities(query, k, **only(doc, where, as_of))
        if not hits:
            say(f"No entity found for {query!r}.", stderr=True)
        if as_json:
            return emit(hits)
        for rank, hit in enumerate(hits, 1):
            place = await of.locate(hit.chunk_id)
            say(f"{rank}. {hit.name}", "bold")
            if meaning := hit.context.removeprefix(hit.name).lstrip(": "):
                say(indented(meaning))
            say(indented(citation(place.title, place.evidence.clause_id, place.evidence.page_nums)), "dim")
        return None

    run_in(user, collection, action)


@app.command()
def export(
    form: Annotated[
        str, typer.Option("--format", help="nquads, turtle, graphml or akn; for a table, parquet or jsonl.")
    ] = "nquads",
    table: Annotated[str | None, typer.Option(help="chunks, provisions, references or duties.")] = None,
    graph: Graph = None,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
) -> None:
    """Print the graph with its lineage and evidence, one document as Akoma Ntoso, or a table."""
    if (form in ("parquet", "jsonl")) != bool(table) or (table and graph):
        raise typer.BadParameter("--table goes with --format parquet or jsonl, and without --graph.")
    if form == "parquet" and sys.stdout.isatty():
        raise typer.BadParameter(f"Parquet is not text. Send it to a file: > {table}.parquet")

    async def action(of: "AsyncCollection") -> None:
        chosen = only(doc, where, as_of)
        pieces = of.export_table(table, form, **chosen) if table else of.export(form, graph=graph, **chosen)
        async for piece in await pieces:
            write(piece)

    run_in(user, collection, action)
