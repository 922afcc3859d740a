"""What the vector databases do beyond the contract: format versions, limits and failures."""

import asyncio

import pytest

from streams.errors import BadInput, Misconfigured, Unavailable, UsageError
from streams.records import Scope
from streams.settings import Settings
from streams.stores.remote import open_collections
from streams.stores.remote.pinecone import MOST_HITS
from streams.stores.remote.store import RemoteVectors
from streams.stores.vectors import Point, Space, Where

SPACE = Space(Scope(), "chunks", "model")
POINT = Point("a", "run", "doc", [1.0, 0.0], ["word"], "payload")

shared = pytest.mark.parametrize(
    "vector_settings", [pytest.param("milvus", marks=pytest.mark.servers), "pinecone", "qdrant-stub"], indirect=True
)


async def found(vectors):
    return sorted(match.id for match in await vectors.nearest(SPACE, POINT.vector, 1000, Where()))


@shared
async def test_workers_that_start_together_share_one_collection(open_stores, vector_settings):
    reader, *writers = [open_stores(vector_settings).vectors for _ in range(4)]
    assert await found(reader) == []
    await asyncio.gather(*[each.upsert(SPACE, [POINT._replace(id=str(n))]) for n, each in enumerate(writers)])
    assert await found(reader) == ["0", "1", "2"]


@shared
async def test_a_later_release_migrates_once_and_an_earlier_one_then_refuses(open_stores, vector_settings):
    stores, migrated = open_stores(vector_settings), []
    await stores.vectors.upsert(SPACE, [POINT])

    async def migrate(name):
        migrated.append(name)

    for _ in range(2):
        later = open_collections(stores.chosen.vectors, vector_settings, stores.objects)
        later.migrations = [*later.migrations, migrate]
        assert await found(RemoteVectors(later)) == ["a"]
        await later.close()
    assert len(migrated) == 1
    with pytest.raises(Misconfigured, match="format version 2, and this release reads up to 1"):
        await found(open_stores(vector_settings).vectors)


@pytest.fixture(params=["pinecone", "qdrant"])
def stubbed(request, open_stores, tmp_path):
    stub = request.getfixturevalue(f"{request.param}_stub")

    def vectors(**changes):
        section = {request.param: stub.settings | changes}
        return open_stores(Settings(home=tmp_path, stores={"vectors": request.param}, **section)).vectors

    return stub, vectors


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_overload_is_an_outage_that_passes(stubbed, status):
    stub, vectors = stubbed[0], stubbed[1]()
    stub.failing = status
    with pytest.raises(Unavailable) as raised:
        await vectors.upsert(SPACE, [POINT])
    assert not isinstance(raised.value, Misconfigured)
    stub.failing = None
    await vectors.upsert(SPACE, [POINT])
    assert await found(vectors) == ["a"]


async def test_a_stopped_server_is_an_outage_and_a_wrong_key_is_named(stubbed):
    stub, vectors = stubbed
    with pytest.raises(Misconfigured, match="api_key"):
        await found(vectors(api_key="wrong-key"))
    stub.__exit__()
    with pytest.raises(Unavailable):
        await found(vectors())


async def test_writers_share_requests_and_a_bad_point_fails_alone(stubbed):
    stub, vectors = stubbed[0], stubbed[1]()
    await asyncio.gather(*[vectors.upsert(SPACE, [POINT._replace(id=str(number))]) for number in range(20)])
    assert stub.calls.count("upsert") == 1
    calls = [vectors.upsert(SPACE, [each]) for each in (POINT, POINT._replace(id="b", vector=[1.0, 0.0, 0.0]))]
    good, bad = await asyncio.gather(*calls, return_exceptions=True)
    assert (good, type(bad), len(await found(vectors))) == (None, BadInput, 21)


@pytest.mark.parametrize("stubbed", ["qdrant"], indirect=True)
async def test_qdrant_must_complete_a_write_and_a_removed_collection_comes_back(stubbed):
    stub, vectors = stubbed[0], stubbed[1]()
    await vectors.upsert(SPACE, [POINT])
    stub.overloaded = True
    with pytest.raises(Unavailable, match="not completed"):
        await vectors.upsert(SPACE, [POINT])
    stub.overloaded = False
    stub.local.delete_collection(stub.local.get_collections().collections[0].name)
    assert await found(vectors) == []
    await vectors.upsert(SPACE, [POINT._replace(id="b")])
    assert await found(vectors) == ["b"]


