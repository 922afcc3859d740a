import io

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests
from llama_index.core.schema import MetadataMode
from PIL import Image

import pagetrail
from pagetrail import langchain, llamaindex
from tests.support.examples import run_examples

QUESTION = "When must an operator return a deposit?"


class TestLangChainsOwn(RetrieversIntegrationTests):
    retriever_constructor = langchain.PagetrailRetriever
    retriever_query_example = "operator"

    @property
    def retriever_constructor_params(self):
        return {"collection": self.laws}

    @pytest.fixture(autouse=True)
    def _collection(self, laws):
        self.laws = laws


async def test_langchain_filters_by_attribute_and_date(laws):
    retriever = langchain.PagetrailRetriever(collection=laws, k=1, as_of="2023-01-01", url="https://laws.example/")
    (old,), (new,) = retriever.invoke(QUESTION), await retriever.ainvoke(QUESTION, as_of=None)
    assert (old.metadata["pinpoint"], new.metadata["pinpoint"]) == ("Article 3", "Article 4")
    assert "30 days" in old.page_content and old.metadata["boxes"][0]["page_num"] == 1
    assert old.metadata["link"].startswith("https://laws.example/#/document?id=cycles-2022&start=")
    assert old.metadata["link"].endswith("&collection=laws")
    assert retriever.invoke(QUESTION, where={"region": "CN"}) == []
    with pytest.raises(ValueError, match="wehre"):
        langchain.PagetrailRetriever(collection=laws, wehre={})


async def test_llamaindex_gives_the_same_blocking_and_async_and_keeps_boxes_out_of_prompts(laws, folder):
    retriever = llamaindex.PagetrailRetriever(collection=laws, k=1, as_of="2023-01-01")
    (found,) = retriever.retrieve(QUESTION)
    assert (found.node.ref_doc_id, found.metadata["pinpoint"]) == ("cycles-2022", "Article 3")
    prompt = found.get_content(MetadataMode.LLM)
    assert "pinpoint: Article 3" in prompt and "x0" not in prompt
    assert await retriever.aretrieve(QUESTION) == [found]
    async with pagetrail.open_async(folder / "data") as library:
        retriever = llamaindex.PagetrailRetriever(library.collection("laws"), k=1, as_of="2023-01-01")
        assert await retriever.aretrieve(QUESTION) == [found]
        with pytest.raises(pagetrail.UsageError, match="async"):
            retriever.retrieve(QUESTION)


def test_the_examples_run_and_mark_only_the_provision(laws, folder):
    names = run_examples("frameworks.md", folder, slice(1, None), laws=laws)
    page, boxes = Image.open(io.BytesIO(names["png"])), names["provision"].boxes
    left, top, right, bottom = page.getchannel("B").point(lambda blue: blue < 128).getbbox()
    assert left < right and top < boxes[0].y0 * page.height < bottom  # The print is there.
    rows = [y for y in range(page.height) if page.getpixel((int(boxes[0].x0 * page.width) + 1, y)) == (255, 226, 90)]
    assert boxes[0].y0 - 0.01 < rows[0] / page.height < rows[-1] / page.height < boxes[-1].y1 + 0.01
    with pytest.raises(pagetrail.NotFound, match="not on page 7"):
        laws.marked_page(names["provision"], 7)
