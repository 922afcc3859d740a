"""Parameters that several routes share."""

from collections.abc import Collection, Iterable
from typing import Annotated

from fastapi import Depends, Path, Query, Request

from pagetrail import AsyncDocument
from pagetrail.api.scopes import Only
from pagetrail.api.wording import all_filters, nearest, warning
from pagetrail.web.access import TheCollection

LONGEST_ID = 400
LONGEST_QUERY = 10_000

DocId = Annotated[str, Path(max_length=LONGEST_ID)]
DocIds = Annotated[list[str] | None, Query(max_length=1000, description="Only in these documents.")]
Where = Annotated[list[str] | None, Query(max_length=50, description="A filter on attributes, as JSON.")]
AsOf = Annotated[str | None, Query(description="The versions in force on this day: YYYY-MM-DD.")]
Words = Annotated[str, Query(min_length=1, max_length=LONGEST_QUERY)]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most to give.")]
AfterId = Annotated[str, Query(max_length=LONGEST_ID, description="The `next` of the answer before.")]
AfterCount = Annotated[int, Query(ge=0, le=10**9, description="The `next` of the answer before.")]


async def only(doc_id: DocIds = None, where: Where = None, as_of: AsOf = None) -> Only:
    return {"doc": doc_id or None, "where": all_filters(where or []), "as_of": as_of}


async def _document(collection: TheCollection, doc_id: DocId) -> AsyncDocument:
    return await collection.document(doc_id)


Selected = Annotated[Only, Depends(only)]
"""The documents that a search or list is about."""
TheDocument = Annotated[AsyncDocument, Depends(_document)]


def warn_of_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in [name for name in given if name not in known][:10]:
        warning(f"The parameter {name[:80]!r} is unknown, and was ignored.{nearest(name[:80], known)}")


async def warn_of_strays(request: Request) -> None:
    """A parameter that is misspelt, or repeated where one counts, would otherwise change the answer in silence."""
    if not (query := request.query_params):
        return
    route = request.app.openapi()["paths"][request.scope["route"].path_format][request.method.lower()]
    known = {each["name"]: each["schema"] for each in route.get("parameters", ()) if each["in"] == "query"}
    warn_of_unknown(query, {"user", "collection", *known})  # A client may send these two with every request.
    for name, schema in known.items():
        if len({*query.getlist(name)}) > 1 and all(
            each.get("type") != "array" for each in schema.get("anyOf", [schema])
        ):
            warning(f"The parameter {name!r} takes one value here. The last was used.")
