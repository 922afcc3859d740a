"""The records that start a run, and its chunks."""

from collections.abc import AsyncIterator
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from streams.catalog.entries import Receipt, Run
from streams.codec import INLINE_LIMIT
from streams.documents import answers, transitions
from streams.documents.artifacts import BLOCK, Artifacts
from streams.documents.receipts import CHUNKED, SEARCHABLE, Receipts, range_count
from streams.extraction import terms
from streams.names import same_file, source_key
from streams.records import SOURCE_GRAPH, Chunk, ChunkReference, Document, Record, TextDocument, Triple
from streams.services import Services

Records = AsyncIterator[Record]

BATCH = 64
"""The most chunks to hold in memory while they are sent again."""

_KEPT_BLOCKS = 24
_blocks: WeakKeyDictionary[Services, LRUCache[tuple[str, int], list[Chunk]]] = WeakKeyDictionary()


async def chunks(services: Services, run: Run, for_model: bool, indexes: range) -> Records:
    """Those that are not through their lane. The model gets references, so that each chunk is published only once."""
    receipts, through = Receipts(services.catalog, run), set(indexes)
    for branch in run.branches:
        if through and not (run.llm_model and for_model == (branch == SEARCHABLE)):
            through &= await receipts.among(branch, indexes)
    for index in (each for each in indexes if each not in through):
        yield (
            ChunkReference(metadata=run.metadata, chunk_index=index) if for_model else await chunk(services, run, index)
        )


async def chunk(services: Services, run: Run, index: int) -> Chunk:
    """Keeps the last few blocks, since a window of chunks is smaller than one."""
    blocks, key = _blocks.setdefault(services, LRUCache(_KEPT_BLOCKS)), (run.id, index // BLOCK)
    if not (block := blocks.get(key)):
        block = await Artifacts(services, run).block(index)
        if len(block) > 1:
            blocks[key] = block
    return block[index % BLOCK]


async def opening(services: Services, run: Run) -> Records:
    """What leads to the run's chunks. Safe to send at any time: stages pass over what is done already."""
    receipts, source, metadata = Receipts(services.catalog, run), run.stored, run.metadata
    if run.chunks is not None and await receipts.has(CHUNKED):
        return
    await describe(services, run)
    for run_id in (each for each in run.inherits if same_file(each, run.id)):
        await answers.hand_on(services, run_id, run)
    if not run.makes("structure"):
        if started := await transitions.advance(services.catalog, run, state="processing"):
            await receipts.add([Receipt(CHUNKED, 0)])
            yield transitions.event(started)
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
            data=None if part else data,  # Once is enough: a worker keeps a copy of the object for the other ranges.
            object_key=key if part else reference,
            page_count=source.page_count,
            part=part,
            stride=lanes,
        )


async def describe(services: Services, run: Run) -> None:
    """Goes straight to the graph, so that no message has to carry it."""
    source = run.stored
    values = [
        (terms.TYPE, terms.PROV_ENTITY),
        (terms.FILE_NAME, terms.literal(source.name)),
        (terms.FORMAT, terms.literal(source.kind)),
    ]
    subject = terms.document(source.id, source.title)
    await services.stores.graph.add(run.metadata, -1, [Triple(subject, p, o, SOURCE_GRAPH) for p, o in values])
