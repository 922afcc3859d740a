"""Each run's glossary, built once in a process from the run's stored text."""

import asyncio
from weakref import WeakKeyDictionary

from streams.catalog.entries import Run
from streams.documents.artifacts import Artifacts
from streams.extraction.glossary import Glossary
from streams.services import Services

_KEPT = 64
"""More than the runs whose chunks one worker handles side by side."""


class _Entry:
    def __init__(self) -> None:
        self.building = asyncio.Lock()
        self.glossary: Glossary | None = None


_recent: WeakKeyDictionary[Services, dict[str, _Entry]] = WeakKeyDictionary()


async def of(services: Services, run: Run) -> Glossary:
    """For a run that has been chunked."""
    entries = _recent.setdefault(services, {})
    entry = entries[run.id] = entries.pop(run.id, _Entry())
    if len(entries) > _KEPT:
        del entries[next(iter(entries))]
    async with entry.building:
        if entry.glossary is None:
            artifacts = Artifacts(services, run)
            clause_ids = [chunk.passage.clause_id async for chunk in artifacts.chunks() if chunk.passage.clause_id]
            entry.glossary = await asyncio.to_thread(Glossary, await artifacts.text(), clause_ids)
        return entry.glossary
