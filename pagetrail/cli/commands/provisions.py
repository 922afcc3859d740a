"""Commands that open provisions and follow references."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run_in
from pagetrail.cli.options import AsOf, Collection, Doc, DocId, Json, User, Where, only
from pagetrail.cli.output import PAGE, citation, count, emit, indented, say
from pagetrail.errors import UsageError

if TYPE_CHECKING:
    from pagetrail import AsyncCollection
    from pagetrail.results import ReferenceView

_OPENING = 70


@app.command()
def provisions(doc_id: DocId, collection: Collection = None, user: User = "default", as_json: Json = False) -> None:
    """List a document's clauses, paragraphs, points, recitals and annexes."""
    found = run_in(user, collection, lambda of: of.provisions(doc_id))
    if not (found or found.warnings):
        say(f"No provisions were found in {doc_id}. `pagetrail chunks` shows its text.", stderr=True)
    if as_json:
        return emit(found)
    depths: dict[str | None, int] = {None: -1}
    for each in found:
        depth = depths[each.provision_id] = depths[each.parent] + 1
        words = " ".join((each.heading or each.opening).split())
        say(
            f"{'  ' * depth}{each.pinpoint}  {words[:_OPENING]}{'…' * (len(words) > _OPENING)}",
            None if depth else "bold",
        )
    return None


def _save(path: Path, image: bytes) -> None:
    try:
        path.write_bytes(image)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
    say(f"The marked page is in {path}.", "dim", stderr=True)


@app.command()
def cite(
    words: Annotated[list[str], typer.Argument(metavar="CITATION", help='Such as "Art 6(1)(f) GDPR".')],
    png: Annotated[Path | None, typer.Option(metavar="FILE", help="Save its first page, with it marked.")] = None,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Print the provision that a citation names, with the words that lead into it."""

    async def action(of: "AsyncCollection") -> None:
        found = await of.cite(" ".join(words), **only(doc, where, as_of))
        if png:
            _save(png, await of.marked_page(found[0]))
        if as_json:
            return emit(found)
        for each in found:
            say(citation(each.title, each.pinpoint, each.page_nums), "bold")
            for text, style in ((each.lead_in, "dim"), (each.content, None), (each.closing, "dim")):
                if text:
                    say(indented(text), style)
            say(indented(" · ".join([each.doc_id, *map(of.address, each.page_image_paths[:1])])), "dim")
        return None

    run_in(user, collection, action)


def _show(each: "ReferenceView") -> None:
    target = ", ".join(filter(None, (each.law, each.target)))
    note = " (broken: the law lacks it)" if each.broken else "" if each.target_doc_id else " (not stored)"
    [evidence] = each.evidence
    say(f"{citation(each.title, each.pinpoint, evidence.page_nums)} → {target}{note}", "red" if each.broken else "bold")
    say(indented(f"“{' '.join(evidence.quote.split())}”"))


@app.command()
def references(
    to: Annotated[
        str | None, typer.Option(metavar="CITATION", help="Only to this provision or law, and to anything inside it.")
    ] = None,
    broken: Annotated[bool, typer.Option("--broken", help="Only to what a stored law lacks.")] = False,
    doc: Doc = None,
    where: Where = None,
    as_of: AsOf = None,
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """List what documents cite, or what cites a provision."""

    async def action(of: "AsyncCollection") -> None:
        listed, after = 0, None
        while True:
            page = await of.references(to=to, limit=None if to else PAGE, after=after, **only(doc, where, as_of))
            found = [each for each in page if each.broken or not broken]
            emit(found) if as_json else [*map(_show, found)]
            listed, after = listed + len(found), page.next
            if not after:
                break
        if not listed:
            say("No references found.", stderr=True)

    run_in(user, collection, action)


@app.command()
def terms(doc_id: DocId, collection: Collection = None, user: User = "default", as_json: Json = False) -> None:
    """List the terms that a document defines, with where each holds and where it is used."""
    found = run_in(user, collection, lambda of: of.terms(doc_id))
    if not found:
        say(f"No defined terms were found in {doc_id}.", stderr=True)
    if as_json:
        return emit(found)
    for each in found:
        scope = f"only in {', '.join(each.scope)}" if each.scope else None
        say(" · ".join(filter(None, (each.term, each.pinpoint, scope, count(len(each.uses), "use")))), "bold")
        say(indented(each.definition))
    return None
