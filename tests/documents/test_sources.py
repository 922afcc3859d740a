"""One id in several collections."""

import pytest

from pagetrail import NotFound


@pytest.fixture
async def places(library):
    first, second, third = map(library.collection, ("first", "second", "third"))
    await first.add(b"The first file.", name="a.txt", id="report", flow="search-only")
    await second.add(b"The second file.", name="b.txt", id="report", flow="search-only")
    return first, second, third


async def stored(library, collection):
    await library.sweep()
    return await collection.get("report")


async def test_a_document_is_processed_from_its_own_file_when_another_collection_uses_its_id(library, places):
    first, second, _ = places
    assert (await first.process("report")).doc_name == "a.txt"
    assert [await stored(library, each) for each in (first, second)] == [b"The first file.", b"The second file."]


async def test_its_own_file_again_is_no_work(places):
    before = await places[0].document("report")
    after = await places[0].add(b"The first file.", name="a.txt", id="report", flow="search-only")
    assert after.run_id == before.run_id


async def test_into_a_third_collection_the_latest_file_goes_with_a_warning_unless_one_is_named(library, places, caplog):
    first, _, third = places
    await third.process("report", flow="search-only")
    assert await stored(library, third) == b"The second file." and "--from" in caplog.text
    await third.process("report", flow="search-only", from_collection="first")
    await first.delete("report")
    assert await stored(library, third) == b"The first file."
    with pytest.raises(NotFound, match="It is in: second, third"):
        await third.process("report", from_collection="first")
