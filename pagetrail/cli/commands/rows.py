"""Commands for what a model extracted into tables, and for what was thrown out."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, Json, User, app, run_in
from pagetrail.cli.output import citation, emit, indented, say, write

if TYPE_CHECKING:
    from streams.documents.view import View
    from streams.pipeline import Pipeline
    from streams.records import Scope
    from streams.search.rows import MergedRow


@app.command()
def rows(
    schema: Annotated[str | None, typer.Argument(help="A row schema's name. Without one, lists the schemas.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Only rows with this value; may be repeated.")
    ] = None,
    search: Annotated[str | None, typer.Option(help="The best matches by keywords and meaning.")] = None,
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many rows a search gives.")] = 10,
    doc: Annotated[str | None, typer.Option(metavar="DOC_ID", help="Only as this document states them.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List, look up, search or export rows, each with the words that state it."""
    if as_csv and as_json:
        raise typer.BadParameter("Give --csv or --json, not both.")
    if schema is None and (where or search or doc or as_csv):
        raise typer.BadParameter("Name a schema. `pagetrail rows` lists them.")
    conditions = _conditions(where or [])

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.search import row_export
        from streams.search import rows as query

        view = library.view(scope)
        if schema is None:
            return await _list_schemas(view, as_json)
        if search is None:
            found = await query.rows(view, schema, conditions, doc)
        else:
            found = await query.search_rows(view, schema, search, k, conditions, doc)
        if as_csv:  # Without the byte order mark, Excel takes UTF-8 for a local code page.
            return write(row_export.as_csv(await query.schema_of(view, schema), found).encode("utf-8-sig"))
        if not found:
            say("No rows.", stderr=True)
        return emit(found) if as_json else _show(found)

    run_in(user, collection, action)


def _conditions(given: list[str]) -> dict[str, str]:
    conditions = {}
    for each in given:
        name, equals, value = map(str.strip, each.partition("="))
        if not equals or name in conditions:
            raise typer.BadParameter(f"--where takes FIELD=VALUE, once for a field, unlike {each!r}.")
        conditions[name] = value
    return conditions


async def _list_schemas(view: "View", as_json: bool) -> None:
    from streams.search.rows import schemas

    if not (found := await schemas(view)):
        say("The collection has no rows. A flow with a `rows` processor, such as text-rows, makes them.", stderr=True)
    for each in found:
        emit([each]) if as_json else say(f"{each.name:<16} {', '.join(field.name for field in each.fields)}")


def _show(found: "list[MergedRow]") -> None:
    from streams.search.row_export import shown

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
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List the facts and rows that a model gave and the checks threw out, with the reason for each."""
    from streams.documents import rejected as query

    found = run_in(user, collection, lambda library, scope: query.rejected(library.view(scope), doc_id))
    if as_json:
        return emit(found)
    if not found:
        say("Nothing was rejected.", stderr=True)
    for each in found:
        say(f"{each.chunk_id} ({each.mode}): {each.reason}", "bold")
        if each.item:
            say(indented(each.item))
    return None
