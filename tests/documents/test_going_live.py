import asyncio

from streams.search.hits import search
from tests.support.documents import SCOPE
from tests.support.workers import eventually

LAW = b"Article 1\nA keeper shall lock the vault.\n\nArticle 2\nA keeper may rest at noon."


async def test_a_search_that_read_a_half_written_index_shows_none_of_it(pipeline, library, monkeypatch):
    embed, vectors, go_on = pipeline.services.embedder.embed, pipeline.services.stores.vectors, asyncio.Event()
    await library.collection().add(b"Other notes.", name="notes.txt", flow="search-only")

    async def all_but_the_last(text):
        if "noon" in text:
            await go_on.wait()
        return await embed(text)

    def and_then_the_rest(read):
        async def reading(*arguments):
            found = await read(*arguments)
            go_on.set()
            await law.wait()
            return found

        return reading

    async def is_half_written():
        return (await law.refresh()).progress["vectors"] == 1

    monkeypatch.setattr(pipeline.services.embedder, "embed", all_but_the_last)
    async with pipeline.processing():
        law = await library.collection().add(LAW, name="law.txt", id="law", flow="search-only", wait=False)
        await eventually(is_half_written)
        with monkeypatch.context() as patched:
            for name in ("nearest", "matching"):
                patched.setattr(vectors, name, and_then_the_rest(getattr(vectors, name)))
            during = await search(pipeline.view(SCOPE), "keeper")
    after = await search(pipeline.view(SCOPE), "keeper")
    assert [sum(hit.doc_id == "law" for hit in hits) for hits in (during, after)] == [0, 2]
