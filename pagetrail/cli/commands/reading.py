"""Commands that show one document, or how all of them stand."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, DocId, Json, User, app, run_in, run_with
from pagetrail.cli.output import citation, emit, exit_if_failed, indented, say, show_status, write

if TYPE_CHECKING:
    from streams.pipeline import Pipeline
    from streams.records import Scope


@app.command()
def status(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="By default, every document.")] = None,
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Show how documents stand."""
    # Scripts poll this, so it loads less than the whole library.
    from streams.documents import status as query
    from streams.names import check_scope
    from streams.records import Scope
    from streams.services import Services, open_services

    async def action(services: Services) -> None:
        scope = check_scope(Scope(user, collection))
        found = (
            [await query.status(services, scope, doc_id)]
            if doc_id
            else [s async for s in query.statuses(services, scope)]
        )
        for each in found:
            show_status(each, as_json)
        if not found:
            say(f"The collection {collection!r} has no documents. Add some with `pagetrail ingest PATH`.", stderr=True)
        exit_if_failed(found)

    run_with(open_services, action)


@app.command()
def pages(doc_id: DocId, collection: Collection = "default", user: User = "default", as_json: Json = False) -> None:
    """List a document's pages, with their text and images."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.documents import content as documents

        found = await documents.pages(library.view(scope), doc_id)
        if as_json:
            return emit(found)
        for page in found:
            notes = (page.label and f"printed as {page.label}", page.ocr and "OCR", page.warning, page.error)
            say(" · ".join([page.page_id, *[note for note in notes if note]]), "bold")
            if page.image_path:
                say(indented(library.services.stores.objects.address(page.image_path)), "dim")
            say(indented(page.text) + "\n")
        return None if found else say(f"{doc_id} has no pages. `pagetrail text` shows it.", stderr=True)

    run_in(user, collection, action)


@app.command()
def chunks(doc_id: DocId, collection: Collection = "default", user: User = "default", as_json: Json = False) -> None:
    """List a document's chunks, with their clauses, pages and boxes."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.documents import content as documents

        async for chunk in documents.chunks(library.view(scope), doc_id):
            if as_json:
                emit([chunk])
            else:
                say(citation(chunk.chunk_id, chunk.clause_id, chunk.page_nums), "bold")
                say(indented(chunk.content) + "\n")

    run_in(user, collection, action)


@app.command()
def text(doc_id: DocId, collection: Collection = "default", user: User = "default", as_json: Json = False) -> None:
    """Print a document's whole text, exactly: all offsets count in it."""
    from streams.documents import content as documents

    whole = run_in(user, collection, lambda library, scope: documents.text(library.view(scope), doc_id))
    emit([{"doc_id": doc_id, "text": whole}]) if as_json else write(whole.encode())


@app.command()
def get(
    name: Annotated[str, typer.Argument(metavar="ID_OR_IMAGE_PATH", help="Such as DOC, DOC/p5, DOC/p5/c2.")],
    collection: Collection = "default",
    user: User = "default",
) -> None:
    """Print the stored bytes of a document, page, chunk or page image."""
    from streams.documents import content as documents

    async def action(library: "Pipeline", scope: "Scope") -> bytes:
        root = library.services.stores.objects.address("").rstrip("/") + "/"
        return await documents.get(library.view(scope), name.removeprefix(root))

    write(run_in(user, collection, action))
