"""Commands for the versions of a law."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, DocId, Json, User, Where, only
from pagetrail.cli.output import citation, emit, indented, say, write

if TYPE_CHECKING:
    from pagetrail.results import Difference, FeedEntry, Impact, Status, WordEdit, Wording

T = TypeVar("T")

OldId = Annotated[str, typer.Argument(metavar="OLD_ID")]
NewId = Annotated[str, typer.Argument(metavar="NEW_ID")]

_LEADS_TO = {
    "changed_words": "The citation now names changed words.",
    "another_provision": "The citation now names another provision.",
    "nothing": "The citation now names nothing.",
}


def _print(found: Sequence[T], as_json: bool, show: Callable[[T], None], nothing: str = "") -> None:
    if not found:
        say(nothing, stderr=True)
    if as_json:
        return emit(found)
    for each in found:
        show(each)
    return None


def _show_version(each: "Status") -> None:
    standing = (each.standing or "").replace("_", " ") if each.live_run_id else each.state
    say(f"{each.effective or '?'!s:<10}  {standing:<16}  {each.doc_id}{f'  until {each.until}' if each.until else ''}")


def _show_edits(edits: "Sequence[WordEdit]") -> None:
    for edit in edits:
        why = "" if edit.kind == "wording" else f"  ({edit.kind})"
        place = edit.new_place if edit.old_place and edit.new_place else None
        if where := citation("", place.pinpoint, place.page_nums) + why if place else "":
            say(indented(where.strip()), "dim")
        for sign, words, colour in (("-", edit.removed, "red"), ("+", edit.added, "green")):
            if words:
                say(indented(f"{sign} {' '.join(words.split())}"), colour)


def _show_difference(each: "Difference") -> None:
    if each.change != "unchanged":
        names = [place.pinpoint or "Paragraph" for place in (each.old_place, each.new_place) if place]
        say(f"{' → '.join(dict.fromkeys(names))}: {', '.join([each.change, *each.notes])}", "bold")
        _show_edits(each.edits)


@app.command()
def versions(
    work: Annotated[str | None, typer.Argument(metavar="[WORK]", help="Without one, lists the works.")] = None,
    as_of: Annotated[str | None, typer.Option("--as-of", metavar="DATE", help="How each stands on this day.")] = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List the versions of a law, oldest first."""
    if work is None:
        names = [{"work": name} for name in run_in(user, collection, lambda of: of.works())]
        return _print(names, as_json, lambda each: say(each["work"]), "No works. `set --work` gives a document one.")
    return _print(run_in(user, collection, lambda of: of.versions(work, as_of=as_of)), as_json, _show_version)


@app.command()
def diff(
    old: OldId,
    new: NewId,
    whole_text: Annotated[bool, typer.Option("--whole-text", help="Also titles, headings and preambles.")] = False,
    form: Annotated[
        Literal["csv", "xlsx", "html"] | None, typer.Option("--format", help="Print a table, or a redline.")
    ] = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Compare two documents clause by clause and word by word."""
    if form and as_json:
        raise typer.BadParameter("Give --format or --json, not both.")
    if form == "xlsx" and sys.stdout.isatty():
        raise typer.BadParameter("A spreadsheet cannot be shown here. Save it, as with `> changes.xlsx`.")
    if form:
        return write(run_in(user, collection, lambda of: of.diff_file(old, new, form)))
    found = run_in(user, collection, lambda of: of.diff(old, new, whole_text=whole_text))
    _print(found, as_json, _show_difference, "Neither document has any text.")
    if found and not as_json:
        counts = Counter(each.change for each in found).most_common()
        say(", ".join(f"{number:,} {change}" for change, number in counts) + ".", "dim", stderr=True)
    return None


@app.command()
def history(
    cited: Annotated[str, typer.Argument(metavar="CITATION", help="As `cite` takes it.")],
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Follow a provision through all the versions of its law, whatever numbers it had."""

    def show(each: "Wording") -> None:
        say("  ".join(filter(None, (str(each.effective or "?"), each.doc_id, each.pinpoint, each.change))), "bold")
        if each.content and each.change in (None, "inserted"):
            say(indented(each.content))
        _show_edits(each.edits)

    _print(run_in(user, collection, lambda of: of.history(cited, **only(doc, where, as_of))), as_json, show)


@app.command()
def impact(
    old: OldId,
    new: NewId,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List the citations in other documents that a new version leaves pointing at different words."""

    def show(each: "Impact") -> None:
        say(f"{citation(each.title, each.pinpoint, each.evidence[0].page_nums)}: “{each.evidence[0].quote}”", "bold")
        moved = f" It is now {', '.join(each.now)}." if each.now and each.now != [each.target] else ""
        say(indented(f"{each.target} was {each.change.replace('+', ' and ')}.{moved} {_LEADS_TO[each.leads_to]}"))

    found = run_in(user, collection, lambda of: of.impact(old, new, **only(doc, where, as_of)))
    _print(found, as_json, show, "No other document cites a provision that changed.")


@app.command()
def suggestions(
    doc: Doc = None, where: Where = None, collection: Collection = None, user: User = "default", as_json: Json = False
) -> None:
    """List the documents that look like a version of another, with the dates that their texts give."""
    found = run_in(user, collection, lambda of: of.suggestions(**only(doc, where, None)))
    _print(found, as_json, lambda each: say(each.notice), "No document without a work looks like another.")


@app.command()
def accept(
    doc_id: DocId,
    effective: Annotated[str | None, typer.Option(metavar="DATE", help="Its first day in force.")] = None,
    other_effective: Annotated[str | None, typer.Option(metavar="DATE", help="That of the one it looks like.")] = None,
    work: Annotated[str | None, typer.Option(metavar="NAME", help="A name for a new work.")] = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Accept that a document is a version of the one that it looks like."""
    given = {"effective": effective, "other_effective": other_effective, "work": work}
    found = run_in(user, collection, lambda of: of.accept(doc_id, **given))
    if not as_json:
        say(f"Versions of the work “{found[0].work}”:")
    _print(found, as_json, _show_version)


@app.command()
def changes(
    work: Annotated[str | None, typer.Option(metavar="NAME", help="Only those of this work.")] = None,
    after: Annotated[int, typer.Option(min=0, metavar="POSITION", help="Only those published since.")] = 0,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Read the feed of provision changes, as on the provision-changes topic."""

    def show(each: "FeedEntry") -> None:
        names = " → ".join(dict.fromkeys(filter(None, (each.old, each.new)))) or "Paragraph"
        outcome = "withdrawn" if each.withdrawn else each.change
        say(f"{each.position:<6} {each.old_doc_id} → {each.new_doc_id}  {names}: {outcome}")

    _print(run_in(user, collection, lambda of: of.changes(work=work, after=after)), as_json, show, "No changes.")
