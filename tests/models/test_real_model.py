"""A real Ollama. The models are too small to find good facts, so this shows only that server and client agree."""

import asyncio
import json
from contextlib import closing

import numpy as np
import pytest

from scripts.local_model import EMBEDDER, MEDIUM, SMALL, local_embedder, local_model, missing_tools
from streams.errors import BadInput, Misconfigured, UsageError
from streams.extraction.modes import agent
from streams.models.chat import object_of, one_of
from streams.models.embeddings import Embedder
from streams.models.llm import LanguageModel
from streams.pipeline import open_pipeline
from streams.search.hits import search
from streams.settings import Embeddings, Settings
from tests.support.cluster import skip_unless_ci
from tests.support.documents import SCOPE, ingest
from tests.support.models import SMALL_MODEL

pytestmark = pytest.mark.servers

QUESTION = [{"role": "user", "content": "What colour is a clear sky? Answer in JSON."}]
WHAT = ("lamps", "records", "money", "horses", "keys")


@pytest.fixture(autouse=True, scope="module")
def _ollama():
    if missing_tools():
        skip_unless_ci("It needs Ollama or micromamba.")


def client(settings, **changes):
    return LanguageModel(settings.model_copy(update=changes))


async def test_a_real_server_keeps_to_the_schema_and_names_a_wrong_model():
    with local_model(SMALL, threads=1) as settings:
        llm, wrong = client(settings), client(settings, model="absent")
        reply = await llm.chat(QUESTION, object_of({"hue": one_of(["azure", "crimson"])}))
        with pytest.raises(Misconfigured, match="no model 'absent'"):
            await wrong.chat(QUESTION)
        await llm.close()
        await wrong.close()
    assert json.loads(reply.text) in ({"hue": "azure"}, {"hue": "crimson"})
    assert reply.prompt_tokens > 0 < reply.completion_tokens


@pytest.mark.chaos
async def test_a_prompt_past_the_context_is_refused_however_ollama_cuts_it():
    def dialogue(*counts):
        roles = ["user", "assistant"] * len(counts)
        turns = [{"role": role, "content": "law " * count} for role, count in zip(roles, counts, strict=False)]
        return [{"role": "system", "content": "Be brief."}, *turns]

    with local_model(SMALL, threads=1, context=512) as settings:
        llm = client(settings, max_tokens=2)
        for fitting in ((50,), (300, 10, 100)):
            assert (await llm.chat(dialogue(*fitting))).prompt_tokens > sum(fitting)
        with pytest.raises(BadInput, match="cut the prompt to 512 tokens"):
            await llm.chat(dialogue(700))
        with pytest.raises(BadInput, match=r"cut the prompt to 2\d\d tokens"):  # The first message is left out whole.
            await llm.chat(dialogue(400, 10, 200))
        await llm.close()


@pytest.mark.chaos
async def test_the_agents_tools_are_called_natively_and_a_result_reaches_the_model():
    asked = [{"role": "user", "content": "Call read_clause for Article 5, and then tell me the fee."}]
    with local_model(MEDIUM, threads=1) as settings:
        llm, brief = client(settings, max_tokens=60), client(settings, max_tokens=1)
        (call,) = (await llm.chat(asked, tools=agent.TOOLS)).tool_calls
        assert (call.name, json.loads(call.arguments)) == ("read_clause", {"clause": "Article 5"})
        counts = []
        for result in ("law", "law" + " law" * 30):
            steps = agent._as_tool_calls({agent._Call(call.name, "Article 5"): agent.Reading(result)})
            counts.append((await brief.chat([*asked, *steps], tools=agent.TOOLS)).prompt_tokens)
        await llm.close()
        await brief.close()
    assert counts[1] - counts[0] == 30


@pytest.fixture(scope="module")
def served():
    with local_embedder(EMBEDDER, threads=1) as settings:
        yield settings


@pytest.mark.chaos
async def test_served_vectors_are_those_of_the_same_model_here_and_keep_their_order(served):
    texts = [f"The {who} keeps the {what}." for who in ("master", "court", "bank", "nurse") for what in WHAT]
    with closing(Embedder(served)) as there, closing(Embedder(Embeddings(model=SMALL_MODEL))) as here:
        theirs, ours = [np.array(await asyncio.gather(*map(each.embed, texts))) for each in (there, here)]
    cosines = theirs @ ours.T
    assert cosines.argmax(axis=1).tolist() == [*range(len(texts))]
    assert cosines.diagonal().min() > 0.97


@pytest.mark.chaos
async def test_the_end_of_a_text_past_the_served_models_window_counts(served):
    with closing(Embedder(served)) as embedder:
        cats, ships = [np.array(await embedder.embed("law " * 750 + end * 80)) for end in ("cats purr ", "ship dock ")]
    assert cats @ ships < 0.99


@pytest.mark.chaos
async def test_documents_are_found_by_meaning_and_a_wrong_model_is_named(served, tmp_path):
    async with open_pipeline(Settings(home=tmp_path, embeddings=served)) as pipeline:
        for name, text in (("ships", "Ships must pay a fee at the harbour."), ("dogs", "Dogs are kept on a lead.")):
            await ingest(pipeline, f"{name}.txt", text, "search-only", name)
        for query, name in (("vessel port charges", "ships"), ("puppy leash", "dogs")):
            assert (await search(pipeline.view(SCOPE), query))[0].doc_id == name
    with (
        closing(Embedder(served.model_copy(update={"model": "absent"}))) as wrong,
        pytest.raises(UsageError, match="no such model"),
    ):
        await wrong.check()
