"""Commands that process stored documents again, or delete them."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pagetrail.cli.app import app, chosen, run, run_shown
from pagetrail.cli.options import Collection, DocId, FlowName, Json, NoWait, User
from pagetrail.cli.output import count, emit, exit_if_failed, say, show_deleted
from pagetrail.errors import UsageError

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary
    from pagetrail.results import Upgrade


@app.command()
def process(
    doc_id: DocId,
    flow: FlowName = None,
    force: Annotated[bool, typer.Option("--force", help="Redo every part, by default with its own flow.")] = False,
    source: Annotated[
        str | None, typer.Option("--from", metavar="COLLECTION", help="Whose file, where the id names several.")
    ] = None,
    no_wait: NoWait = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Process a stored document with another flow, or into another collection."""
    result = run_shown(
        user,
        collection,
        as_json,
        lambda into, display: into.process(
            doc_id, flow=flow, force=force, from_collection=source, wait=not no_wait, listener=display
        ),
    )
    exit_if_failed([result])


@app.command()
def retry(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="By default, all that are not done.")] = None,
    no_wait: NoWait = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Finish documents that were cut short, and redo what failed."""
    exit_if_failed(
        run_shown(user, collection, as_json, lambda of, display: of.retry(doc_id, wait=not no_wait, listener=display))
    )


@app.command()
def upgrade(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="By default, all that are behind.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what is behind.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="In all of the user's collections.")] = False,
    model: Annotated[str | None, typer.Option(help="Move the collection to this embedding model.")] = None,
    pooling: Annotated[Literal["mean", "cls", "last"] | None, typer.Option(help="With --model.")] = None,
    query_prefix: Annotated[str | None, typer.Option(help="With --model.")] = None,
    passage_prefix: Annotated[str | None, typer.Option(help="With --model.")] = None,
    served: Annotated[bool, typer.Option("--served", help="The model is on embeddings.base_url.")] = False,
    no_wait: NoWait = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Redo the parts of documents that are behind. They keep their flows, and stay searchable meanwhile."""

    async def action(library: "AsyncLibrary") -> "list[Upgrade]":
        from pagetrail.cli.progress import QuietDisplay

        if model is None and (pooling or query_prefix is not None or passage_prefix is not None or served):
            raise UsageError("--pooling, --query-prefix, --passage-prefix and --served go with --model.")
        if (model is not None and dry_run) or (doc_id and (everywhere or model is not None)):
            raise UsageError("--model does not go with --dry-run, and a document's id with neither --model nor --all.")
        results: list[Upgrade] = []
        for name in [each.name for each in await library.collections()] if everywhere else [chosen(collection)]:
            of = library.collection(name)
            if model is not None:
                await of.set_model(
                    model, pooling=pooling, query_prefix=query_prefix, passage_prefix=passage_prefix, served=served
                )
            with QuietDisplay(as_json, library.settings.runner == "embedded") as display:
                results += await of.upgrade(doc_id, dry_run=dry_run, wait=not no_wait, listener=display)
        return results

    results = run(action, user)
    if as_json:
        emit(results)
    for each in () if as_json else results:
        say(f"{'behind' if each.behind else each.state:<10} {each.doc_id}  {', '.join(each.parts)}")
        if each.error and not dry_run:
            say(f"{'':<10} {each.error}", "dim")
    if dry_run or not results:
        say(f"{count(len(results), 'document')} behind.", "dim", stderr=True)
    elif any(each.behind or each.error for each in results):
        raise typer.Exit(1)


@app.command()
def delete(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete the whole collection.")] = False,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Delete a document or a collection. It is gone from every read at once, and from storage by the sweep."""

    async def action(library: "AsyncLibrary") -> None:
        of, settings = library.collection(chosen(collection)), library.settings
        if everything == (doc_id is not None):
            raise UsageError("Give a document's id, or --all for the whole collection.")
        if doc_id is not None:
            await of.delete(doc_id)
        for gone in [doc_id] if doc_id is not None else await of.delete_all():
            show_deleted(gone, as_json)
        if settings.runner == "embedded" and (grace := settings.upkeep.grace_seconds):
            say(f"Its storage is freed by the first write {grace:g} s from now, or by `pagetrail sweep`.", "dim", True)

    run(action, user)
