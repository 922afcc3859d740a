"""Nobody waits behind another's backlog. These count what is let in; the benchmarks time it."""

import asyncio
from collections import Counter

import pytest

from streams import codec
from streams.documents.upkeep import Drains
from streams.names import SECOND, now
from streams.settings import Settings, Shares
from tests.support.model_server import ModelServer
from tests.support.workers import eventually

LONG = "\n\n".join(f"Article {n}\nThe keeper shall file record {n}." for n in range(1, 31)).encode()


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def settings(tmp_path, model, request):
    shares = getattr(request, "param", Shares(pages=4, chunks=4))
    return Settings(home=tmp_path, llm=model.settings(concurrency=2), shares=shares)


@pytest.fixture
def sent(pipeline, monkeypatch):
    """How many messages each topic has had, by tenant."""
    counts, send = Counter(), pipeline.runner.send

    async def counting(messages):
        counts.update((message.topic, codec.decode(message.value).metadata.user) for message in messages)
        await send(messages)

    monkeypatch.setattr(pipeline.runner, "send", counting)
    return counts


async def test_a_backlog_enters_a_few_at_a_time_and_another_tenant_passes_it(pipeline, library, sent, monkeypatch):
    embed, go_on = pipeline.services.embedder.embed, asyncio.Event()

    async def slow(text):
        if "backlog" in text:
            await go_on.wait()
        return await embed(text)

    monkeypatch.setattr(pipeline.services.embedder, "embed", slow)
    ann, bo = (library.as_user(name).collection() for name in ("ann", "bo"))
    async with pipeline.processing():
        backlog = [
            await ann.add(f"backlog {n}".encode(), name="a.txt", flow="search-only", wait=False) for n in range(9)
        ]
        assert (await bo.add(b"One page.", name="b.txt", flow="search-only")).state == "done"
        assert sent["text-load", "ann"] == 2
        go_on.set()
        assert [(await each.wait()).state for each in backlog] == ["done"] * 9
    assert sent["text-load", "ann"] == sent["chunks", "ann"] == 9


@pytest.mark.parametrize("settings", [Shares(pages=16)], indirect=True)
async def test_small_files_with_many_clauses_count_by_their_chunks(pipeline, library, sent, monkeypatch):
    embed, turns = pipeline.services.embedder.embed, asyncio.Semaphore(0)

    async def rationed(text):
        await turns.acquire()
        return await embed(text)

    monkeypatch.setattr(pipeline.services.embedder, "embed", rationed)
    laws = library.collection()
    async with pipeline.processing():
        backlog = [await laws.add(LONG, name="a.txt", id="0", flow="search-only", wait=False)]
        await eventually(lambda: sent["chunks", "default"] == 30)
        backlog += [await laws.add(LONG, name="a.txt", id=f"{n}", flow="search-only", wait=False) for n in range(1, 6)]
        await eventually(lambda: sent["chunks", "default"] == 60)
        assert sent["text-load", "default"] == 2
        for _ in range(6 * 30):
            turns.release()
        assert [(await each.wait()).state for each in backlog] == ["done"] * 6


async def test_a_model_that_is_away_holds_up_no_search_and_its_backlog_is_not_sent_again(
    pipeline, library, sent, model
):
    model.down, laws, drains = True, library.collection(), Drains()
    async with pipeline.processing():
        long = await laws.add(LONG, name="long.txt", wait=False)
        await eventually(lambda: laws.search("record"))
        assert (await laws.add(b"Notes.", name="notes.txt", flow="search-only")).state == "done"
        before = sent.copy()
        for hour in range(1, 25):
            drains.look(await pipeline.runner.positions(), at := now() + hour * 3600 * SECOND)
            await pipeline.upkeep.resume_stalled(at, drains.until)
        assert sent == before and sent["extraction-requests", "default"] == 4
        model.down = False
        assert (await long.wait()).state == "done"
    assert (sent["chunks", "default"], sent["extraction-requests", "default"]) == (31, 30)


def test_only_queues_that_have_drained_again_and_again_show_that_work_was_lost():
    drains = Drains()
    for at in range(1, 20):
        drains.look({"busy": (at, 100 + at), "idle": (5, 5)}, at)
    assert drains.until == 0
    for at in range(20, 24):
        drains.look({"busy": (200 * at, 200 * at + 3), "idle": (5, 5)}, at)
    assert drains.until == 20


async def test_a_run_goes_on_though_the_worker_that_let_it_in_ends_at_once(pipeline, library, model, monkeypatch):
    laws, dispatcher = library.collection(), pipeline.runner.stepper.settler.dispatcher
    leave, forgotten = dispatcher.leave, []

    async def leave_and_forget(run, lane):
        if lane == "search":
            return await leave(run, lane)
        forgotten.extend(await leave(run, lane))
        return []

    async def all_are_searchable():
        return all(each.progress.get("vectors") == 4 for each in await laws.documents())

    async def all_are_done():
        return {each.state for each in await laws.documents()} == {"done"}

    monkeypatch.setattr(dispatcher, "leave", leave_and_forget)
    model.down = True
    async with pipeline.processing():
        for id_ in "abc":
            await laws.add(LONG.partition(b"Article 5")[0], name="a.txt", id=id_, wait=False)
        await eventually(all_are_searchable)
        model.down = False
        await eventually(all_are_done, 60)
    assert forgotten
