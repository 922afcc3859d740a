"""Each run's glossary, built once in a process from the run's stored text and structure."""

import asyncio
from weakref import WeakKeyDictionary

from streams.catalog.entries import Run
from streams.documents.provisions.stored import structure_of
from streams.extraction.glossary import Glossary
from streams.services import Services
from streams.structure.analysis import Structure

_KEPT = 64
"""More than the runs whose chunks one worker handles side by side."""


class _Entry:
    def __init__(self) -> None:
        self.building = asyncio.Lock()
        self.glossary: Glossary | None = None
        self.faults: dict[str, Exception] = {}
        """By attempt. Each chunk would otherwise spend as long again on meeting the same one."""


_recent: WeakKeyDictionary[Services, dict[str, _Entry]] = WeakKeyDictionary()


async def of(services: Services, run: Run) -> Glossary:
    """For a run that has been chunked."""
    entries = _recent.setdefault(services, {})
    entry = entries[run.id] = entries.pop(run.id, _Entry())
    if len(entries) > _KEPT:
        del entries[next(iter(entries))]
    async with entry.building:
        if fault := entry.faults.get(run.try_id):
            raise fault
        if entry.glossary is None:
            stored = await structure_of(services, run)
            references = await stored.references()
            structure = Structure(run.title, [], [], stored.provisions, stored.divisions, [*references], stored.names)
            text = await stored.text()
            try:
                entry.glossary = await asyncio.to_thread(Glossary, text, structure)
            except Exception as error:
                entry.faults[run.try_id] = error
                raise
        return entry.glossary
