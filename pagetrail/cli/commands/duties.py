"""Commands for the register of duties and its review."""

import sys
from getpass import getuser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, DocId, Json, User, Where, only
from pagetrail.cli.output import citation, count, emit, indented, say, write

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.api.duties import Entered
    from pagetrail.results import Duty, UnreadSentence

Applies = Annotated[bool | None, typer.Option("--applies/--does-not-apply", help="Whether it applies to you.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who says so, for the history. [default: your login]")]
Owner = Annotated[str | None, typer.Option(help='Who sees to it; "" for nobody.')]
Note = Annotated[str | None, typer.Option(help='Any text; "" clears it.')]
Party = Annotated[str | None, typer.Option(help="Who is bound.")]
Action = Annotated[str | None, typer.Option(help="What is to be done.")]
Conditions = Annotated[list[str] | None, typer.Option("--condition", help='Repeat it for each; "" for none.')]
Exceptions = Annotated[list[str] | None, typer.Option("--exception", help='Repeat it for each; "" for none.')]
Deadlines = Annotated[list[str] | None, typer.Option("--deadline", help='Repeat it for each; "" for none.')]
KINDS = "must, must_not, may or right"

_COLOURS = {"confirmed": "green", "rejected": "red", "recheck": "yellow", "obsolete": "dim"}


