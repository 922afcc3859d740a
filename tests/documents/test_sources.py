from streams.documents import content as documents
from streams.records import Scope
from tests.support.documents import ingest

FIRST, SECOND, THIRD = (Scope(collection=name) for name in ("first", "second", "third"))


async def process(pipeline, scope, flow):
    async with pipeline.processing():
        await pipeline.process(scope, "report", await pipeline.flow(scope, flow))
        await pipeline.wait(scope, "report")
    await pipeline.upkeep.sweep_at_once()
    return await documents.get(pipeline.view(scope), "report")


async def test_a_document_is_processed_from_its_own_file_when_another_collection_uses_its_id(pipeline):
    await ingest(pipeline, "a.txt", "The first file.", "search-only", "report", FIRST)
    await ingest(pipeline, "b.txt", "The second file.", "search-only", "report", SECOND)
    assert await process(pipeline, FIRST, "graphrag") == b"The first file."
    assert await process(pipeline, THIRD, "search-only") == b"The second file."
