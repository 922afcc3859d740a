from msgspec.structs import replace

from streams.catalog.entries import DocumentEntry
from streams.catalog.table import TypedTable
from streams.names import scope_key
from streams.stores.tables import Table
from tests.support.documents import SCOPE, ingest


async def test_a_hundred_thousand_documents_are_paged_filtered_and_counted(pipeline, library):
    services, collection = pipeline.services, library.collection()
    await ingest(pipeline, "empty.txt", b"", doc_id="000000")
    seed = await services.catalog.document(SCOPE, "000000")

    def entry(number):
        metadata = replace(seed.wanted.metadata, id=f"{number:06d}")
        state = "failed" if number % 25_000 == 0 else "done"
        return replace(seed, wanted=replace(seed.wanted, metadata=metadata, state=state, doc_name=f"Ｆile{number}.pdf"))

    in_bulk = TypedTable(services.stores.tables, Table("slots"), DocumentEntry)
    await in_bulk.put_all(scope_key(SCOPE), {f"{number:06d}": entry(number) for number in range(100_000)})

    async def ids(after="", limit=2, **wanted):
        page = await collection.documents(limit=limit, after=after, **wanted)
        return [each.doc_id for each in page], page.next

    assert await ids() == (["000000", "000001"], "000001")
    assert await ids("099997") == (["099998", "099999"], None)
    assert await ids("000000", states=("failed",)) == (["025000", "050000"], "050000")
    assert await ids("090000", words="file98765.") == (["098765"], None)
    assert await ids("099000", flow="agent") == ([], None)
    summary = await collection.summary()
    assert (summary.documents, summary.states["failed"]) == (100_000, 4)
