"""Adding files to a collection, once or as they change."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Unpack

from pagetrail.api.batch import Batch, Listener, processing
from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.document import AsyncDocument, giving_document, giving_documents
from pagetrail.api.flows import chosen_flow
from pagetrail.api.listing import Listing
from pagetrail.api.scopes import OfCollection
from streams import notices
from streams.documents import collections
from streams.documents.changes import NO_CHANGE, Change, Given
from streams.documents.feeds import Feed, Found, Watcher
from streams.documents.sources import Upload
from streams.documents.status import Status
from streams.errors import NotFound, Unavailable, UsageError
from streams.flows import Flow
from streams.names import now
from streams.reading.options import encoding_named

Place = str | Path
"""A file, a folder, or an s3:// object or prefix."""


class Options(Given, total=False):
    flow: str | Path | Flow | None
    """A flow, or its name or file."""
    password: str | None
    """Opens locked PDFs. It is never stored."""
    encoding: str | None
    """Of the text files, such as "big5". It overrides what a web page or a mail declares."""


@dataclass(frozen=True)
class _Treatment:
    """What each file of one call gets."""

    flow: Flow
    password: str | None
    encoding: str | None
    change: Change

    def applied(self, upload: Upload) -> Upload:
        return replace(upload, password=self.password, encoding=self.encoding)


class AsyncAdding(OfCollection):
    async def _treatment(self, options: Options) -> _Treatment:
        flow, password = options.pop("flow", None), options.pop("password", None)
        encoding = encoding_named(name) if (name := options.pop("encoding", None)) else None
        change = Change.of(**options)  # type: ignore[misc]
        settings, model = self._services.settings.embeddings, await collections.model_for(self._services, self._scope)
        if "model" in settings.model_fields_set and settings.model != model.name:
            notices.warning(
                f"The collection {self.name!r} keeps its model, {model.name}. "
                f"`pagetrail upgrade --model {settings.model}` moves it."
            )
        return _Treatment(await chosen_flow(self._pipeline, self._scope, flow), password, encoding, change)

    async def _ingest(self, found: Found, treatment: _Treatment, doc_id: str | None, own: Change) -> Status:
        upload, listed = treatment.applied(found.upload()), None if isinstance(found.file, Path) else found.file
        change = treatment.change.then(own)
        return await self._pipeline.ingest(self._scope, upload, treatment.flow, doc_id, change, listed)

    async def add(
        self,
        file: Place | bytes,
        *,
        name: str | None = None,
        id: str | None = None,
        wait: bool = True,
        listener: Listener | None = None,
        **options: Unpack[Options],
    ) -> AsyncDocument:
        """Stores one file and processes it. A bad file gives a document whose state is `failed`, with the reason.

        A changed file replaces its document. With `name`, which bytes need, it is an upload: it has no origin, its id
        derives from its content, and only `id` replaces it.
        """
        treatment = await self._treatment(options)
        if name is not None:
            upload = treatment.applied(Upload(name, file if isinstance(file, bytes) else Path(file)))
            start = partial(self._pipeline.ingest, self._scope, upload, treatment.flow, id, treatment.change)
        elif isinstance(file, bytes):
            raise UsageError('Bytes need a name, such as name="report.pdf".')
        else:
            start = partial(self._ingest, await Feed(self._services, [file]).only(), treatment, id, NO_CHANGE)
        ended = await Batch(self._pipeline, self._scope, wait, listener).one(start)
        await self._suggest([ended])
        return AsyncDocument._of(self._pipeline, ended)

    async def _suggest(self, ended: Sequence[Status]) -> None:
        from streams.versions.suggestions import notices_of

        readable = [each.doc_id for each in ended if each.live_run_id and not each.work]
        for notice in await notices_of(self._pipeline.view(self._scope), readable):
            notices.warning(notice)

    async def add_all(
        self,
        places: Place | Sequence[Place],
        *,
        id: str | None = None,
        manifest: str | Path | None = None,
        prune: bool = False,
        wait: bool = True,
        listener: Listener | None = None,
        **options: Unpack[Options],
    ) -> Listing[AsyncDocument]:
        """Adds every file in these places. With `prune`, deletes the documents whose files have gone from them."""
        began, treatment, feed = now(), await self._treatment(options), self._feed(places)
        listing = await feed.listing()
        if id is not None and len(listing) != 1:
            raise UsageError(f"--id names one document, but there are {len(listing)} files.")
        changes = _from_manifest(manifest, listing)
        if prune:
            await self._prune(feed, listing, listener)
        starts = [
            partial(self._ingest, each, treatment, id, changes.get(at, NO_CHANGE)) for at, each in listing.items()
        ]
        ended = await Batch(self._pipeline, self._scope, wait, listener).run(starts)
        await self._suggest([each for each in ended if (each.finished_at or 0) >= began])
        return Listing(AsyncDocument._of(self._pipeline, each) for each in ended)

    async def watch(
        self,
        places: Place | Sequence[Place],
        *,
        interval: float = 2,
        manifest: str | Path | None = None,
        prune: bool = False,
        listener: Listener | None = None,
        **options: Unpack[Options],
    ) -> None:
        """As `add_all`, and then takes each new or changed file once it has stopped changing, until cancelled."""
        treatment, feed = await self._treatment(options), self._feed(places)

        async def take(files: Iterable[Found], listing: dict[str, Found]) -> None:
            changes = _from_manifest(manifest, listing)
            starts = [partial(self._ingest, f, treatment, None, changes.get(f.origin, NO_CHANGE)) for f in files]
            await self._suggest(await Batch(self._pipeline, self._scope, True, listener).run(starts))

        last = await feed.listing()
        async with processing(self._pipeline):
            if prune:
                await self._prune(feed, last, listener)
            await take(last.values(), last)
            watcher, missing = Watcher(last), False
            notices.warning("Watching for changes. Ctrl-C stops.")
            while True:
                await asyncio.sleep(interval)
                try:
                    listing = await feed.listing()
                    if due := watcher.settled(listing):
                        await take(due, listing)
                    # An editor may save by removing a file and writing it anew, so a file must be missing twice.
                    if prune and missing:
                        await self._prune(feed, last | listing, listener)
                    await self._pipeline.upkeep.sweep.once(now())
                    missing, last = bool(last.keys() - listing.keys()), listing
                except (Unavailable, UsageError) as error:
                    notices.warning(f"{error} Trying again.")
                    watcher = Watcher({})

    def _feed(self, places: Place | Sequence[Place]) -> Feed:
        return Feed(self._services, [places] if isinstance(places, Place) else places)

    async def _prune(self, feed: Feed, present: dict[str, Found], listener: Listener | None) -> None:
        for doc_id in await feed.gone(self._pipeline.view(self._scope), present):
            with suppress(NotFound):
                await self._pipeline.delete(self._scope, doc_id)
                (listener or Listener()).deleted(doc_id)


def _from_manifest(manifest: str | Path | None, listing: dict[str, Found]) -> dict[str, Change]:
    """Takes the manifest itself out of the listing, since it often lies among its files."""
    if manifest is None:
        return {}
    from streams.documents.feeds import origin_of
    from streams.documents.manifests import read_manifest

    listing.pop(origin_of(Path(manifest)), None)
    return read_manifest(Path(manifest), listing)


class Adding(Blocking):
    add = giving_document(AsyncAdding.add)
    add_all = giving_documents(AsyncAdding.add_all)
    watch = blocking(AsyncAdding.watch)