@app.command()
def duties(
    party: Annotated[str | None, typer.Option(help="Only parties whose name has these words.")] = None,
    kind: Annotated[str | None, typer.Option(help=f"Only {KINDS}.")] = None,
    state: Annotated[
        str | None, typer.Option("--state", "--review", help="unreviewed, confirmed, rejected, recheck or obsolete.")
    ] = None,
    owner: Annotated[str | None, typer.Option(help="Only those of this owner.")] = None,
    applies: Applies = None,
    contains: Annotated[str | None, typer.Option(help="Only those with these words.")] = None,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    unread: Annotated[
        bool, typer.Option("--unread", help="List the sentences with a modal that gave no duty.")
    ] = False,
    form: Annotated[str | None, typer.Option("--format", metavar="csv|xlsx", help="Print a spreadsheet.")] = None,
    url: Annotated[str | None, typer.Option(help="The web app's address, for the spreadsheet's links.")] = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List who must, must not or may do what, with conditions, exceptions, deadlines and reviews."""
    if form and as_json:
        raise typer.BadParameter("Give --format or --json, not both.")
    if unread and (party or kind or state or owner or contains or form or applies is not None):
        raise typer.BadParameter("--unread takes only --doc, --where and --as-of.")
    if form == "xlsx" and sys.stdout.isatty():
        raise typer.BadParameter("Send the workbook to a file: > duties.xlsx")

    async def action(of: "AsyncCollection") -> None:
        documents = only(doc, where, as_of)
        if unread:
            return _show_unread(await of.unread_sentences(**documents), as_json)
        found = await of.duties(
            party, kind=kind, state=state, owner=owner, applies=applies, contains=contains, **documents
        )
        if form:
            return write(await of.duties_as_sheet(found, form, url))
        if not found:
            say("No duties.", stderr=True)
        return _show(found, as_json)

    run_in(user, collection, action)


@app.command()
def review(
    duty_id: Annotated[str, typer.Argument(metavar="DUTY_ID", help="As `duties` lists it.")],
    state: Annotated[str | None, typer.Option(help="confirmed, rejected or unreviewed.")] = None,
    owner: Owner = None,
    note: Note = None,
    applies: Applies = None,
    party: Party = None,
    kind: Annotated[str | None, typer.Option(help=f"{KINDS}.")] = None,
    action: Action = None,
    conditions: Conditions = None,
    exceptions: Exceptions = None,
    deadlines: Deadlines = None,
    revision: Annotated[int | None, typer.Option(min=0, help="Refuse if these fields changed after it.")] = None,
    by: By = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Confirm, reject or correct a duty, or give it an owner or a note. With no option, show it and its history."""
    entered: Entered = {"state": state, "owner": owner, "note": note, "applies": applies, "party": party, "kind": kind}
    entered |= {"action": action, "conditions": conditions, "exceptions": exceptions, "deadlines": deadlines}
    found = run_in(user, collection, lambda of: of.review(duty_id, by=_name(by), revision=revision, **entered))
    _show([found], as_json)
    if found.review and not as_json:
        _show_history(found)


@app.command("add-duty")
def add_duty(
    doc_id: DocId,
    quote: Annotated[str, typer.Argument(help="The duty's words in the document.")],
    kind: Annotated[str, typer.Option(help=f"{KINDS}.")],
    party: Party = None,
    action: Action = None,
    conditions: Conditions = None,
    exceptions: Exceptions = None,
    deadlines: Deadlines = None,
    owner: Owner = None,
    note: Note = None,
    start_pos: Annotated[int | None, typer.Option(min=0, help="Where the words start, if they repeat.")] = None,
    by: By = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Add a duty that was missed."""
    entered: Entered = {"owner": owner, "note": note, "party": party, "kind": kind, "action": action}
    entered |= {"conditions": conditions, "exceptions": exceptions, "deadlines": deadlines}
    found = run_in(
        user, collection, lambda of: of.add_duty(doc_id, quote, start_pos=start_pos, by=_name(by), **entered)
    )
    _show([found], as_json)


@app.command("import-reviews")
def import_reviews(
    file: Annotated[Path, typer.Argument(help="A register from `duties --format`, as CSV or XLSX.")],
    by: By = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Take in the edits that were made in an exported register. Exits 1 if a row was refused."""
    report = run_in(user, collection, lambda of: of.import_reviews(file, by=_name(by)))
    for each in report.problems:
        say(f"Row {each.row}: {each.message}", "red", stderr=True)
    summary = f"{count(report.changed, 'row')} changed, {report.added:,} added, {report.unchanged:,} as before"
    emit([report]) if as_json else say(f"{summary}, {len(report.problems):,} refused.")
    if report.problems:
        raise typer.Exit(1)


def _name(given: str | None) -> str | None:
    try:
        return given or getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return None


def _line(label: str, text: str | None, style: str | None = None) -> None:
    if text:
        say(indented(f"{label}{' '.join(text.split())}"), style)


def _show(found: "list[Duty]", as_json: bool) -> None:
    if as_json:
        return emit(found)
    for duty in found:
        pages = duty.evidence[0].page_nums if duty.evidence else []
        say(f"{citation(duty.title, duty.pinpoint, pages)}  {duty.duty_id}", "bold")
        said = ": ".join(filter(None, (duty.lead_in, duty.action)))
        _line("", f"{duty.party or '(no party named)'} · {duty.kind.replace('_', ' ').upper()} · {said}")
        for label, texts in (
            ("Condition", duty.conditions),
            ("Exception", duty.exceptions),
            ("Deadline", duty.deadlines),
        ):
            for each in texts:
                _line(f"{label}: ", each)
        _line("Penalty: ", ", ".join(each.pinpoint for each in duty.penalties))
        if review := duty.review:
            applies = {True: "applies", False: "does not apply", None: None}[review.applies]
            entered = filter(None, (review.state, applies, review.owner, review.note))
            _line("Review: ", " · ".join(entered), _COLOURS.get(review.state))
            _line("Changed: ", "; ".join(f"“{each.removed}” → “{each.added}”" for each in review.edits), "yellow")
    return None


def _show_history(duty: "Duty") -> None:
    from datetime import datetime

    for change in duty.review.history if duty.review else ():
        who = "the text changed" if change.automatic else change.by or "somebody"
        values = ", ".join(f"{field}={'' if value is None else value}" for field, value in change.values.items())
        _line(f"{datetime.fromtimestamp(change.at / 1e6):%Y-%m-%d %H:%M} ", f"{who}: {values}", "dim")


def _show_unread(found: "list[UnreadSentence]", as_json: bool) -> None:
    if as_json:
        return emit(found)
    if not found:
        say("Every sentence with a modal gave a duty.", stderr=True)
    for each in found:
        say(citation(each.title, each.pinpoint, each.evidence[0].page_nums), "bold")
        _line("", each.sentence)
    return None
