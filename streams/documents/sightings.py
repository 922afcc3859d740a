"""Runs as this process last saw them, so that the many messages of one need not each read the catalog."""

from functools import partial

from streams.catalog.entries import DocumentEntry, Run
from streams.records import Metadata
from streams.services import Services
from streams.stores.sharing import Recent


class Sightings:
    def __init__(self, services: Services) -> None:
        self._catalog = services.catalog
        self._entries = Recent[DocumentEntry | None](services.trusted_seconds)

    async def document(self, metadata: Metadata) -> DocumentEntry | None:
        """As it stands now."""
        read = partial(self._catalog.document, metadata.scope, metadata.id)
        return await self._entries.read((metadata.scope, metadata.id), read)

    async def run(self, metadata: Metadata, lately: bool = False) -> Run | None:
        """None if it is neither wanted nor live. With `lately`, one whose chunks were just under way will do."""
        if lately and (run := self._last(metadata)) and run.state == "processing" and run.chunks is not None:
            return run
        entry = await self.document(metadata)
        return entry.run(metadata.run_id) if entry else None

    def _last(self, metadata: Metadata) -> Run | None:
        entry = self._entries.known((metadata.scope, metadata.id))
        return entry.run(metadata.run_id) if entry else None
