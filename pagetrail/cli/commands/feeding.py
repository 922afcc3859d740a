"""Commands that add documents, and say things about them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in, run_shown, until_stopped
from pagetrail.cli.options import Collection, DocId, FlowName, Json, NoWait, User, pairs
from pagetrail.cli.output import exit_if_failed, show_status
from pagetrail.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pagetrail import AsyncCollection, Listener
    from pagetrail.api.adding import Options
    from pagetrail.results import Status

Attributes = Annotated[
    list[str] | None, typer.Option("--attr", metavar="KEY=VALUE", help="An attribute to filter by; may be repeated.")
]
Unset = Annotated[
    list[str] | None,
    typer.Option("--unset", metavar="KEY", help="Removes an attribute, or title, aliases, work, effective or until."),
]
Title = Annotated[str | None, typer.Option("--title", help="In place of the title that is found in the file.")]
Aliases = Annotated[
    list[str] | None, typer.Option("--alias", metavar="NAME", help="One more name for the law; may be repeated.")
]
Work = Annotated[str | None, typer.Option("--work", metavar="NAME", help="The law that this is a version of.")]
Effective = Annotated[str | None, typer.Option("--effective", metavar="DATE", help="Its first day in force.")]
Until = Annotated[str | None, typer.Option("--until", metavar="DATE", help="Its first day out of force.")]


def _details(attributes: list[str] | None, **others: str | list[str] | None) -> "Options":
    from pagetrail.api.wording import typed_value

    typed = {key: typed_value(value) for key, value in pairs("--attr", "KEY=VALUE", attributes or []).items()}
    return {"attributes": typed, **others}  # type: ignore[typeddict-item]


@app.command()
def ingest(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders and s3:// prefixes.")],
    flow: FlowName = None,
    doc_id: Annotated[str | None, typer.Option("--id", help="The id for a single file.")] = None,
    password: Annotated[str | None, typer.Option(help="Opens locked PDFs. It is never stored.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of the text files, such as big5, if a guess is wrong.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Also delete the documents whose files have gone.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep taking new and changed files until stopped.")] = False,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between looks, with --watch.")] = 2,
    manifest: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV with a column `file`, and one column for each key.")
    ] = None,
    attributes: Attributes = None,
    unset: Unset = None,
    title: Title = None,
    aliases: Aliases = None,
    work: Work = None,
    effective: Effective = None,
    until: Until = None,
    no_wait: NoWait = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Store files and process them. A changed file replaces its document; an unchanged one costs nothing."""

    async def action(into: "AsyncCollection", display: "Listener") -> "Sequence[Status]":
        if watch and (no_wait or doc_id is not None):
            raise UsageError("--watch goes with neither --no-wait nor --id.")
        options = _details(
            attributes, unset=unset, title=title, aliases=aliases, work=work, effective=effective, until=until
        )
        options |= {"flow": flow, "password": password, "encoding": encoding}
        if not watch:
            return await into.add_all(
                paths, id=doc_id, manifest=manifest, prune=prune, wait=not no_wait, listener=display, **options
            )
        await until_stopped(
            into.watch(paths, interval=interval, manifest=manifest, prune=prune, listener=display, **options)
        )
        return []

    exit_if_failed(run_shown(user, collection, as_json, action))


@app.command("set")
def set_details(
    doc_id: DocId,
    attributes: Attributes = None,
    unset: Unset = None,
    title: Title = None,
    aliases: Aliases = None,
    work: Work = None,
    effective: Effective = None,
    until: Until = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Change a document's attributes, title, aliases, work or dates. This starts no run."""

    async def action(of: "AsyncCollection") -> "Status":
        details = _details(
            attributes, unset=unset, title=title, aliases=aliases, work=work, effective=effective, until=until
        )
        return await (await of.document(doc_id)).set(**details)  # type: ignore[misc]

    show_status(run_in(user, collection, action), as_json)
