"""Runs a plug-in's extractor on a chunk."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from streams.errors import BadInput, PagetrailError
from streams.extraction import naming, terms
from streams.extraction.chunk_extraction import ChunkExtraction
from streams.extraction.findings import Finding
from streams.extraction.task import Task
from streams.records import Passage


class Statement(NamedTuple):
    """A fact, and the span of the chunk's `content` that states it."""

    subject: str | None
    """An entity's name. None stands for the chunk's clause or document."""
    predicate: str
    object: str
    start: int
    end: int
    is_value: bool = False
    """The object is a value, and no entity."""


class Extractor(Protocol):
    def __call__(self, chunk: Passage, /) -> Iterable[Statement]:
        """May block, and may run in several threads at once, or twice on one chunk."""


async def run(name: str, extractor: Extractor, task: Task) -> None:
    """Raises BadInput, which fails the chunk, for a fault of the extractor."""
    extraction = task.extraction
    try:
        stated = await asyncio.to_thread(lambda: [*extractor(extraction.chunk.passage)])
        extraction.findings += [_finding(each, extraction) for each in stated]
    except PagetrailError:
        raise
    except Exception as error:
        raise BadInput(f"The extractor {name} failed: {type(error).__name__}: {error}") from error


def _finding(stated: Statement, extraction: ChunkExtraction) -> Finding:
    passage = extraction.chunk.passage
    if not 0 <= stated.start < stated.end <= len(passage.content):
        raise ValueError(f"the span from {stated.start} to {stated.end} is not within the chunk's content.")
    subject = extraction.entity(stated.subject) if stated.subject else naming.here(passage)
    value = terms.literal(stated.object) if stated.is_value else extraction.entity(stated.object)
    return Finding(subject, terms.predicate(stated.predicate), value, stated.start, stated.end)
