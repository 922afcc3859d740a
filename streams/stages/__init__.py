"""One file a stage. A stage turns a record into records and receipts, and is safe to repeat.

`step` confirms the records first and stores the receipts after, so a receipt means that all before it is safe.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from streams.catalog.entries import Receipt, Run
from streams.flows import Flow
from streams.names import source_key
from streams.records import Record
from streams.services import Services

Outputs = AsyncIterator[Record | Receipt | Run]
"""The librarian also gives a run, which is then queued for its turn."""


@dataclass(frozen=True)
class Job:
    """The run that a record belongs to."""

    services: Services
    run: Run
    flow: Flow

    @asynccontextmanager
    async def source(self, inline: bytes | None) -> AsyncIterator[bytes | Path]:
        """The document's content: what came inline, or else a local file of its object."""
        if inline:
            yield inline
        else:
            async with self.services.stores.objects.as_file(source_key(self.run.stored.object_id)) as path:
                yield path
