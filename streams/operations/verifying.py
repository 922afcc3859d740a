"""Compares the stores with the catalog, document by document."""

from collections.abc import AsyncIterator

from msgspec import Struct

from streams.documents import integrity
from streams.documents.integrity import Store
from streams.names import scope_key
from streams.operations.tenants import scopes
from streams.records import Scope
from streams.services import Services

_SAMPLED_COLLECTIONS = 20


class Problem(Struct, kw_only=True):
    doc_id: str
    user: str
    collection: str
    store: Store
    problem: str
    repaired: bool = False

    @property
    def scope(self) -> Scope:
        return Scope(self.user, self.collection)


async def problems_of(services: Services, scope: Scope, doc_id: str) -> list[Problem]:
    """Of what readers see, and of the file that is wanted in its place."""
    entry = await services.catalog.document(scope, doc_id)
    found: dict[integrity.Loss, None] = {}
    for run in entry.runs if entry else ():
        stores: list[Store] = [] if entry and run == entry.live else ["source"]
        found |= dict.fromkeys(await integrity.losses(services, run, *stores))
    return [
        Problem(doc_id=doc_id, user=scope.user, collection=scope.collection, store=store, problem=what)
        for store, what in found
    ]


async def problems(services: Services, scope: Scope) -> AsyncIterator[Problem]:
    async for doc_id, entry in services.catalog.documents.scan(scope_key(scope)):
        for problem in await problems_of(services, scope, doc_id) if entry.wanted else ():
            yield problem


async def stores_with_losses(services: Services) -> list[Store]:
    """Judged by one document of each of the first few collections."""
    some = (await scopes(services))[:_SAMPLED_COLLECTIONS]
    stores: tuple[Store, ...] = ("source", "objects", "vectors", "graph")
    return [store for store in stores if any([await integrity.sample(services, scope, store) for scope in some])]
