"""SPARQL 1.1 queries on a collection's graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing, tell
from pagetrail.api.scopes import OfCollection, Only

if TYPE_CHECKING:
    from streams.sparql.engine import SparqlFile


class AsyncSparql(OfCollection):
    async def sparql(self, query: str, **only: Unpack[Only]) -> Listing[dict[str, str | None]]:
        """Each solution's values as text. ASK gives `boolean`; CONSTRUCT and DESCRIBE subject, predicate and object."""
        from streams.sparql.querying import solutions

        view = await self._view(**only)
        return Listing(await solutions(view, query), [view])

    async def sparql_file(
        self,
        query: str,
        *accept: str,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        **only: Unpack[Only],
    ) -> "SparqlFile":
        """The result in the first of some media types that fits it, or else as SPARQL's JSON or as Turtle."""
        from streams.sparql.querying import as_file

        result = await as_file(view := await self._view(**only), query, accept, default_graphs, named_graphs)
        tell(view)
        return result


class Sparql(Blocking):
    sparql = blocking(AsyncSparql.sparql)
    sparql_file = blocking(AsyncSparql.sparql_file)
