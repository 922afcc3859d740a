"""Options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.errors import UsageError

if TYPE_CHECKING:
    from pagetrail.api.scopes import Only

Collection = Annotated[list[str] | None, typer.Option("--collection", "-c", help="The collection. [default: default]")]
User = Annotated[str, typer.Option("--user", "-u", help="The tenant.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
DocId = Annotated[str, typer.Argument(metavar="DOC_ID", help="A document's id, as `status` lists it.")]
NoWait = Annotated[bool, typer.Option("--no-wait", help="Return once the documents are stored and queued.")]
FlowName = Annotated[str | None, typer.Option("--flow", metavar="NAME_OR_FILE", help="The flow. [default: graphrag]")]
OfUser = Annotated[str | None, typer.Option("--user", "-u", help="Only those of this tenant's documents.")]
OfCollection = Annotated[str | None, typer.Option("--collection", "-c", help="Only those of this collection.")]

Doc = Annotated[list[str] | None, typer.Option("--doc", metavar="DOC_ID", help="Only this document; may be repeated.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="JSON", help="""Only documents with these attributes: '{"region": "CN"}'."""),
]
AsOf = Annotated[str | None, typer.Option("--as-of", metavar="DATE", help="The versions in force on this day.")]


def only(doc: list[str] | None, where: list[str] | None, as_of: str | None) -> "Only":
    """Several filters must all hold."""
    from pagetrail.api.wording import all_filters

    return {"doc": doc or None, "where": all_filters(where or []), "as_of": as_of}


def pairs(option: str, form: str, given: list[str]) -> dict[str, str]:
    found = {}
    for each in given:
        name, equals, value = map(str.strip, each.partition("="))
        if not equals or name in found:
            raise UsageError(f"{option} takes {form}, once for each name, unlike {each!r}.")
        found[name] = value
    return found
