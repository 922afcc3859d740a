"""What is particular to the embedded store: its index must follow every process's writes."""

import asyncio
import math
import random
import shutil
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from streams.errors import Fatal, UsageError
from streams.records import Scope
from streams.stores.sqlite import index, vectors
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.segment import Segment
from streams.stores.sqlite.vectors import SqliteVectors
from streams.stores.vectors import BM25_B, BM25_K1, Point, Space, Where

SPACE = Space(Scope(), "chunks", "model")


@pytest.fixture(autouse=True)
def _small_segments(monkeypatch):
    monkeypatch.setattr(index, "MOST_POINTS", 16)
    monkeypatch.setattr(index, "_ROWS_A_READ", 5)
    for module in (index, vectors):
        monkeypatch.setattr(module, "LEAST_SAVED", 4)


@pytest.fixture
def stores(tmp_path):
    """Two connections to one file, as two processes have."""
    with closing(Database(tmp_path / "db")) as one, closing(Database(tmp_path / "db")) as other:
        yield SqliteVectors(one, tmp_path / "index"), SqliteVectors(other, tmp_path / "index")


def bm25(points, query):
    mean_length = sum(len(point.terms) for point in points) / len(points)
    scores = Counter()
    for term in query:
        having = [point for point in points if term in point.terms]
        rarity = math.log(1 + (len(points) - len(having) + 0.5) / (len(having) + 0.5))
        for point in having:
            count, damping = point.terms.count(term), BM25_K1 * (1 - BM25_B + BM25_B * len(point.terms) / mean_length)
            scores[point.id] += rarity * count * (BM25_K1 + 1) / (count + damping)
    return scores


async def test_a_reader_follows_any_mix_of_writes_and_purges_exactly(stores):
    (writer, reader), chance, held = stores, random.Random(1), []
    for turn in range(120):
        run = f"run{chance.randrange(12)}"
        if chance.random() < 0.25:
            await writer.purge(SPACE, run)
            held = [point for point in held if point.run_id != run]
        for number in range(chance.choice([1, 1, 2, 20])):
            angle, terms = chance.uniform(0, 3), chance.choices("abcdef法", k=chance.randrange(6))
            vector = [math.cos(angle), math.sin(angle)]
            held.append(Point(f"{turn}.{number}", run, f"doc-{run}", vector, terms, "", chance.choice(["x", None])))
            await writer.upsert(SPACE, held[-2:])
        if chance.random() < 0.3:
            await writer.save_indexes()

        where = chance.choice(
            [Where(), Where(frozenset([f"doc-{run}"])), Where(tag="x"), Where(not_runs=frozenset([run]))]
        )
        allowed = [
            point
            for point in held
            if point.doc_id in (where.doc_ids or [point.doc_id]) and where.tag in (None, point.tag)
            if point.run_id not in where.not_runs
        ]
        scores = bm25(held, "aa法z")
        found = await reader.matching(SPACE, [*"aa法z"], 1000, where)
        assert {m.id: m.score for m in found} == pytest.approx(
            {p.id: scores[p.id] for p in allowed if scores[p.id]}, 1e-4
        )
        nearest = sorted((point.vector[1] for point in allowed), reverse=True)[:5]
        assert [match.score for match in await reader.nearest(SPACE, [0, 1], 5, where)] == pytest.approx(nearest, 1e-5)


async def test_the_best_keyword_matches_are_exact_though_most_rows_are_passed_over(stores, monkeypatch):
    monkeypatch.setattr(index, "MOST_POINTS", 100)
    chance, words, shares = random.Random(2), [f"w{at}" for at in range(200)], [1 / at for at in range(1, 201)]
    texts = [chance.choices(words, shares, k=chance.randrange(5, 60)) for _ in range(500)]
    points = [Point(f"{at}", "run", "doc", [1.0], terms, "") for at, terms in enumerate(texts)]
    await stores[0].upsert(SPACE, points)
    for query in (chance.choices(words, shares, k=10) for _ in range(30)):
        found = await stores[1].matching(SPACE, query, 3, Where())
        assert [match.score for match in found] == pytest.approx(sorted(bm25(points, query).values())[:-4:-1], 1e-4)


async def test_points_with_no_terms_are_found_by_their_vectors_alone(stores):
    await stores[0].upsert(SPACE, [Point("a", "run", "doc", [1.0, 0.0], [], "payload")])
    assert await stores[1].matching(SPACE, ["word"], 5, Where()) == []
    (match,) = await stores[1].nearest(SPACE, [1.0, 0.0], 5, Where())
    assert (match.payload, list(match.vector)) == ("payload", [1.0, 0.0])


