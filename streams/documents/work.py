"""The records that start a run, or carry on one that was cut short."""

from collections.abc import AsyncIterator

from streams.catalog.entries import Run
from streams.codec import INLINE_LIMIT
from streams.documents import transitions
from streams.documents.artifacts import Artifacts
from streams.documents.receipts import CHUNKED, Receipts, parts
from streams.extraction import terms
from streams.names import source_key
from streams.records import SOURCE_GRAPH, Document, Record, TextDocument, Triple
from streams.services import Services


async def remaining(services: Services, run: Run) -> AsyncIterator[Record]:
    """Safe to send at any time: stages pass over what is done already."""
    if run.finished:
        return
    receipts = Receipts(services.catalog, run)
    if run.chunks is not None and await receipts.has(CHUNKED):
        done = [{receipt.index for receipt in await receipts.of(branch)} for branch in run.branches]
        async for chunk in Artifacts(services, run).chunks():
            if not all(chunk.passage.chunk_index in branch for branch in done):
                yield chunk
        return

    source, metadata = run.stored, run.metadata
    await services.stores.graph.add(metadata, -1, _description(run))
    yield transitions.event(run)
    key = source_key(source.object_id)
    data = await services.stores.objects.get(key) if source.size < INLINE_LIMIT else None
    reference = key if data is None else None
    if not source.page_count:
        yield TextDocument(metadata=metadata, document_id=source.id, text=data, object_key=reference)
    # A long file has only a few ranges waiting at a time, so a short one behind it gets its turn.
    lanes = min(services.settings.decoding.lanes, parts(source.page_count))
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
