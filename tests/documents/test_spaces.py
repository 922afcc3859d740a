"""A vector collection goes with its last document, but never from under a new one."""

import asyncio

import pytest

from streams.documents import spaces
from streams.documents.sources import Upload
from streams.names import now
from streams.settings import Settings
from streams.stores.vectors import Space, Where
from tests.support.documents import SCOPE, ingest
from tests.support.simulation import HashEmbedder, InlineParsers


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path, stores={"vectors": "qdrant"}, qdrant={"path": tmp_path / "qdrant"})


@pytest.fixture
async def space(pipeline):
    """It holds the one document, `a`."""
    services = pipeline.services
    services.parsers, services.embedder_of = InlineParsers(), lambda model: HashEmbedder()
    await ingest(pipeline, "a.txt", "Lamps need oil.", "search-only", "a")
    return Space(SCOPE, "chunks", (await services.catalog.document(SCOPE, "a")).live.embedding_model)


@pytest.fixture
async def emptied(pipeline, space):
    await pipeline.services.stores.vectors.purge(space, (await pipeline.services.catalog.document(SCOPE, "a")).live.id)
    return space


async def lamps(pipeline, space):
    return [each.doc_id for each in await pipeline.services.stores.vectors.nearest(space, [1.0] * 8, 9, Where())]


async def test_the_sweep_drops_a_collection_with_its_last_document(pipeline, library, space, tmp_path):
    await ingest(pipeline, "b.txt", "Lamps need wicks.", "search-only", "b")
    for doc_id, left in (("a", 1), ("b", 0)):
        await library.collection().delete(doc_id)
        await pipeline.upkeep.sweep.once(now() + 10**12)
        assert len([*(tmp_path / "qdrant" / "collection").iterdir()]) == left
    await ingest(pipeline, "c.txt", "Lamps need air.", "search-only", "c")
    assert await lamps(pipeline, space) == ["c"]


async def test_a_collection_stays_for_a_run_that_has_yet_to_write(pipeline, emptied):
    await pipeline.ingest(SCOPE, Upload("b.txt", b"Lamps."), await pipeline.flow(SCOPE, "search-only"), "b")
    await spaces.drop_if_empty(pipeline.services, emptied)
    assert await pipeline.services.stores.vectors.is_left_empty(emptied)


async def test_a_run_that_comes_during_a_drop_waits_for_it(pipeline, emptied, monkeypatch):
    vectors, adding = pipeline.services.stores.vectors, []
    drop = vectors.drop

    async def slow_drop(space):
        adding.append(asyncio.create_task(ingest(pipeline, "b.txt", "Lamps need wicks.", "search-only", "b")))
        await asyncio.wait(adding, timeout=1.5)
        await drop(space)

    monkeypatch.setattr(vectors, "drop", slow_drop)
    await spaces.drop_if_empty(pipeline.services, emptied)
    assert (await adding[0]).state == "done"
    assert await lamps(pipeline, emptied) == ["b"]