@pytest.mark.parametrize("vector_settings", ["qdrant-engine", "qdrant-local"], indirect=True)
async def test_deleted_points_do_not_weigh_on_a_terms_rarity_in_qdrant(open_stores, vector_settings):
    vectors = open_stores(vector_settings).vectors
    await vectors.upsert(SPACE, [POINT, POINT._replace(id="b", terms=["other"])])
    (before,) = await vectors.matching(SPACE, ["word"], 10, Where())
    await vectors.upsert(SPACE, [POINT._replace(id=str(number), run_id="gone") for number in range(30)])
    await vectors.purge(SPACE, "gone")
    assert await vectors.matching(SPACE, ["word"], 10, Where()) == [before]


@pytest.mark.parametrize("stubbed", ["qdrant"], indirect=True)
async def test_a_writer_makes_anew_the_collection_that_another_process_dropped(stubbed):
    writer, sweeper = stubbed[1](), stubbed[1]()
    await writer.upsert(SPACE, [POINT])
    assert not await sweeper.is_left_empty(SPACE)
    await sweeper.purge(SPACE, POINT.run_id)
    assert await sweeper.is_left_empty(SPACE)
    await sweeper.drop(SPACE)
    await writer.upsert(SPACE, [POINT._replace(id="b")])
    assert await found(sweeper) == ["b"]


@pytest.mark.parametrize("stubbed", ["qdrant"], indirect=True)
async def test_qdrant_is_searched_while_a_replica_is_down(stubbed):
    stub, vectors = stubbed[0], stubbed[1](replication=3)
    await vectors.upsert(SPACE, [POINT])
    stub.replica_down = True
    assert await found(vectors) == ["a"]


@pytest.mark.parametrize("stubbed", ["qdrant"], indirect=True)
@pytest.mark.parametrize("status", [200, 301, 404, 405])
async def test_another_server_at_qdrants_url_is_neither_an_empty_store_nor_a_bad_document(stubbed, status):
    stub, vectors = stubbed[0], stubbed[1]()
    stub.answer = lambda method, target, *_: (status, f"Cannot {method} {target}", {})
    for call in (lambda: found(vectors), lambda: vectors.upsert(SPACE, [POINT])):
        with pytest.raises(Unavailable, match=None if status == 200 else r"qdrant\.url"):
            await call()


@pytest.mark.parametrize("stubbed", ["pinecone"], indirect=True)
async def test_pinecone_takes_and_returns_more_than_fits_one_request(stubbed):
    stub, vectors = stubbed[0], stubbed[1]()
    points = [POINT._replace(id=f"{number:03}", payload="x" * 38_000) for number in range(120)]
    await vectors.upsert(SPACE, points)
    assert await found(vectors) == [each.id for each in points]
    assert stub.calls.count("upsert") > 1
    assert "fetch" in stub.calls


@pytest.mark.chaos
@pytest.mark.parametrize("stubbed", ["pinecone"], indirect=True)
async def test_pinecone_counts_and_gives_a_run_of_more_points_than_a_search_can_return(stubbed):
    vectors, points = stubbed[1](), [POINT._replace(id=f"{number:05}") for number in range(MOST_HITS + 1)]
    await vectors.upsert(SPACE, [*points, POINT._replace(run_id="other")])
    assert [await vectors.holds(SPACE, "run", len(points) + more) for more in (0, 1)] == [True, False]
    assert sorted(each.id for each in await vectors.of_run(SPACE, "run")) == [each.id for each in points]


@pytest.mark.parametrize("stubbed", ["pinecone"], indirect=True)
async def test_pinecones_settings_are_named_when_wrong(stubbed):
    with pytest.raises(UsageError, match=r"pinecone\.api_key"):
        stubbed[1](api_key=None)
    with pytest.raises(Misconfigured, match=r"pinecone\.cloud"):
        await stubbed[1](cloud="moon").upsert(SPACE, [POINT])


async def test_qdrants_folder_takes_one_process(open_stores, tmp_path):
    settings = Settings(home=tmp_path, stores={"vectors": "qdrant"}, qdrant={"path": tmp_path / "qdrant"})
    await open_stores(settings).vectors.upsert(SPACE, [POINT])
    with pytest.raises(Misconfigured, match="no other process"):
        await found(open_stores(settings).vectors)
