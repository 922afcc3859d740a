"""The command that answers a question."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, Json, User, Where, only
from pagetrail.cli.output import citation, emit, indented, say

if TYPE_CHECKING:
    from pagetrail.results import Answer


def _show(answer: "Answer") -> None:
    say(answer.answer if answer.answered else answer.notice or answer.answer)
    for number, each in enumerate(answer.citations, 1):
        say(f"\n[{number}] {citation(each.title, each.pinpoint, each.page_nums)}", "bold")
        say(indented(f"“{each.quote}”"))
    if answer.answered and answer.notice:
        say(f"\n{answer.notice}", "yellow")
    if answer.answer_id:
        say(f"\nStored as {answer.answer_id}.", "dim")


@app.command()
def ask(
    question: Annotated[str, typer.Argument(help="In any language.")],
    k: Annotated[int, typer.Option("-k", min=1, max=50, help="How many passages the model reads.")] = 5,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Answer a question, with citations that are checked against the text."""

    answer = run_in(user, collection, lambda of: of.ask(question, k, **only(doc, where, as_of)))
    emit([answer]) if as_json else _show(answer)
