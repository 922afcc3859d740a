"""The command that searches chunks."""

import io
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, Json, User, app, run_in
from pagetrail.cli.output import citation, emit, indented, say
from streams.errors import UsageError

if TYPE_CHECKING:
    from streams.pipeline import Pipeline
    from streams.records import Scope
    from streams.search.hits import Hit

Doc = Annotated[str | None, typer.Option("--doc", metavar="DOC_ID", help="Only in this document.")]


def _queries_from_stdin() -> Iterator[str]:
    """Each as soon as its line has come, so that a script can keep one warm process."""
    for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace"):
        if "\ufffd" in line or "\0" in line:
            raise UsageError("The queries on standard input are not UTF-8 text. Save them as UTF-8.")
        if query := line.strip():
            yield query


def _show(library: "Pipeline", hits: "list[Hit]", full: bool) -> None:
    from streams.text.excerpts import excerpt

    for rank, hit in enumerate(hits, 1):
        say(f"{rank}. {citation(hit.title, hit.clause_id, hit.page_nums)}", "bold")
        say(indented(hit.content if full else excerpt(hit.content, hit.query)))
        images = map(library.services.stores.objects.address, hit.page_image_paths)
        say(indented("\n".join((hit.chunk_id, *images))) + "\n", "dim")


@app.command()
def search(
    query: Annotated[str, typer.Argument(help="What to look for; - reads one query a line.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many hits.")] = 10,
    doc: Doc = None,
    clause: Annotated[str | None, typer.Option(help="Only in this clause, such as 第4条 or 'Article 17'.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Print long passages whole.")] = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Search by keywords and meaning. A clause that the query names comes first."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.search.hits import search

        for each in _queries_from_stdin() if query == "-" else [query]:
            hits = await search(library.view(scope), each, k, doc, clause)
            if not hits:
                known = await library.services.catalog.collections.get(scope.user, scope.collection)
                why = "" if known else f" The collection {scope.collection!r} has no documents."
                say(f"Nothing found for {each!r}.{why}", stderr=True)
            elif as_json:
                emit(hits)
            else:
                if query == "-":
                    say(f"{each}\n", "underline")
                _show(library, hits, full)
                sys.stdout.flush()

    run_in(user, collection, action)
