"""The command that searches chunks."""

import io
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, Json, User, Where, only
from pagetrail.cli.output import citation, emit, indented, say
from pagetrail.errors import UsageError

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.results import Hit


def _queries_from_stdin() -> Iterator[str]:
    """Each as soon as its line has come, so that a script can keep one warm process."""
    for line in io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", errors="replace"):
        if "\ufffd" in line or "\0" in line:
            raise UsageError("The queries on standard input are not UTF-8 text. Save them as UTF-8.")
        if query := line.strip():
            yield query


def _show(of: "AsyncCollection", hits: "list[Hit]", full: bool, several: bool) -> None:

    for rank, hit in enumerate(hits, 1):
        place = f" ({hit.collection})" if several else ""
        say(f"{rank}. {citation(hit.title, hit.pinpoint or hit.clause_id, hit.page_nums)}{place}", "bold")
        say(indented(hit.content if full else hit.excerpt()))
        images = map(of.address, hit.page_image_paths)
        say(indented("\n".join((hit.chunk_id, *images))) + "\n", "dim")


@app.command()
def search(
    query: Annotated[str, typer.Argument(help="What to look for; - reads one query a line.")],
    k: Annotated[int, typer.Option("-k", min=1, max=1000, help="How many hits.")] = 10,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    clause: Annotated[str | None, typer.Option(help="Only in this clause, such as 第4条 or 'Article 17'.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Print long passages whole.")] = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Search by keywords and meaning. A clause that the query names comes first. -c may be repeated."""
    first, *also = collection or ["default"]

    async def action(of: "AsyncCollection") -> None:

        for each in _queries_from_stdin() if query == "-" else [query]:
            hits = await of.search(each, k, clause=clause, also=also, **only(doc, where, as_of))
            if not hits:
                say(f"Nothing found for {each!r}.", stderr=True)
            elif as_json:
                emit(hits)
            else:
                if query == "-":
                    say(f"{each}\n", "underline")
                _show(of, hits, full, bool(also))
                sys.stdout.flush()

    run_in(user, [first], action)
