"""The records that start a run, or carry on one that was cut short."""

from collections.abc import AsyncIterator

from streams.catalog.entries import Receipt, Run
from streams.codec import INLINE_LIMIT
from streams.documents import answers, transitions
from streams.documents.artifacts import Artifacts
from streams.documents.receipts import CHUNKED, Receipts, range_count
from streams.extraction import terms
from streams.names import same_file, source_key
from streams.records import SOURCE_GRAPH, Document, Record, TextDocument, Triple
from streams.services import Services


async def remaining(services: Services, run: Run) -> AsyncIterator[Record]:
    """Safe to send at any time: stages pass over what is done already."""
    if run.finished:
        return
    receipts, source, metadata = Receipts(services.catalog, run), run.stored, run.metadata
    is_chunked = run.chunks is not None and await receipts.has(CHUNKED)
    if not is_chunked:
        await services.stores.graph.add(metadata, -1, _description(run))
        for run_id in (each for each in run.inherits if same_file(each, run.id)):
            await answers.hand_on(services, run_id, run)
        if not run.makes("structure"):
            run = await transitions.advance(services.catalog, run, state="processing") or run
            await receipts.add([Receipt(CHUNKED, 0)])
        yield transitions.event(run)
    if is_chunked or not run.makes("structure"):
        done = [{receipt.index for receipt in await receipts.of(branch)} for branch in run.branches]
        async for chunk in Artifacts(services, run).chunks():
            if not all(chunk.passage.chunk_index in branch for branch in done):
                yield chunk
        return

    key = source_key(source.object_id)
    data = await services.stores.objects.get(key) if source.size < INLINE_LIMIT else None
    reference = key if data is None else None
    if not source.page_count:
        yield TextDocument(metadata=metadata, document_id=source.id, text=data, object_key=reference)
    # A long file has only a few ranges waiting at a time, so a short one behind it gets its turn.
    lanes = min(services.settings.decoding.lanes, range_count(source.page_count))
    for part in range(lanes):
        yield Document(
            metadata=metadata,
            document_id=source.id,
            data=data,
            object_key=reference,
            page_count=source.page_count,
            part=part,
            stride=lanes,
        )


def _description(run: Run) -> list[Triple]:
    """Goes straight to the graph, so that no message has to carry it."""
    source = run.stored
    values = [
        (terms.TYPE, terms.PROV_ENTITY),
        (terms.FILE_NAME, terms.literal(source.name)),
        (terms.FORMAT, terms.literal(source.kind)),
    ]
    return [Triple(terms.document(source.id, source.title), p, o, SOURCE_GRAPH) for p, o in values]
