"""What becomes of a document when a page, a chunk or a dependency fails."""

import asyncio

import pytest

from streams.documents import content as documents
from streams.documents.sources import Upload
from streams.documents.status import status
from streams.errors import BadInput, NotFound, Unavailable
from streams.names import now
from streams.operations.dead_letters import DeadLetters
from streams.reading.pool import ParserDied
from streams.search.hits import search
from tests.support.documents import SCOPE, ingest, pdf

WORDS = ["ledger", "scroll", "tablet", "folio", "chart"]
ARTICLES = [f"Article {number}\nKeep each {word} dry." for number, word in enumerate(WORDS, 1)]
TEXT = "\n\n".join(ARTICLES)


def kill_parser_on(pages, pipeline, monkeypatch):
    stream = pipeline.services.parsers.stream

    async def dying(function, *arguments, **options):
        items = [item async for item in stream(function, *arguments, **options)]
        for item in items:
            if function.endswith(":read_pages") and item[0].page.page_num in pages:
                raise ParserDied("The parser crashed (exit status -11).")
            yield item

    monkeypatch.setattr(pipeline.services.parsers, "stream", dying)


def watch_embedder(pipeline, monkeypatch, fault=lambda text: None):
    """The texts that are embedded from now on. `fault` may raise."""
    embed, texts = pipeline.services.embedder.embed, []

    async def watched(text):
        fault(text)
        texts.append(text)
        return await embed(text)

    monkeypatch.setattr(pipeline.services.embedder, "embed", watched)
    return texts


async def retried(pipeline, doc_id):
    async with pipeline.processing():
        await pipeline.retry(SCOPE, doc_id)
        return await pipeline.wait(SCOPE, doc_id)


async def test_a_page_that_kills_the_parser_leaves_the_rest_usable(pipeline, monkeypatch):
    kill_parser_on({2}, pipeline, monkeypatch)
    result = await ingest(pipeline, "law.pdf", pdf(*ARTICLES), "search-only")
    assert (result.state, result.failed_pages) == ("partial", [2])
    assert "Page 2: The parser crashed" in result.error
    assert (await search(pipeline.view(SCOPE), "tablet"))[0].page_nums == [3]

    monkeypatch.undo()
    assert (await retried(pipeline, result.doc_id)).state == "done"
    assert "scroll" in await documents.text(pipeline.view(SCOPE), result.doc_id)


async def test_a_file_that_keeps_killing_the_parser_fails_and_the_old_version_stays(pipeline, monkeypatch):
    old = await ingest(pipeline, "law.txt", TEXT, "search-only", "law")
    kill_parser_on({1, 2, 3, 4, 5}, pipeline, monkeypatch)
    result = await ingest(pipeline, "law.pdf", pdf(*ARTICLES), "search-only", "law")
    assert (result.state, result.live_run_id) == ("failed", old.run_id)
    assert await documents.text(pipeline.view(SCOPE), "law") == TEXT
    assert [letter.stage async for letter in DeadLetters(pipeline).scan()] == ["decoder"]


@pytest.mark.parametrize("error", [BadInput("too odd"), KeyError("too odd")])
async def test_a_failed_chunk_is_named_and_its_replay_redoes_only_that(pipeline, monkeypatch, error):
    def fault(text):
        if "scroll" in text:
            raise error

    watch_embedder(pipeline, monkeypatch, fault)
    result = await ingest(pipeline, "law.txt", TEXT, "search-only", "law")
    assert (result.state, result.failed_chunks) == ("partial", ["law/c2"])
    assert "too odd" in result.error

    monkeypatch.undo()
    embedded, letters = watch_embedder(pipeline, monkeypatch), DeadLetters(pipeline)
    (letter,) = [letter async for letter in letters.scan()]
    async with pipeline.processing():
        await letters.replay(await letters.read(letter.id))
        again = await pipeline.wait(SCOPE, "law")
    assert (again.state, again.error, again.run_id) == ("done", None, result.run_id)
    assert len(embedded) == 1 and "scroll" in embedded[0]
    assert [letter async for letter in letters.scan()] == []


async def test_an_outage_is_waited_for_and_shown(pipeline, monkeypatch):
    def fault(text):
        raise Unavailable("The model server", "no answer")

    watch_embedder(pipeline, monkeypatch, fault)
    async with pipeline.processing(), asyncio.timeout(120):
        await pipeline.ingest(SCOPE, Upload("law.txt", TEXT.encode()), await pipeline.flow(SCOPE, "search-only"), "law")
        while not pipeline.runner.stepper.meters["embedder"].waiting["The model server"]:
            await asyncio.sleep(0.01)
        assert (await status(pipeline.services, SCOPE, "law")).state == "processing"
        monkeypatch.undo()
        assert (await pipeline.wait(SCOPE, "law")).state == "done"


async def test_a_replacement_embeds_only_the_chunks_that_changed(pipeline, monkeypatch):
    await ingest(pipeline, "law.txt", TEXT, "search-only", "law")
    embedded = watch_embedder(pipeline, monkeypatch)
    await ingest(pipeline, "law.txt", TEXT.replace("scroll", "long parchment"), "search-only", "law")
    assert len(embedded) == 1 and "parchment" in embedded[0]


async def test_the_sweep_waits_for_readers(pipeline):
    await ingest(pipeline, "law.pdf", pdf(*ARTICLES), "search-only", "law")
    image = (await search(pipeline.view(SCOPE), "ledger"))[0].page_image_paths[0]
    await pipeline.delete(SCOPE, "law")
    with pytest.raises(NotFound):
        await documents.get(pipeline.view(SCOPE), image)

    objects = pipeline.services.stores.objects
    await pipeline.upkeep.sweep.once(now())
    assert await objects.get(image)
    await pipeline.upkeep.sweep.once(now() + 61 * 10**6)
    assert [key async for key in objects.keys("")] == []


async def test_a_short_document_overtakes_a_long_one(pipeline):
    flow = await pipeline.flow(SCOPE, "search-only")
    long = pdf(*[f"Keep each {WORDS[number % 5]} for {number} days." for number in range(320)])
    async with pipeline.processing():
        await pipeline.ingest(SCOPE, Upload("long.pdf", long), flow, "long")
        await pipeline.ingest(SCOPE, Upload("short.pdf", pdf(ARTICLES[0])), flow, "short")
        short, long = await pipeline.wait(SCOPE, "short"), await pipeline.wait(SCOPE, "long")
    assert short.finished_at < long.finished_at
