"""A collection as one read sees it."""

from collections.abc import AsyncIterator

from streams.catalog.entries import DocumentEntry, Run
from streams.errors import NotFound
from streams.names import now, scope_key
from streams.records import Metadata, Scope
from streams.services import Services


class View:
    """Looks each document up once, so that one read never mixes two of its versions. Make one for every read."""

    def __init__(self, services: Services, scope: Scope) -> None:
        self.services = services
        self.scope = scope
        self._began = now()
        self._entries: dict[str, DocumentEntry | None] = {}
        self._shown: dict[str, str | None] = {}

    async def _entry(self, doc_id: str) -> DocumentEntry | None:
        if doc_id not in self._entries:
            self._entries.setdefault(doc_id, await self.services.catalog.document(self.scope, doc_id))
        return self._entries[doc_id]

    def _decide(self, doc_id: str, entry: DocumentEntry | None) -> str | None:
        """The id of the run that this read shows. The first decision stands."""
        if not (entry and entry.live):
            return self._shown.setdefault(doc_id, None)
        # A read that began before a replacement may have passed the new run's rows before they were written.
        return self._shown.setdefault(doc_id, entry.replaced if entry.replaced_at > self._began else entry.live.id)

    async def shows(self, doc_id: str, run_id: str) -> bool:
        if doc_id not in self._shown:
            self._decide(doc_id, await self._entry(doc_id))
        return run_id == self._shown[doc_id]

    async def shown_runs(self, first: str = "") -> AsyncIterator[Metadata]:
        """The runs that `shows` admits, for the documents from the id `first` on."""
        async for doc_id, entry in self.services.catalog.documents.scan(scope_key(self.scope), first):
            if run_id := self._decide(doc_id, entry):
                yield Metadata(doc_id, self.scope.user, self.scope.collection, run_id)

    async def live(self, doc_id: str) -> Run:
        """Raises NotFound, saying why, if the document cannot be read."""
        entry = await self._entry(doc_id)
        if entry and entry.live:
            return entry.live
        if entry and entry.wanted:
            run = entry.wanted
            raise NotFound(f"{doc_id} failed: {run.error}" if run.finished else f"{doc_id} is still {run.state}.")
        raise NotFound(f"There is no document {doc_id!r} in the collection {self.scope.collection!r}.")
