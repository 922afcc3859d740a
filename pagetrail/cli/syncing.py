"""Brings a collection in line with files, folders and S3 prefixes, once or for good."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from pagetrail.cli.app import until_stopped
from pagetrail.cli.batch import Batch
from pagetrail.cli.output import say, show_deleted
from streams.documents.status import Status
from streams.errors import Unavailable, UsageError
from streams.feeds import Feed, Found, Watcher
from streams.flows import Flow
from streams.names import now
from streams.operations.monitor.heartbeats import Reporter
from streams.pipeline import Pipeline
from streams.records import Scope


@dataclass
class Sync:
    library: Pipeline
    scope: Scope
    feed: Feed
    flow: Flow
    prune: bool
    as_json: bool

    async def _ingest(self, files: Iterable[Found], doc_id: str | None = None, wait: bool = True) -> list[Status]:
        starts = [partial(self.feed.ingest, found, self.flow, doc_id) for found in files]
        return await Batch(self.library, self.scope, self.as_json, wait).run(starts)

    async def _prune(self, present: dict[str, Found]) -> None:
        if self.prune:
            async for doc_id in self.feed.prune(present):
                show_deleted(doc_id, self.as_json)

    async def once(self, doc_id: str | None, wait: bool) -> list[Status]:
        listing = await self.feed.listing()
        if doc_id is not None and len(listing) != 1:
            raise UsageError(f"--id names one document, but there are {len(listing)} files.")
        await self._prune(listing)
        return await self._ingest(listing.values(), doc_id, wait)

    async def watch(self, interval: float) -> list[Status]:
        await until_stopped(self._watch(await self.feed.listing(), interval))
        return []

    async def _watch(self, last: dict[str, Found], interval: float) -> None:
        async with self.library.processing(), Reporter(self.library, "ingest").reporting():
            await self._prune(last)
            await self._ingest(last.values())
            watcher, missing = Watcher(last), False
            say("Watching for changes. Ctrl-C stops.", "dim", stderr=True)
            while True:
                await asyncio.sleep(interval)
                try:
                    listing = await self.feed.listing()
                    if due := watcher.settled(listing):
                        await self._ingest(due)
                    # An editor may save by removing a file and writing it anew, so a file must be missing twice.
                    if missing:
                        await self._prune(last | listing)
                    await self.library.upkeep.sweep(now())
                    missing, last = bool(last.keys() - listing.keys()), listing
                except (Unavailable, UsageError) as error:
                    say(f"{error} Trying again.", stderr=True)
                    watcher = Watcher({})
