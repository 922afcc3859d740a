"""Has the stages make again what a store has lost. The run keeps its id, so all that cites it still holds."""

from collections.abc import Sequence

from msgspec.structs import replace

from streams.catalog.entries import Receipt, Run
from streams.documents import answers, transitions, work
from streams.documents.integrity import NOTED, Loss
from streams.documents.receipts import CHUNKED, Receipts
from streams.services import Services


async def in_place(services: Services, run: Run, losses: Sequence[Loss], sent: bool) -> Run | None:
    """Only for a run that is not behind, since today's code must give what it gave. Stored model answers are reused."""
    catalog, repairs = services.catalog, run.repairs + 1
    await work.describe(services, run)
    await answers.restate(services, run)
    if not any(loss.store == "objects" for loss in losses):
        await Receipts(catalog, replace(run, repairs=repairs)).add([Receipt(CHUNKED, 0)])
        return await transitions.reopen(catalog, run, sent, repairs=repairs)
    for part, prefix in NOTED:
        async for question, _ in catalog.answers.scan(run.part_id(part), prefix=prefix):
            await catalog.answers.update(run.part_id(part), question, lambda _: None)
    parts = {name: replace(part, made_by=run.id) for name, part in run.parts.items()}
    return await transitions.reopen(catalog, run, sent, repairs=repairs, parts=parts, chunks=None)
