"""One real call. The model is too small to find good facts, so this shows only that server and client agree."""

import json
import os

import pytest

from scripts.local_model import SMALL, local_model, missing_tools
from streams.errors import Misconfigured
from streams.models.chat import object_of, one_of
from streams.models.llm import LanguageModel

pytestmark = pytest.mark.servers

QUESTION = [{"role": "user", "content": "What colour is a clear sky? Answer in JSON."}]


async def test_a_real_server_keeps_to_the_schema_and_names_a_wrong_model():
    if missing_tools() and os.environ.get("CI") != "true":
        pytest.skip("It needs Ollama or micromamba.")
    with local_model(SMALL, threads=1) as settings:
        llm, wrong = LanguageModel(settings), LanguageModel(settings.model_copy(update={"model": "absent"}))
        reply = await llm.chat(QUESTION, object_of({"hue": one_of(["azure", "crimson"])}))
        with pytest.raises(Misconfigured, match="no model 'absent'"):
            await wrong.chat(QUESTION)
        await llm.close()
        await wrong.close()
    assert json.loads(reply.text) in ({"hue": "azure"}, {"hue": "crimson"})
    assert reply.prompt_tokens > 0 < reply.completion_tokens
