from streams.query import documents
from streams.records import Scope
from tests.support.documents import ingest

FIRST, SECOND, THIRD = (Scope(collection=name) for name in ("first", "second", "third"))


async def process(library, scope, flow):
    async with library.processing():
        await library.process(scope, "report", await library.flow(scope, flow))
        await library.wait(scope, "report")
    await library.upkeep.sweep_at_once()
    return await documents.get(library.view(scope), "report")


async def test_a_document_is_processed_from_its_own_file_when_another_collection_uses_its_id(library):
    await ingest(library, "a.txt", "The first file.", "search-only", "report", FIRST)
    await ingest(library, "b.txt", "The second file.", "search-only", "report", SECOND)
    assert await process(library, FIRST, "graphrag") == b"The first file."
    assert await process(library, THIRD, "search-only") == b"The second file."
