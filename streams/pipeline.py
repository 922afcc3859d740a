"""What users can change. With `streams.query`, this is all that the CLI, HTTP and MCP interfaces call."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from streams.catalog.entries import Run
from streams.documents import checks, requests, transitions
from streams.documents.sources import Upload
from streams.documents.status import Status, held, status
from streams.documents.upkeep import Upkeep
from streams.documents.view import View
from streams.errors import NotFound
from streams.flows import Flow, read_flow
from streams.names import check_id, default_id, now, printable, scope_key
from streams.records import Scope
from streams.services import Services, open_services
from streams.settings import Settings

if TYPE_CHECKING:
    from streams.engine.runners import Runner
    from streams.stores.buckets import Listed
    from streams.topology import Stage


class Pipeline:
    def __init__(self, services: Services) -> None:
        self.services = services

    @cached_property
    def runner(self) -> "Runner":
        from streams.engine.runners import open_runner

        return open_runner(self.services)

    @cached_property
    def upkeep(self) -> Upkeep:
        return Upkeep(self.services, self.runner.stepper.send)

    def view(self, scope: Scope) -> View:
        return View(self.services, scope)

    @asynccontextmanager
    async def processing(self) -> AsyncIterator[None]:
        """While this lasts, what is submitted gets done: in this process if embedded, and otherwise by the workers."""
        if self.runner.has_workers:
            yield
            return
        async with self.runner.working():
            yield
        await self.upkeep.sweep(now())

    async def work(self, stages: "Sequence[Stage]") -> None:
        """Runs stages and upkeep until cancelled."""
        async with self.runner.working(stages):
            # Kafka remembers what was under way when a worker stopped. The embedded queues do not.
            if self.services.settings.runner == "embedded":
                await self.upkeep.resume_stalled(now(), all_open=True)
            await self.upkeep.forever()

    async def flow(self, scope: Scope, flow: str | Path | None = None) -> Flow:
        """The flow with this name, or in this file, checked against the collection and the models."""
        name = flow or self.services.settings.default_flow
        found = read_flow(name) if isinstance(name, Path) else await self.services.flows.named(scope.user, name)
        await checks.check_request(self.services, scope, found)
        return found

    async def ingest(self, scope: Scope, upload: Upload, flow: Flow, doc_id: str | None = None) -> Status:
        """Stores a file and starts its run, or carries on the one that it has. A bad file gives a failed status."""
        doc_id = check_id(doc_id or await upload.default_id())
        await self.runner.room()
        await self._carry_on(
            await requests.submit(self.services, scope, doc_id, upload, flow, now(), self.runner.has_workers)
        )
        return await status(self.services, scope, doc_id)

    async def ingest_object(
        self, scope: Scope, listed: "Listed", flow: Flow, doc_id: str | None = None, password: str | None = None
    ) -> Status:
        """As `ingest`, for an object in a bucket."""
        from streams.documents.objects import submit_object

        name = printable(listed.address.key.rpartition("/")[2])
        doc_id = check_id(doc_id or default_id(name, str(listed.address)))
        await self.runner.room()
        await self._carry_on(
            await submit_object(
                self.services, scope, doc_id, name, listed, flow, now(), self.runner.has_workers, password
            )
        )
        return await status(self.services, scope, doc_id)

    async def process(self, scope: Scope, doc_id: str, flow: Flow) -> Status:
        """Processes a stored document into a collection, replacing what it had there."""
        entry = await self.services.catalog.document(scope, doc_id)
        own = [run.source for run in (entry.wanted, entry.live) if run and run.source] if entry else []
        if not (source := own[0] if own else await self.services.catalog.sources.get(scope.user, doc_id)):
            raise NotFound(f"There is no stored document {doc_id!r}.")
        await self._carry_on(
            await requests.add_processing(self.services, scope, source, flow, now(), self.runner.has_workers)
        )
        return await status(self.services, scope, doc_id)

    async def retry(self, scope: Scope, doc_id: str) -> Status:
        """Carries on an unfinished document, and redoes what failed in a finished one."""
        run = (await held(self.services, scope, doc_id)).wanted
        assert run
        await self.runner.room()
        await self._carry_on(await requests.retry(self.services, run, self.runner.has_workers))
        return await status(self.services, scope, doc_id)

    async def _carry_on(self, run: Run | None) -> None:
        if run and (run.finished or self.runner.has_workers):
            if not run.finished and self.services.settings.runner == "embedded":
                self.services.embedder.start()  # So that the model loads while pages are decoded.
            await self.upkeep.carry_on(run)

    async def wait(self, scope: Scope, doc_id: str) -> Status:
        """Returns once the document is done, partial or failed."""
        pause = 0.01
        while (run := (await held(self.services, scope, doc_id)).wanted) and not run.finished:
            await asyncio.sleep(pause := min(1.5 * pause, 0.1))
        return await status(self.services, scope, doc_id)

    async def delete(self, scope: Scope, doc_id: str) -> None:
        """Takes a document out of a collection, or removes one whose processing a crash kept from starting."""
        catalog = self.services.catalog
        processed = await catalog.runs.values(transitions.document_key(scope.user, doc_id))
        if processed or not await catalog.sources.get(scope.user, doc_id):
            # A producer's clock may be ahead of this one, and a deletion that a user asks for is never late.
            requested_at = max(now(), (await held(self.services, scope, doc_id)).requested_at)
        else:
            requested_at = now()
        if gone := await requests.delete(catalog, scope, doc_id, requested_at):
            await self.runner.stepper.send([transitions.event(gone, deleted=True)])

    async def delete_collection(self, scope: Scope) -> list[str]:
        """Returns the ids of the documents that it held."""
        catalog = self.services.catalog
        doc_ids = [doc_id async for doc_id, entry in catalog.documents.scan(scope_key(scope)) if entry.wanted]
        if not doc_ids and not await catalog.collections.get(scope.user, scope.collection):
            raise NotFound(f"There is no collection {scope.collection!r}.")
        # First, so that a document that comes in meanwhile makes the collection anew.
        await catalog.collections.update(scope.user, scope.collection, lambda _: None)
        for doc_id in doc_ids:
            await self.delete(scope, doc_id)
        return doc_ids


@asynccontextmanager
async def open_pipeline(settings: Settings) -> AsyncIterator[Pipeline]:
    async with open_services(settings) as services:
        pipeline = Pipeline(services)
        try:
            yield pipeline
        finally:
            if "runner" in vars(pipeline):
                await pipeline.runner.close()
