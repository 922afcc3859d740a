from streams import codec
from streams.pipeline import open_pipeline
from streams.settings import Settings
from tests.support.documents import ingest, pdf
from tests.support.simulation import HashEmbedder, InlineParsers


async def test_a_small_pdf_travels_inline_once_and_its_other_ranges_by_key(tmp_path, monkeypatch):
    monkeypatch.setattr("streams.documents.receipts.RANGE_PAGES", 1)
    content, loads = pdf("Lamps need oil.", "Wicks need trimming.", "Keepers need sleep."), []
    async with open_pipeline(Settings(home=tmp_path, decoding={"lanes": 2})) as pipeline:
        pipeline.services.parsers, pipeline.services.embedder_of = InlineParsers(), lambda model: HashEmbedder()
        send = pipeline.runner.send

        async def listening(messages):
            loads.extend(codec.decode(each.value) for each in messages if each.topic == "document-load")
            await send(messages)

        monkeypatch.setattr(pipeline.runner, "send", listening)
        assert (await ingest(pipeline, "lamps.pdf", content, "search-only")).state == "done"
        assert {load.part: load.data for load in loads} == {0: content, 1: None, 2: None}
        assert [await pipeline.services.stores.objects.get(load.object_key) for load in loads[1:]] == [content] * 2
