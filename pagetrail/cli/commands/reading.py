"""Commands that show one document, or how all of them stand."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run, run_in
from pagetrail.cli.options import AsOf, Collection, DocId, Json, User, Where, only
from pagetrail.cli.output import PAGE, citation, count, emit, exit_if_failed, indented, say, show_status, write

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.results import Status


@app.command()
def status(
    doc_id: Annotated[str | None, typer.Argument(metavar="[DOC_ID]", help="By default, every document.")] = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Show how documents stand."""

    async def action(of: "AsyncCollection") -> "list[Status]":
        if doc_id and not (where or as_of):
            return [await of.document(doc_id)]
        found = await of.documents(**only([doc_id] if doc_id else None, where, as_of))
        if not found and (where or as_of):
            say("No document matches.", stderr=True)
        elif not found:
            lead = "" if found.warnings else f"The collection {of.name!r} has no documents. "
            say(f"{lead}Add some with `pagetrail ingest PATH`.", stderr=True)
        return [*found]

    found = run_in(user, collection, action)
    for each in found:
        show_status(each, as_json)
    if behind := sum(bool(each.behind) for each in found):
        say(f"{count(behind, 'document')} behind: see `pagetrail upgrade --dry-run`.", "dim", stderr=True)
    exit_if_failed(found)


@app.command()
def collections(user: User = "default", as_json: Json = False) -> None:
    """List the collections, each with its embedding model."""
    found = run(lambda library: library.collections(), user)
    for each in found:
        moving = f", moving from {', '.join(each.moving_from)}" if each.moving_from else ""
        emit([each]) if as_json else say(f"{each.name:<16} {each.model}{moving}")
    if not found:
        say("There are no collections. One comes into being with its first document.", stderr=True)


@app.command()
def pages(doc_id: DocId, collection: Collection = None, user: User = "default", as_json: Json = False) -> None:
    """List a document's pages, with their text and images."""

    async def action(of: "AsyncCollection") -> None:
        found = await (await of.document(doc_id)).list_pages()
        if as_json:
            return emit(found)
        for page in found:
            notes = (page.label and f"printed as {page.label}", page.ocr and "OCR", page.warning, page.error)
            say(" · ".join([page.page_id, *[note for note in notes if note]]), "bold")
            if page.image_path:
                say(indented(of.address(page.image_path)), "dim")
            say(indented(page.text) + "\n")
        return None if found else say(f"{doc_id} has no pages. `pagetrail text` shows it.", stderr=True)

    run_in(user, collection, action)


@app.command()
def chunks(doc_id: DocId, collection: Collection = None, user: User = "default", as_json: Json = False) -> None:
    """List a document's chunks, with their clauses, pages and boxes."""

    async def action(of: "AsyncCollection") -> None:
        document, after = await of.document(doc_id), "0"
        while after:
            found = await document.list_chunks(PAGE, after)
            for chunk in found:
                if as_json:
                    emit([chunk])
                else:
                    say(citation(chunk.chunk_id, chunk.clause_id, chunk.page_nums), "bold")
                    say(indented(chunk.content) + "\n")
            after = found.next or ""

    run_in(user, collection, action)


@app.command()
def text(doc_id: DocId, collection: Collection = None, user: User = "default", as_json: Json = False) -> None:
    """Print a document's whole text, exactly: all offsets count in it."""

    async def action(of: "AsyncCollection") -> str:
        return await (await of.document(doc_id)).text()

    whole = run_in(user, collection, action)
    emit([{"doc_id": doc_id, "text": whole}]) if as_json else write(whole.encode())


@app.command()
def get(
    name: Annotated[str, typer.Argument(metavar="ID_OR_IMAGE_PATH", help="Such as DOC, DOC/p5, DOC/p5/c2.")],
    collection: Collection = None,
    user: User = "default",
) -> None:
    """Print the stored bytes of a document, page, chunk or page image."""

    async def action(of: "AsyncCollection") -> None:
        async for piece in await of.stream(name):
            write(piece)

    run_in(user, collection, action)
