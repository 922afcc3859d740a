"""Commands for dead letters and the sweep."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run
from pagetrail.cli.options import Json, OfCollection, OfUser
from pagetrail.cli.output import count, emit, exit_if_failed, say, show_status, write

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary
    from pagetrail.results import DeadLetter

letters = typer.Typer()
app.add_typer(letters, name="dead-letters")

LetterIds = Annotated[list[str], typer.Argument(metavar="ID...", help="As `dead-letters` lists them.")]


def _show(letter: "DeadLetter", as_json: bool) -> None:
    from datetime import datetime

    from msgspec.structs import asdict

    owner = letter.metadata
    if as_json:
        fields = {name: value for name, value in asdict(letter).items() if name not in ("value", "key", "headers")}
        headers = {name: value.decode(errors="replace") for name, value in letter.headers.items()}
        return emit([{**fields, "headers": headers, "doc_id": owner and owner.id}])
    place = "/".join(str(part) for part in (letter.topic, letter.partition, letter.offset) if part is not None)
    say(f"{letter.id}  {datetime.fromtimestamp(letter.at / 1e6):%Y-%m-%d %H:%M:%S}  {letter.stage} on {place}", "bold")
    return say(f"   {f'{owner.id} ({owner.user}, {owner.collection}): ' if owner else ''}{letter.reason}")


@letters.command("list")
def list_letters(user: OfUser = None, collection: OfCollection = None, as_json: Json = False) -> None:
    """List dead letters, with their reasons."""

    async def action(library: "AsyncLibrary") -> None:

        shown = 0
        for letter in await library.dead_letters():
            owner = letter.metadata
            if user in (None, owner and owner.user) and collection in (None, owner and owner.collection):
                _show(letter, as_json)
                shown += 1
        say(f"{count(shown, 'dead letter')}.", "dim", stderr=True)

    run(action)


@letters.callback(invoke_without_command=True)
def dead_letters(
    context: typer.Context, user: OfUser = None, collection: OfCollection = None, as_json: Json = False
) -> None:
    """List, show and replay the messages that could not be processed."""
    if context.invoked_subcommand is None:
        list_letters(user, collection, as_json)


@letters.command()
def show(
    letter_id: Annotated[str, typer.Argument(metavar="ID")],
    raw: Annotated[bool, typer.Option("--raw", help="Print the message's bytes and nothing else.")] = False,
    as_json: Json = False,
) -> None:
    """Show a dead letter and the start of its message."""

    letter = run(lambda library: library.dead_letter(letter_id))
    message = letter.value or b""
    if raw:
        return write(message)
    _show(letter, as_json)
    return None if as_json else say(f"   {count(len(message), 'byte')}: {message[:400]!r}")


@letters.command()
def replay(letter_ids: LetterIds, as_json: Json = False) -> None:
    """Try again, once the cause is mended. Waits for the documents that the letters belong to."""
    results = run(lambda library: library.replay(letter_ids))
    say(f"Replayed {', '.join(letter_ids)}.", stderr=True)
    for each in results:
        show_status(each, as_json)
    exit_if_failed(results)


@letters.command()
def discard(letter_ids: LetterIds) -> None:
    """Remove dead letters that need no replay."""
    run(lambda library: library.discard(letter_ids))


@app.command()
def sweep(as_json: Json = False) -> None:
    """Free the storage of replaced and deleted documents now, without the grace period for readers."""
    purged = run(lambda library: library.sweep())
    emit([{"runs": purged}]) if as_json else say(f"Swept {count(purged, 'run')}.")
