"""Commands for what a model extracted into tables, and for what was thrown out."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, Json, User, Where, only, pairs
from pagetrail.cli.output import citation, emit, indented, say, write

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.results import MergedRow, RowSchema


@app.command()
def rows(
    schema: Annotated[str | None, typer.Argument(help="A row schema's name. Without one, lists the schemas.")] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Only rows with this value; or, as JSON, a filter on documents."),
    ] = None,
    search: Annotated[str | None, typer.Option(help="The best matches by keywords and meaning.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many rows a search gives.")] = 10,
    doc: Doc = None,
    as_of: AsOf = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List, look up, search or export rows, each with the words that state it."""
    if as_csv and as_json:
        raise typer.BadParameter("Give --csv or --json, not both.")
    filters = [each for each in where or () if each.lstrip().startswith("{")]
    values = [each for each in where or () if each not in filters]
    if schema is None and (values or search or as_csv):
        raise typer.BadParameter("Name a schema. `pagetrail rows` lists them.")

    async def action(of: "AsyncCollection") -> None:
        documents = only(doc, filters, as_of)
        if schema is None:
            return _show_schemas(await of.row_schemas(**documents), as_json)
        found = await of.rows(schema, pairs("--where", "FIELD=VALUE", values), search=search, k=k, **documents)
        if as_csv:
            return write(await of.rows_as_csv(schema, found))
        if not found:
            say("No rows.", stderr=True)
        return emit(found) if as_json else _show(found)

    run_in(user, collection, action)


def _show_schemas(found: "list[RowSchema]", as_json: bool) -> None:
    if not found:
        say("The collection has no rows. A flow with a `rows` processor, such as text-rows, makes them.", stderr=True)
    for each in found:
        emit([each]) if as_json else say(f"{each.name:<16} {', '.join(field.name for field in each.fields)}")


def _show(found: "list[MergedRow]") -> None:
    from pagetrail.api.wording import shown_value as shown

    for row in found:
        say(" · ".join(f"{name}: {shown(value)}" for name, value in row.values.items() if value is not None), "bold")
        for each in row.evidence:
            say(indented(f"“{each.quote}” ({citation(each.doc_id, each.clause_id, each.page_nums)})"))
        for claim in row.conflicts:
            sources = "; ".join(citation(each.doc_id, each.clause_id, each.page_nums) for each in claim.evidence)
            say(indented(f"Conflict: {claim.field} is {shown(claim.value)} in {sources}"), "yellow")


@app.command()
def rejected(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="Only this document.")] = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List the facts and rows that a model gave and the checks threw out, with the reason for each."""

    found = run_in(user, collection, lambda of: of.rejected(**only([doc_id] if doc_id else None, where, as_of)))
    if as_json:
        return emit(found)
    if not found:
        say("Nothing was rejected.", stderr=True)
    for each in found:
        say(f"{each.chunk_id} ({each.mode}): {each.reason}", "bold")
        if each.item:
            say(indented(each.item))
    return None
