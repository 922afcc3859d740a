"""A collection's knowledge graph."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Unpack

from pagetrail.api.blocking import Blocking, blocking, iterating
from pagetrail.api.listing import Listing, tell
from pagetrail.api.scopes import OfCollection, Only

if TYPE_CHECKING:
    from streams.catalog.rejections import Rejection
    from streams.graph.entities import EntityHit, Neighbourhood
    from streams.graph.facts import Fact


class AsyncGraph(OfCollection):
    async def facts(
        self,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | None = None,
        *,
        graph: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        **only: Unpack[Only],
    ) -> "Listing[Fact]":
        """Each with the words that state it. A term is a name or an IRI."""
        from streams.graph import facts

        view = await (await self._view(**only)).mind("graph")
        found, following = await facts.page(view, facts.Filter(subject, predicate, object, graph), limit, after)
        return Listing(found, [view], following)

    async def entities(self, query: str, k: int = 10, **only: Unpack[Only]) -> "Listing[EntityHit]":
        """By name and meaning, best first."""
        from streams.graph.entities import search

        view = await (await self._view(**only)).mind("vectors")
        return Listing(await search(view, query, k), [view])

    async def entity(self, name: str, depth: int = 1, limit: int = 100, **only: Unpack[Only]) -> "Neighbourhood":
        """The facts within some steps of a name or an IRI, nearest first. Raises NotFound."""
        from streams.graph.entities import neighbourhood

        tell(view := await (await self._view(**only)).mind("graph"))
        return await neighbourhood(view, name, depth, limit)

    async def export(
        self, format: str = "nquads", *, graph: str | None = None, **only: Unpack[Only]
    ) -> AsyncIterator[bytes]:
        """The pieces of a file: the graph as nquads, turtle or graphml, with its lineage and evidence.

        With the format akn, one document as Akoma Ntoso 3.0.
        """
        from streams.graph.export import export

        tell(view := await (await self._view(**only)).mind("graph"))
        return (piece.encode() async for piece in await export(view, format, graph))

    async def rejected(self, **only: Unpack[Only]) -> "Listing[Rejection]":
        """The facts and rows that a model gave and the checks threw out, with the reason for each."""
        from streams.documents.rejected import rejected

        view = await self._view(**only)
        return Listing(await rejected(view), [view])


class Graph(Blocking):
    facts = blocking(AsyncGraph.facts)
    entities = blocking(AsyncGraph.entities)
    entity = blocking(AsyncGraph.entity)
    export = iterating(AsyncGraph.export)
    rejected = blocking(AsyncGraph.rejected)
