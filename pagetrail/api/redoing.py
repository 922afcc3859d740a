"""Processing stored documents again, and deleting them."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import asdict

from pagetrail.api.batch import Batch, Listener
from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.document import AsyncDocument, giving_document, giving_documents
from pagetrail.api.flows import chosen_flow
from pagetrail.api.listing import Listing
from pagetrail.api.scopes import OfCollection
from streams import notices
from streams.catalog.entries import EmbeddingModel, PartName
from streams.documents import collections
from streams.documents.checks import check_redoable
from streams.documents.status import Filter, Status, statuses
from streams.errors import DiskFull, UsageError
from streams.flows import Flow
from streams.names import now
from streams.records import State
from streams.settings.search import Pooling
from streams.stores import reserve

T = TypeVar("T")


class Upgrade(Status, kw_only=True):
    """How a document stands after its upgrade, or before one that was not made."""

    parts: list[PartName]
    """Those that were behind."""


class AsyncRedoing(OfCollection):
    async def process(
        self,
        doc_id: str,
        *,
        flow: str | Path | Flow | None = None,
        force: bool = False,
        from_collection: str | None = None,
        wait: bool = True,
        listener: Listener | None = None,
    ) -> AsyncDocument:
        """Processes a stored file with another flow, or into this collection. Only what that changes is redone.

        `force` redoes every part, and keeps the document's flow unless one is given. `from_collection` says which file
        is meant where the id names several.
        """
        chosen = None if flow is None else await chosen_flow(self._pipeline, self._scope, flow)
        start = partial(self._pipeline.process, self._scope, doc_id, chosen, force, from_collection)
        return AsyncDocument._of(self._pipeline, await Batch(self._pipeline, self._scope, wait, listener).one(start))

    async def retry(
        self,
        doc_id: str | None = None,
        *,
        states: Sequence[State] = ("queued", "processing", "partial", "failed"),
        wait: bool = True,
        listener: Listener | None = None,
    ) -> Listing[AsyncDocument]:
        """Finishes what was cut short and redoes what failed: in one document, or in all that are in these states."""
        view = self._pipeline.view(self._scope)
        doc_ids = [doc_id] if doc_id else [each.doc_id async for each in statuses(view, "", Filter(states=(*states,)))]
        await self._pipeline.end_pauses(self.user)
        starts = [partial(self._pipeline.retry, self._scope, each) for each in doc_ids]
        ended = await Batch(self._pipeline, self._scope, wait, listener).run(starts)
        return Listing(AsyncDocument._of(self._pipeline, each) for each in ended)

    async def upgrade(
        self, doc_id: str | None = None, *, dry_run: bool = False, wait: bool = True, listener: Listener | None = None
    ) -> Listing[Upgrade]:
        """Redoes the parts that are behind today's code or the collection's model. Each document keeps its flow, and
        stays searchable meanwhile.
        """
        view = self._pipeline.view(self._scope)
        if doc_id is None:
            await view.collection()
            behind = {each.doc_id: each async for each in statuses(view) if each.behind}
        else:
            behind = {each.doc_id: each for each in [await self._pipeline.status(self._scope, doc_id)] if each.behind}
        after = dict(behind)
        if not dry_run:
            doc_ids = [each for each in behind if await self._can_redo(each)]
            starts = [partial(self._pipeline.redo, self._scope, each, "behind") for each in doc_ids]
            after |= {
                each.doc_id: each for each in await Batch(self._pipeline, self._scope, wait, listener).run(starts)
            }
            await collections.finish_move(self._services, self._scope)
        return Listing((Upgrade(**asdict(each), parts=behind[id_].behind) for id_, each in after.items()), [view])

    async def _can_redo(self, doc_id: str) -> bool:
        entry = await self._services.catalog.document(self._scope, doc_id)
        try:
            if entry and entry.wanted:
                check_redoable(self._services.settings.llm, entry.current)
                return True
        except UsageError as error:
            notices.warning(str(error))
        return False

    async def set_model(
        self,
        model: str,
        *,
        pooling: Pooling | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
        served: bool = False,
    ) -> None:
        """Chooses the embedding model. Stored documents are then behind, and searchable with theirs until `upgrade`."""
        from pydantic import ValidationError

        from streams.settings.search import Embeddings
        from streams.yamlfiles import explain

        if served and not self._services.settings.embeddings.base_url:
            raise UsageError("A served model needs its server. Set embeddings.base_url.")
        try:
            settings = Embeddings(
                model=model,
                pooling=pooling,
                query_prefix=query_prefix,
                passage_prefix=passage_prefix,
                base_url=self._services.settings.embeddings.base_url if served else None,
            )
        except ValidationError as error:
            raise explain(error, "the model") from None
        await collections.move(self._services, self._scope, EmbeddingModel.of(settings))

    async def delete(self, doc_id: str) -> None:
        """The document is gone from every read at once, and from storage by the sweep."""
        await self._deleting(partial(self._pipeline.delete, self._scope, doc_id))

    async def delete_all(self) -> list[str]:
        """Deletes the collection. Returns the ids of the documents that it held."""
        return await self._deleting(partial(self._pipeline.delete_collection, self._scope))

    async def _deleting(self, delete: Callable[[], Awaitable[T]]) -> T:
        """On a full disk it takes the room that was set aside, and frees the storage at once."""
        try:
            result = await delete()
        except DiskFull:
            reserve.give_up(self._services.settings.home)
            result = await delete()
            await self._pipeline.upkeep.sweep.at_once()
        if not self._pipeline.runner.has_workers:  # Otherwise their upkeep does.
            await self._pipeline.upkeep.sweep.once(now())
        return result


class Redoing(Blocking):
    process = giving_document(AsyncRedoing.process)
    retry = giving_documents(AsyncRedoing.retry)
    upgrade = blocking(AsyncRedoing.upgrade)
    set_model = blocking(AsyncRedoing.set_model)
    delete = blocking(AsyncRedoing.delete)
    delete_all = blocking(AsyncRedoing.delete_all)
