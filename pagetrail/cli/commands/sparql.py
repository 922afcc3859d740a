"""The command that queries the graph."""

import sys
from typing import Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, Json, User, Where, only
from pagetrail.cli.output import emit, say


@app.command()
def sparql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="In SPARQL 1.1. `-` reads it from standard input.")],
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Query the graph with SPARQL."""
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig") if query == "-" else query
    except UnicodeDecodeError:
        raise typer.BadParameter("The query is not UTF-8 text. Save it as UTF-8.") from None
    found = run_in(user, collection, lambda of: of.sparql(text, **only(doc, where, as_of)))
    if not found:
        return say("The query has no solutions.", stderr=True)
    if as_json:
        return emit(found)
    say("\t".join(found[0]), "bold")
    for solution in found:
        say("\t".join(" ".join((value or "").split()) for value in solution.values()))
    return None
