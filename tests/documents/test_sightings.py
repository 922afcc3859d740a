"""Where the catalog is far away, a run's messages trust a recent read of it."""

import asyncio

import pytest

from streams.errors import BadInput
from streams.stores.sqlite.tables import SqliteTables
from tests.support.workers import eventually


def law(clauses):
    return "\n\n".join(f"Article {n}\nThe keeper shall file record {n}." for n in range(1, clauses + 1)).encode()


@pytest.fixture
def laws(pipeline, library):
    pipeline.services.trusted_seconds = 100
    return library.collection()


async def test_a_long_document_takes_fewer_reads_than_it_has_chunks(laws, pipeline, monkeypatch):
    reads = []

    def counted(method):
        return lambda store, table, *arguments: reads.append(table.name) or method(store, table, *arguments)

    async with pipeline.processing():
        for name in ("get", "scan"):
            monkeypatch.setattr(SqliteTables, name, counted(getattr(SqliteTables, name)))
        document = await laws.add(law(150), name="long.txt")
    assert document.state == "done" and reads.count("receipts") < 150


async def test_a_retry_that_another_process_begins_at_once_is_carried_out(laws, pipeline, monkeypatch):
    embed, sightings = pipeline.services.embedder.embed, pipeline.runner.stepper.settler.sightings

    async def refusing(text):
        if "record 2" in text:
            raise BadInput("No.")
        while_open.update(sightings._entries._results)
        return await embed(text)

    while_open = {}
    async with pipeline.processing():
        with monkeypatch.context() as patched:
            patched.setattr(pipeline.services.embedder, "embed", refusing)
            document = await laws.add(law(3), name="law.txt", id="law", flow="search-only")
        assert document.state == "partial"
        send = pipeline.runner.send

        async def to_a_worker_that_has_not_seen_the_end(messages):
            if messages[0].topic == "chunks":
                sightings._entries._results.update(while_open)
            await send(messages)

        monkeypatch.setattr(pipeline.runner, "send", to_a_worker_that_has_not_seen_the_end)
        async with asyncio.timeout(60):
            assert [each.state for each in await laws.retry("law")] == ["done"]
        assert len(await eventually(lambda: laws.search("record"))) == 3
