"""Commands that check the stores, and copy them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run
from pagetrail.cli.options import Json, OfCollection, OfUser
from pagetrail.cli.output import count, emit, say

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary
    from pagetrail.results import Backup, Problem

Folder = Annotated[Path, typer.Argument(metavar="FOLDER")]


@app.command()
def verify(
    repair: Annotated[bool, typer.Option("--repair", help="Rebuild all that derives from the sources.")] = False,
    user: OfUser = None,
    collection: OfCollection = None,
    as_json: Json = False,
) -> None:
    """Compare the stores with the catalog, by default for every user and collection."""

    async def action(library: "AsyncLibrary") -> "list[Problem]":
        from pagetrail.cli.progress import QuietDisplay

        with QuietDisplay(as_json, library.settings.runner == "embedded") as display:
            return await library.verify(repair=repair, user=user, collection=collection, listener=display)

    problems = run(action)
    if as_json:
        emit(problems)
    for each in () if as_json else problems:
        state, colour = ("repaired", "green") if each.repaired else ("lost", "red")
        say(f"{state:<10} {each.doc_id} ({each.user}, {each.collection}): {each.problem}", colour)
    remaining = [each for each in problems if not each.repaired]
    hint = " `pagetrail verify --repair` rebuilds what it can." if remaining and not repair else ""
    say(f"{count(len(remaining), 'problem')}{' left' * repair}.{hint}", "dim", stderr=True)
    if remaining:
        raise typer.Exit(1)


def _show(done: str, copy: "Backup", as_json: bool) -> None:
    emit([copy]) if as_json else say(f"{done} {count(copy.documents, 'document')} and {count(copy.objects, 'object')}.")
    for warning in copy.warnings:
        say(warning, "yellow", stderr=True)


@app.command()
def backup(folder: Folder, as_json: Json = False) -> None:
    """Copy the whole store into a new folder, while work goes on."""
    _show("Backed up", copy := run(lambda library: library.backup(folder)), as_json)
    if copy.warnings:
        raise typer.Exit(1)


@app.command()
def restore(folder: Folder, as_json: Json = False) -> None:
    """Load a backup into an empty store of any kind."""
    _show("Restored", run(lambda library: library.restore(folder)), as_json)
