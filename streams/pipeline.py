"""The stream application in one object: the librarian, a runner, and upkeep. The public API is built on it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from streams import notices
from streams.catalog.entries import Run, StoredDocument
from streams.documents import checks, collections, pauses, sources, transitions
from streams.documents.changes import NO_CHANGE, Change
from streams.documents.librarian import DROPPED, Librarian, Redo, Request
from streams.documents.sources import Upload
from streams.documents.status import Status, status
from streams.documents.transitions import Order
from streams.documents.view import EVERYTHING, Selection, View
from streams.engine.tasks import alongside
from streams.errors import NotFound
from streams.flows import Flow, read_flow
from streams.names import check_id, now
from streams.records import Scope
from streams.services import Services, open_services
from streams.settings import Settings
from streams.stores.buckets import Listed

if TYPE_CHECKING:
    from streams.documents.upkeep import Upkeep
    from streams.engine.runners import Runner, SharedStages
    from streams.topology import Stage
    from streams.versions.publishing import Publisher


class Pipeline:
    """The stages are loaded only once something is submitted, so that reading starts quickly."""

    def __init__(self, services: Services) -> None:
        self.services = services

    @property
    def librarian(self) -> Librarian:
        return self.runner.stepper.librarian

    @cached_property
    def runner(self) -> "Runner":
        from streams.engine.runners import open_runner

        return open_runner(self.services)

    @cached_property
    def upkeep(self) -> "Upkeep":
        from streams.documents.upkeep import Upkeep

        stepper = self.runner.stepper
        return Upkeep(self.services, stepper.send, stepper.settler, stepper.pauses)

    @cached_property
    def publisher(self) -> "Publisher":
        from streams.versions.publishing import Publisher

        return Publisher(self.services, self.runner.stepper.send)

    @cached_property
    def _stages(self) -> "SharedStages":
        from streams.engine.runners import SharedStages

        return SharedStages(self.runner)

    def view(self, scope: Scope, selection: Selection = EVERYTHING) -> View:
        return View(self.services, scope, selection)

    @asynccontextmanager
    async def processing(self) -> AsyncIterator[None]:
        """While this lasts, what is submitted gets done: in this process if embedded, and otherwise by the workers."""
        async with self._stages.running():
            yield
        if not self.runner.has_workers:
            await self.publish_changes()
            await self.upkeep.sweep.once(now())

    async def publish_changes(self, scope: Scope | None = None) -> None:
        """Embedded, brings provision changes up to date. On a cluster the workers do."""
        if self.services.settings.runner == "embedded" and await self.services.catalog.works.any_touched(scope):
            await self.publisher.once(scope)

    async def work(self, stages: "Sequence[Stage]") -> None:
        """Runs stages and upkeep until cancelled."""
        is_embedded = self.services.settings.runner == "embedded"
        async with self._stages.running() if is_embedded else self.runner.working(stages):
            # Kafka remembers what was under way when a worker stopped. The embedded queues do not.
            if is_embedded:
                await self.upkeep.resume_all()
            async with alongside([self.publisher.forever()]):
                await self.upkeep.forever(self.runner.positions)

    async def flow(self, scope: Scope, flow: str | Path | None = None) -> Flow:
        """The flow with this name, or in this file, checked against the collection and the models."""
        name = flow or self.services.settings.default_flow
        found = read_flow(name) if isinstance(name, Path) else await self.services.flows.named(scope.user, name)
        await checks.check_request(self.services, scope, found)
        return found

    async def _order(self, scope: Scope, doc_id: str) -> Order:
        """A producer's clock may be ahead of this one, and what a user asks for now comes after all that is known."""
        entry = await self.services.catalog.document(scope, doc_id)
        return Order(max(now(), entry.requested_at + 1 if entry else 0), self.runner.has_workers)

    async def _submit(
        self, scope: Scope, doc_id: str, ask: Callable[[Order], Awaitable[Run | None]], again: bool = False
    ) -> Status:
        run = await ask(await self._order(scope, doc_id))
        if run and (run.finished or self.runner.has_workers):
            if not run.finished and self.services.settings.runner == "embedded":
                self.services.embedder_for(run).start()  # So that the model loads while pages are decoded.
            if not run.finished:
                await self.runner.stepper.send([transitions.event(run)])
            await self.runner.stepper.settler.carry_on(run, again)
        result = await self.status(scope, doc_id)
        result.warnings += [] if run else [DROPPED]
        return result

    async def ingest(
        self,
        scope: Scope,
        upload: Upload,
        flow: Flow,
        doc_id: str | None = None,
        change: Change = NO_CHANGE,
        listed: Listed | None = None,
    ) -> Status:
        """Stores a file and starts its run, or carries on the one that it has. A bad file gives a failed status.

        With `listed`, the content is that object's.
        """
        if not (doc_id or upload.origin):
            async with self.librarian.upload_ids.taking(scope, upload) as free_id:
                return await self.ingest(scope, upload, flow, free_id, change, listed)
        id_ = check_id(doc_id or await upload.default_id())

        def ask(order: Order) -> Awaitable[Run | None]:
            request = Request(scope, id_, flow, order, change)
            return self.librarian.add_object(request, upload, listed) if listed else self.librarian.add(request, upload)

        return await self._submit(scope, id_, ask)

    async def process(
        self, scope: Scope, doc_id: str, flow: Flow | None = None, force: bool = False, source: str | None = None
    ) -> Status:
        """Processes a stored file into a collection, replacing what it had there. `source` names a collection."""
        entry = await self.services.catalog.document(scope, doc_id)
        if force and not (flow or source) and entry and entry.wanted and entry.current.source:
            return await self.redo(scope, doc_id, "everything")
        stored = await self._stored(scope, doc_id, source)
        chosen = flow or await self.flow(scope)
        redo: Redo = "everything" if force else "behind"

        def ask(order: Order) -> Awaitable[Run | None]:
            return self.librarian.process(Request(scope, doc_id, chosen, order, redo=redo), stored)

        return await self._submit(scope, doc_id, ask)

    async def _stored(self, scope: Scope, doc_id: str, source: str | None) -> StoredDocument:
        """The named collection's file, or else the document's own, or else the last that was added under its id."""
        catalog = self.services.catalog
        held = await sources.elsewhere(catalog, scope.user, doc_id)
        if (name := source or scope.collection) in held:
            return held[name]
        if source:
            others = f" It is in: {', '.join(held)}." if held else ""
            raise NotFound(f"There is no document {doc_id!r} in the collection {source!r}.{others}")
        if not held:
            if stored := await catalog.sources.get(scope.user, doc_id):
                return stored
            raise NotFound(f"There is no stored document {doc_id!r}.")
        latest = max(held, key=lambda name: held[name].added_at)
        if len({each.sha256 for each in held.values()}) > 1:
            notices.warning(
                f"{doc_id} names different files in {', '.join(held)}. This takes the latest, from {latest}. "
                "Say which with --from."
            )
        return held[latest]

    async def redo(self, scope: Scope, doc_id: str, redo: Redo) -> Status:
        """With the document's own file and flow. It stays searchable meanwhile."""
        entry = await self.view(scope).held(doc_id)
        if entry.current is not entry.latest and entry.latest.error:
            notices.warning(f"{doc_id}: its live version is redone. A later try had ended with: {entry.latest.error}")
        return await self._submit(
            scope, doc_id, lambda order: self.librarian.redo(entry, entry.current, redo, order.sent)
        )

    async def retry(self, scope: Scope, doc_id: str) -> Status:
        """Carries on an unfinished document, and redoes what failed in a finished one."""
        entry = await self.view(scope).held(doc_id)
        return await self._submit(scope, doc_id, lambda order: self.librarian.retry(entry, order.sent), again=True)

    async def repair(self, scope: Scope, doc_id: str) -> Status:
        """Makes again what the stores have lost of a document."""
        entry = await self.view(scope).held(doc_id)
        return await self._submit(scope, doc_id, lambda order: self.librarian.repair(entry, entry.current, order.sent))

    async def end_pauses(self, user: str) -> None:
        stepper = self.runner.stepper
        for pause in await pauses.of_user(self.services.catalog, user):
            held = await stepper.pauses.end(pause)
            await stepper.settler.resume(held if self.runner.has_workers else [])

    async def resume(self, scope: Scope, doc_id: str) -> Status:
        """Sends what an unfinished document still needs, where no topic has kept it."""
        if self.services.settings.runner == "embedded":
            await self.runner.stepper.settler.carry_on((await self.view(scope).held(doc_id)).latest)
        return await self.status(scope, doc_id)

    async def status(self, scope: Scope, doc_id: str) -> Status:
        return await status(self.services, scope, doc_id)

    async def wait(self, scope: Scope, doc_id: str) -> Status:
        """Returns once the document is done, partial or failed."""
        pause = 0.01
        while not (await self.view(scope).held(doc_id)).latest.finished:
            await asyncio.sleep(pause := min(1.5 * pause, 0.1))
        return await self.status(scope, doc_id)

    async def delete(self, scope: Scope, doc_id: str) -> None:
        """Takes a document out of a collection, or removes one whose processing a crash kept from starting."""
        catalog = self.services.catalog
        processed = await catalog.runs.values(transitions.document_key(scope.user, doc_id))
        if processed or not await catalog.sources.get(scope.user, doc_id):
            await self.view(scope).held(doc_id)
        if gone := await self.librarian.delete(scope, doc_id, (await self._order(scope, doc_id)).at):
            await self.runner.stepper.send([transitions.event(gone, deleted=True)])
        await self.publish_changes(scope)

    async def delete_collection(self, scope: Scope) -> list[str]:
        """Returns the ids of the documents that it held."""
        doc_ids = await collections.remove(self.services, scope)
        for doc_id in doc_ids:
            await self.delete(scope, doc_id)
        return doc_ids

    async def close(self) -> None:
        if "runner" in vars(self):
            await self.runner.close()


@asynccontextmanager
async def open_pipeline(settings: Settings) -> AsyncIterator[Pipeline]:
    async with open_services(settings) as services:
        pipeline = Pipeline(services)
        try:
            yield pipeline
        finally:
            await pipeline.close()
