"""The contract of every vector store. Import all of it into a test file that has a fixture `vectors`."""

import asyncio
import math

import pytest

from streams.records import Scope
from streams.stores.vectors import Point, Space, Where

pytestmark = pytest.mark.asyncio

SPACE = Space(Scope("ann", "laws"), "chunks", "a/model")
ANY = Where()


def at(degrees):
    return [math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0.0, 0.0]


def point(name, degrees=0, words="", run="run1", doc="one", tag=None, payload=None):
    return Point(name, run, doc, at(degrees), words.split(), f"about {name}" if payload is None else payload, tag)


def names(matches):
    return [match.id for match in matches]


async def both(vectors, where=ANY, space=SPACE, limit=10):
    """The ids that each kind of search finds, which must agree where every point has the word."""
    near = await vectors.nearest(space, at(0), limit, where)
    assert sorted(names(await vectors.matching(space, ["word"], limit, where))) == sorted(names(near))
    return names(near)


async def test_a_space_that_was_never_written_is_empty(vectors):
    await vectors.upsert(SPACE, [])
    await vectors.purge(SPACE, "run1")
    assert await both(vectors) == []


async def test_the_nearest_come_first_with_their_cosine_and_vector(vectors):
    await vectors.upsert(SPACE, [point("far", 120), point("near", 10, run="run2", doc="two"), point("mid", 60)])
    near, mid, far = await vectors.nearest(SPACE, at(0), 5, ANY)
    assert (near.id, near.run_id, near.doc_id, near.payload) == ("near", "run2", "two", "about near")
    assert [near.score, mid.score, far.score] == pytest.approx([at(10)[0], 0.5, -0.5], abs=0.01)
    assert [*mid.vector] == pytest.approx(at(60), abs=0.01)
    assert names(await vectors.nearest(SPACE, at(100), 2, ANY)) == ["far", "mid"]


async def test_rare_words_repeats_and_brevity_all_count(vectors):
    texts = {
        "rare": "rare x y z",
        "twice": "usual usual y z",
        "once": "usual x y z",
        "long": "usual" + " x" * 300,
        **{f"other{number}": "x y z" for number in range(4)},
        "bare": "",
    }
    await vectors.upsert(SPACE, [point(name, words=words) for name, words in texts.items()])
    found = await vectors.matching(SPACE, ["usual", "rare", "absent"], 10, ANY)
    assert names(found) == ["rare", "twice", "once", "long"]
    assert all(match.score > 0 for match in found)
    assert names(await vectors.matching(SPACE, ["usual"] * 4 + ["rare"], 1, ANY)) == ["twice"]
    assert [await vectors.matching(SPACE, terms, 10, ANY) for terms in ([], ["absent"])] == [[], []]


async def test_a_term_is_indexed_as_it_stands(vectors):
    terms = ["个人", "个", "人", "किताब", "résumé", "resume", "the", "or", "164"]
    await vectors.upsert(SPACE, [point(term, words=term) for term in terms])
    for term in terms:
        assert names(await vectors.matching(SPACE, [term], 10, ANY)) == [term]


async def test_filters_apply_before_the_limit_and_take_names_literally(vectors):
    odd = 'x" or doc != "\\ \'第一条 $ne'
    crowd = [point(f"crowd{number}", number, "word") for number in range(12)]
    await vectors.upsert(SPACE, [*crowd, point("a", 50, "word", "run2", odd), point("b", 60, "word", "run3", odd, odd)])
    assert await both(vectors, Where(frozenset([odd, "x"])), limit=2) == ["a", "b"]
    assert await both(vectors, Where(tag=odd), limit=1) == ["b"]
    assert await both(vectors, Where(not_runs=frozenset({"run1", "run3"})), limit=1) == ["a"]
    assert await both(vectors, Where(frozenset([odd]), odd, frozenset({"run3"}))) == []
    assert await both(vectors, Where(frozenset("x"))) == await both(vectors, Where(tag="")) == []