async def test_a_model_that_changed_its_size_under_one_name_is_refused(stores):
    store = stores[0]
    await store.upsert(SPACE, [Point("a", "run", "doc", [1.0, 0.0], [], "")])
    with pytest.raises(Fatal, match="have 2 dimensions, but its model now gives 3"):
        await store.upsert(SPACE, [Point("b", "run", "doc", [1.0, 0.0, 0.0], [], "")])
    with pytest.raises(UsageError, match="have 2 dimensions"):
        await store.nearest(SPACE, [1.0, 0.0, 0.0], 5, Where())


def run_of(run, count=20):
    return [Point(f"{number}", run, f"doc-{run}", [1.0, 0.0], [run, "word"], "") for number in range(count)]


async def runs_found(store):
    return Counter(match.run_id for match in await store.matching(SPACE, ["word"], 1000, Where()))


def index_files(folder):
    return [path for path in (folder / "index").rglob("*") if path.is_file()]


async def test_a_new_process_maps_what_the_writer_saved_and_builds_nothing(stores, monkeypatch):
    await stores[0].upsert(SPACE, run_of("one", 40))
    await stores[0].save_indexes()
    monkeypatch.delattr(Segment, "of")
    assert await runs_found(stores[1]) == {"one": 40}


@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), *[lambda p, n=n: p.write_bytes(bytes(n)) for n in (0, 200)]]
)
async def test_a_lost_or_cut_file_is_built_again(stores, tmp_path, harm):
    await stores[0].upsert(SPACE, run_of("one", 40))
    await stores[0].save_indexes()
    harmed, *others = index_files(tmp_path)
    harm(harmed)
    assert await runs_found(stores[1]) == {"one": 40}
    assert harmed not in index_files(tmp_path) and len(index_files(tmp_path)) == len(others) + 1


async def test_lost_points_leave_the_index_once_and_the_rest_of_it_stays(stores, tmp_path, monkeypatch):
    await stores[0].upsert(SPACE, run_of("lost", 8) + run_of("kept", 40))
    await stores[0].save_indexes()
    before = set(index_files(tmp_path))
    with closing(Database(tmp_path / "db")) as database:
        database.read("DELETE FROM points WHERE run_id = 'lost'")
    assert not await stores[1].holds(SPACE, "lost", 8)
    assert [match.run_id for match in await stores[1].nearest(SPACE, [1.0, 0.0], 1, Where())] == ["kept"]
    assert len(before - set(index_files(tmp_path))) == 1

    monkeypatch.delattr(Segment, "of")
    assert not await stores[1].holds(SPACE, "lost", 8)
    assert await runs_found(stores[1]) == {"kept": 40}


async def test_a_search_works_where_the_index_cannot_be_written(stores, tmp_path, caplog):
    (tmp_path / "index").write_text("no folder")
    await stores[0].upsert(SPACE, run_of("one"))
    assert await runs_found(stores[1]) == {"one": 20}
    assert "could not be saved" in caplog.text


async def test_a_purge_leaves_no_trace_in_the_files_not_even_in_one_left_by_a_crash(stores, tmp_path):
    await stores[0].upsert(SPACE, run_of("kept") + run_of("secret"))
    await stores[0].save_indexes()
    for path in index_files(tmp_path):
        shutil.copy(path, path.with_suffix(".left"))
    assert any(b"secret" in path.read_bytes() for path in index_files(tmp_path))
    await stores[1].purge(SPACE, "secret")
    assert not any(b"secret" in path.read_bytes() for path in index_files(tmp_path))
    assert await runs_found(stores[0]) == {"kept": 20}


async def test_a_segment_that_was_read_before_a_purge_is_not_kept(stores, tmp_path):
    await stores[0].upsert(SPACE, run_of("secret", 5) + run_of("kept", 5))
    building = asyncio.create_task(stores[0].save_indexes())
    await asyncio.sleep(0)
    await stores[1].purge(SPACE, "secret")
    await building
    assert index_files(tmp_path) == []
    assert await runs_found(stores[0]) == {"kept": 5}


async def test_two_processes_may_build_the_same_index_at_once(stores):
    await stores[0].upsert(SPACE, run_of("one", 50))
    assert await asyncio.gather(*map(runs_found, stores)) == [{"one": 50}] * 2
    await stores[1].upsert(SPACE, run_of("two"))
    assert await asyncio.gather(*map(runs_found, stores)) == [{"one": 50, "two": 20}] * 2


async def test_rounded_vectors_find_the_exact_nearest(stores):
    points = np.random.default_rng(0).normal(size=(400, 384)).astype(np.float32) + np.eye(384)[0] * 10
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    await stores[0].upsert(SPACE, [Point(f"{at}", "run", "doc", each, [], "") for at, each in enumerate(points[10:])])
    for query in points[:10]:
        found = await stores[1].nearest(SPACE, query, 10, Where())
        assert [int(match.id) for match in found] == np.argsort(-points[10:] @ query)[:10].tolist()
