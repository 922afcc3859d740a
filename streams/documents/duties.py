"""Stores the duties of a run, a chunk at a time."""

from bisect import bisect_left
from collections.abc import Sequence

from streams.catalog.duties import Found, FoundDuty, Unread
from streams.catalog.entries import Run
from streams.documents.provisions.stored import structure_of
from streams.records import Passage
from streams.services import Services


async def store(
    services: Services, run: Run, passage: Passage, duties: Sequence[FoundDuty], unread: Sequence[Unread]
) -> None:
    """Chunks overlap, so each stores only what starts in it and in no later one. `unread` is the whole document's."""
    if not (duties or unread):
        return
    structure = await structure_of(services, run)

    async def is_own(start: int) -> bool:
        holders = await structure.chunks(start, start + 1) if passage.start_pos <= start < passage.end_pos else []
        return bool(holders) and holders[-1].passage.chunk_index == passage.chunk_index

    def gave_a_duty(each: Unread) -> bool:
        start, end = each.sentence.start_pos, each.sentence.end_pos
        return any(duty.origin == "model" and start <= duty.action.start_pos < end for duty in duties)

    edges = (passage.start_pos, passage.end_pos)
    first, last = (bisect_left(unread, at, key=lambda each: each.sentence.start_pos) for at in edges)
    found = Found(
        [each for each in duties if await is_own(each.start_pos)],
        [each for each in unread[first:last] if not gave_a_duty(each) and await is_own(each.sentence.start_pos)],
    )
    if found.duties or found.unread:
        await services.catalog.duties.put(run.id, f"{passage.chunk_index:08d}", found)
