"""Commands that add, redo and delete documents."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, DocId, Json, User, app, run_in
from pagetrail.cli.output import exit_if_failed, say, show_deleted
from streams.errors import UsageError

if TYPE_CHECKING:
    from streams.documents.status import Status
    from streams.pipeline import Pipeline
    from streams.records import Scope

FlowName = Annotated[str | None, typer.Option("--flow", metavar="NAME_OR_FILE", help="The flow. [default: graphrag]")]
NoWait = Annotated[bool, typer.Option("--no-wait", help="Return once the documents are stored and queued.")]


def _name_or_file(flow: str | None) -> str | Path | None:
    return Path(flow) if flow and ("/" in flow or flow.lower().endswith((".yaml", ".yml", ".json"))) else flow


@app.command()
def ingest(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders and s3:// prefixes.")],
    flow: FlowName = None,
    doc_id: Annotated[str | None, typer.Option("--id", help="The id for a single file.")] = None,
    password: Annotated[str | None, typer.Option(help="Opens locked PDFs. It is never stored.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Also delete the documents whose files have gone.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Keep taking new and changed files until stopped.")] = False,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between looks, with --watch.")] = 2,
    no_wait: NoWait = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Store files and process them. A changed file replaces its document; an unchanged one costs nothing."""

    async def action(library: "Pipeline", scope: "Scope") -> "list[Status]":
        from pagetrail.cli.syncing import Sync
        from streams.feeds import Feed

        if watch and (no_wait or doc_id is not None):
            raise UsageError("--watch goes with neither --no-wait nor --id.")
        chosen = await library.flow(scope, _name_or_file(flow))
        sync = Sync(library, scope, Feed(library, scope, paths, password), chosen, prune, as_json)
        return await (sync.watch(interval) if watch else sync.once(doc_id, not no_wait))

    exit_if_failed(run_in(user, collection, action))


@app.command()
def process(
    doc_id: DocId,
    flow: FlowName = None,
    no_wait: NoWait = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Process a stored document with another flow, or into another collection."""

    async def action(library: "Pipeline", scope: "Scope") -> "list[Status]":
        from pagetrail.cli.batch import Batch

        start = partial(library.process, scope, doc_id, await library.flow(scope, _name_or_file(flow)))
        return await Batch(library, scope, as_json, not no_wait).run([start])

    exit_if_failed(run_in(user, collection, action))


@app.command()
def retry(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="By default, all that are not done.")] = None,
    no_wait: NoWait = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Finish documents that were cut short, and redo what failed."""

    async def action(library: "Pipeline", scope: "Scope") -> "list[Status]":
        from pagetrail.cli.batch import Batch
        from streams.documents.status import statuses

        ids = [doc_id] if doc_id else [s.doc_id async for s in statuses(library.services, scope) if s.state != "done"]
        return await Batch(library, scope, as_json, not no_wait).run(
            [partial(library.retry, scope, id_) for id_ in ids]
        )

    exit_if_failed(run_in(user, collection, action))


@app.command()
def delete(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete the whole collection.")] = False,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Delete a document or a collection. It is gone from every read at once, and from storage by the sweep."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.names import now

        if everything == (doc_id is not None):
            raise UsageError("Give a document's id, or --all for the whole collection.")
        if doc_id is not None:
            await library.delete(scope, doc_id)
        for gone in [doc_id] if doc_id is not None else await library.delete_collection(scope):
            show_deleted(gone, as_json)
        await library.upkeep.sweep(now())
        if not library.runner.has_workers and (grace := library.services.settings.upkeep.grace_seconds):
            say(f"Its storage is freed by the first write {grace:g} s from now, or by `pagetrail sweep`.", "dim", True)

    run_in(user, collection, action)