async def test_spaces_are_apart_and_do_not_weigh_on_each_other(vectors):
    await vectors.upsert(SPACE, [point("own", words="word"), point("other", 90, "else")])
    before = await vectors.matching(SPACE, ["word"], 10, ANY)
    scopes = [Scope("annl", "aws"), Scope("Ann", "laws"), Scope("租户 '", "../ß")]
    others = [*(SPACE._replace(scope=each) for each in scopes), SPACE._replace(kind="rows"), SPACE._replace(model="b")]
    for number, space in enumerate(others):
        await vectors.upsert(space, [point(str(number), words="word", run=f"other{number}")])
    for number, space in enumerate(others):
        assert await both(vectors, space=space) == [str(number)]
    assert await vectors.matching(SPACE, ["word"], 10, ANY) == before


async def test_models_may_differ_in_size(vectors):
    await vectors.upsert(SPACE, [point("four")])
    await vectors.upsert(wide := SPACE._replace(model="wide"), [point("eight")._replace(vector=at(0) + [0.0] * 4)])
    assert names(await vectors.nearest(wide, at(0) + [0.0] * 4, 5, ANY)) == ["eight"]


async def test_a_repeat_changes_nothing_but_another_run_may_use_the_same_id(vectors):
    same = point("a", words="word")
    await asyncio.gather(*[vectors.upsert(SPACE, [same]) for _ in range(3)])
    await vectors.upsert(SPACE, [same, same._replace(run_id="run2")])
    assert await both(vectors) == ["a", "a"]


async def test_a_purge_takes_one_run_and_its_late_writes(vectors):
    await vectors.upsert(SPACE, [point("a", words="word"), point("b", 20, "word", "run2")])
    await vectors.purge(SPACE, "run1")
    assert await both(vectors) == ["b"]
    await vectors.upsert(SPACE, [point("late", words="word")])
    for run in ("run1", "run2", "run2"):
        await vectors.purge(SPACE, run)
    assert await both(vectors) == []


async def test_long_ids_payloads_and_texts_come_back_whole(vectors):
    payloads = ["", "@runs/x", '\x00"\\' * 9000, "页" * 13_000, "页" * 21_845, "页" * 100_000]
    many = "word " + " ".join(f"w{number}" for number in range(1500)) + " filler" * 9000
    points = [point("条" * 400 + str(n), n * 10, many, payload=each) for n, each in enumerate(payloads)]
    await vectors.upsert(SPACE, points)
    assert [(match.id, match.payload) for match in await vectors.nearest(SPACE, at(0), 10, ANY)] == [
        (each.id, each.payload) for each in points
    ]
    assert sorted(match.payload for match in await vectors.matching(SPACE, ["w1499"], 10, ANY)) == sorted(payloads)


async def test_many_writers_at_once_lose_nothing(vectors):
    points = [point(f"p{number}", number / 4, "word") for number in range(300)]
    await asyncio.gather(vectors.upsert(SPACE, points[:260]), *[vectors.upsert(SPACE, [each]) for each in points[260:]])
    assert sorted(await both(vectors, limit=1000)) == sorted(names(points))


async def test_a_run_is_counted_and_read_back_whole(vectors):
    assert (await vectors.holds(SPACE, "run1", 1), await vectors.of_run(SPACE, "run1")) == (False, [])
    own = [point(f"p{number:03d}", number) for number in range(150)]
    await vectors.upsert(SPACE, [*own, point("other", run="run2")])

    assert [await vectors.holds(SPACE, "run1", count) for count in (150, 151)] == [True, False]
    found = sorted(await vectors.of_run(SPACE, "run1"), key=lambda match: match.id)
    assert [(match.id, match.payload) for match in found] == [(each.id, each.payload) for each in own]
    assert [*found[60].vector] == pytest.approx(at(60), abs=0.01)
