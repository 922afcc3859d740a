"""From the name of a law to the documents that it stands for."""

from collections.abc import AsyncIterator, Iterable, Sequence

from streams.catalog.details import NAME
from streams.catalog.entries import Run
from streams.catalog.laws import Listed
from streams.documents.provisions.stored import StoredStructure, structure_of
from streams.documents.view import View
from streams.structure.citations.addresses import Address, top_key
from streams.structure.citations.names import Fit, cited_keys, known_as, may_be_called


class Laws:
    """The documents that a view shows. Each name is looked up once."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._fits: dict[str, dict[str, Fit]] = {}

    async def shown(self, doc_id: str) -> Run | None:
        entry = await self.view.entry(doc_id)
        return entry.live if entry and entry.live and await self.view.shows(doc_id, entry.live.id) else None

    async def counts(self, listed: Listed) -> Run | None:
        """The run that an entry of the index is from, if the view shows it."""
        run = await self.shown(listed.doc_id)
        return run if run and run.part_id("structure") == listed.part_id else None

    async def structure(self, doc_id: str) -> StoredStructure:
        """Raises NotFound."""
        found = await structure_of(self.view.services, await self.view.live(doc_id))
        if found.is_missing:
            self.view.warn(f"{doc_id} was processed by an earlier release, and has no provisions until `upgrade`.")
        return found

    async def fits(self, key: str) -> dict[str, Fit]:
        """The documents with a name of this key, and how surely it stands for each."""
        if key not in self._fits:
            catalog, scope = self.view.services.catalog, self.view.scope
            found = {e.doc_id: Fit(e.fit) for e in await catalog.laws.named(scope, key) if await self.counts(e)}
            async for doc_id in catalog.attributes.between(scope, NAME, key, key):
                entry = await self.view.entry(doc_id)
                if entry and await self.shown(doc_id) and (fit := entry.details.names().get(key)) is not None:
                    found[doc_id] = min(Fit(fit), found.get(doc_id, Fit.FILE_WORDS))
            self._fits[key] = found
        return self._fits[key]

    async def named(self, name: str, keys: Sequence[str] = (), is_typed: bool = True) -> list[str]:
        """The ids of the documents that a name fits best. `keys` are those that a reference has for it."""
        ranks: dict[str, tuple[bool, int, Fit]] = {}
        for place, key in enumerate(keys or cited_keys(name)):
            for doc_id, fit in (await self.fits(key)).items():
                if may_be_called(name, await self.view.title(doc_id), fit, is_typed):
                    rank = (fit > Fit.SHORTENED, place, fit)
                    ranks[doc_id] = min(rank, ranks.get(doc_id, rank))
        best = min(ranks.values(), default=None)
        return sorted(doc_id for doc_id, rank in ranks.items() if rank == best)

    async def keys_of(self, doc_id: str) -> Iterable[str]:
        """Of every name under which another law may cite a document."""
        entry, found = await self.view.held(doc_id), await self.structure(doc_id)
        return {*known_as(found.run.title, found.run.doc_name, found.names), *entry.details.names()}

    async def having(self, address: Address) -> AsyncIterator[Listed]:
        """The documents that may have a provision."""
        seen = set()
        for head in dict.fromkeys(map(top_key, address.head_keys)):
            async for listed in self.view.services.catalog.laws.having(self.view.scope, head):
                if listed.doc_id not in seen and await self.counts(listed):
                    seen.add(listed.doc_id)
                    yield listed
