import asyncio
import itertools

import pytest

from streams import codec
from streams.catalog.table import ALL
from streams.documents.changes import Change
from streams.names import scope_key
from streams.versions.publishing import Publisher
from tests.support.simulation import Crash
from tests.support.versions import FIRST, SECOND, THIRD, add


def standing(records):
    """What a consumer keeps: of each id the record with the highest revision, unless that withdraws it."""
    latest = {each.change_id: each for each in sorted(records, key=lambda each: each.revision)}
    return {key: (e.old_doc_id, e.new_doc_id, e.old, e.new, e.change) for key, e in latest.items() if not e.withdrawn}


async def test_a_new_version_is_published_once_and_nothing_else_publishes(laws):
    await add(laws, "a", FIRST, "2010-01-01")
    assert await laws.changes() == []
    second = await add(laws, "b", SECOND, "2020-01-01")
    feed = await laws.changes()
    assert [(each.old, each.new) for each in feed][:2] == [(None, "Article 2"), ("Article 2", "Article 3")]
    assert [(edit.removed, edit.added) for edit in feed[3].edits] == [("5000", "9000")]
    assert await laws.changes(after=(await laws.changes(limit=2)).next) == feed[2:]

    assert (await laws.process("b", force=True)).run_id != second.run_id
    await second.set(effective="2021-01-01", title="Ferries")
    await add(laws, "undated", THIRD, work="ferries")
    assert await laws.changes(after=feed[-1].position) == []


async def test_a_corrected_text_is_published_under_the_same_key(laws):
    await add(laws, "a", FIRST, "2010-01-01")
    await add(laws, "b", SECOND, "2020-01-01")
    before = await laws.changes()
    await add(laws, "b", SECOND.replace("9000", "8000"))
    (corrected,) = await laws.changes(after=before[-1].position)
    assert (corrected.change_id, corrected.edits[0].added) == (before[3].change_id, "8000")
    assert corrected.revision > before[3].revision


async def test_changes_are_withdrawn_when_the_order_changes_and_their_words_go_with_a_deletion(laws, pipeline):
    await add(laws, "a", FIRST, "2010-01-01")
    await add(laws, "c", THIRD, "2022-01-01")
    seen = await laws.changes()
    await add(laws, "b", SECOND, "2020-01-01")
    seen += await laws.changes(after=seen[-1].position)
    assert {each[:2] for each in standing(seen).values()} == {("a", "b"), ("b", "c")}
    await laws.delete_all()
    assert standing([*seen, *await laws.changes(after=seen[-1].position)]) == {}
    catalog, key = pipeline.services.catalog, scope_key(laws._scope)
    assert await catalog.changes.standing.values(key) == await catalog.works.table.values(key) == []
    await pipeline.upkeep.sweep.at_once()
    assert await catalog.signatures._phrases.values(key) == []


@pytest.fixture
async def topic(laws):
    for doc_id, text, day in (("a", FIRST, "2010-01-01"), ("b", SECOND, "2020-01-01")):
        await add(laws, doc_id, text, day)
    return [*await laws.changes()]


async def test_a_crash_at_any_write_loses_no_change(laws, pipeline, topic, monkeypatch):
    tables, forwards, writes_left = pipeline.services.stores.tables, standing(topic), -1

    def mortal(write):
        async def call(*arguments):
            nonlocal writes_left
            result = await write(*arguments)
            if (writes_left := writes_left - 1) == 0:
                raise Crash
            return result

        return call

    async def send(records):
        topic.extend(codec.decode(codec.encode(each)) for each in records)

    for name in ("put", "swap"):
        monkeypatch.setattr(tables, name, mortal(getattr(tables, name)))
    publisher = Publisher(pipeline.services, mortal(send))
    for crash_at in itertools.count(1):
        writes_left = crash_at
        try:
            await pipeline.librarian.set(laws._scope, "b", Change.of(effective="2000-01-01"))
            await publisher.once()
            break
        except Crash:
            await publisher.once()
        order = tuple(each.doc_id for each in await laws.versions("ferries"))
        assert {each[:2] for each in standing(topic).values()} == {order}
        assert standing(await laws.changes()) == standing(topic)
        await pipeline.librarian.set(laws._scope, "b", Change.of(effective="2020-01-01"))
        await publisher.once()
        assert standing(topic) == forwards
    assert crash_at > 10


async def test_two_workers_at_once_agree(laws, pipeline, topic):
    async def send(records):
        await asyncio.sleep(0.01)
        topic.extend(records)

    await pipeline.librarian.set(laws._scope, "b", Change.of(effective="2000-01-01"))
    await asyncio.gather(*(Publisher(pipeline.services, send).once() for _ in range(2)))
    assert {each[:2] for each in standing(topic).values()} == {("b", "a")}
    assert standing(await laws.changes()) == standing(topic)
    assert await pipeline.services.catalog.works.touched.values(ALL) == []
