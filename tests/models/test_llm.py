import asyncio
import time
from contextlib import asynccontextmanager
from email.utils import formatdate

import pytest

from streams.errors import BadInput, Misconfigured, Unavailable
from streams.models.chat import TEXT, NoTools, Tool, object_of
from streams.models.llm import LanguageModel
from streams.models.pacing import retry_after
from tests.support.model_server import MODEL, ModelServer, Response, completion, error, tool_call

HELLO = [{"role": "user", "content": "Hello"}]
SCHEMA = object_of({"word": TEXT})


@pytest.fixture
def server():
    with ModelServer("Hi") as server:
        yield server


@asynccontextmanager
async def client(server, **settings):
    llm = LanguageModel(server.settings(**settings))
    yield llm
    await llm.close()


@pytest.fixture
async def llm(server):
    async with client(server) as llm:
        yield llm


async def test_a_reply_has_its_text_and_tokens(server, llm):
    reply = await llm.chat(HELLO, SCHEMA)
    assert (reply.text, reply.prompt_tokens, reply.completion_tokens, reply.cut_off) == ("Hi", 100, 10, False)
    assert server.calls[0].schema == SCHEMA


async def test_calls_at_once_are_bounded(server):
    server.delay = 0.2
    async with client(server, concurrency=3) as llm:
        await asyncio.gather(*[llm.chat(HELLO) for _ in range(9)])
    assert server.most_at_once == 3


async def test_calls_keep_to_the_rate(server):
    async with client(server, requests_per_minute=600) as llm:
        started = time.monotonic()
        await asyncio.gather(*[llm.chat(HELLO) for _ in range(4)])
    assert server.calls[-1].at - started >= 0.3


async def test_retry_after_is_obeyed(server, llm):
    server.script = [error(429, retry_after=0.7)]
    assert (await llm.chat(HELLO)).text == "Hi"
    assert server.calls[1].at - server.calls[0].at >= 0.7


def test_retry_after_may_be_a_date_or_nonsense():
    assert 30 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after": "soon"}) is None


@pytest.mark.parametrize("fault", [error(503), error(500), error(429, retry_after=0.01), Response(None), Response(b"")])
async def test_a_server_that_fails_everything_is_unavailable(server, llm, fault):
    server.answer = fault
    with pytest.raises(Unavailable):
        await llm.chat(HELLO)


async def test_a_closed_port_is_unavailable():
    with ModelServer() as server:
        pass
    async with client(server) as llm:
        with pytest.raises(Unavailable, match="cannot connect"):
            await llm.chat(HELLO)


@pytest.mark.parametrize(("status", "reason"), [(500, "Out of memory"), (429, "Request too large for your tier")])
async def test_a_request_that_alone_gets_errors_is_bad_input(server, llm, status, reason):
    server.answer = lambda call: error(status, reason) if call.text == "Hello" else "OK"
    with pytest.raises(BadInput, match=reason):
        await llm.chat(HELLO)


async def test_a_request_that_alone_times_out_is_bad_input(server, monkeypatch):
    monkeypatch.setattr("streams.models.llm.STRIKES", 2)
    server.answer = lambda call: completion("Late", delay=60 if call.text == "Hello" else 0)
    async with client(server, timeout_seconds=1.5) as llm:
        with pytest.raises(BadInput, match="timeout_seconds"):
            await llm.chat(HELLO)


@pytest.mark.parametrize(("wrong", "named"), [({"api_key": "sk-wrong"}, "llm.api_key"), ({"model": "gpt"}, "'gpt'")])
async def test_a_wrong_key_or_model_is_named_after_one_call(server, wrong, named):
    server.key = "sk-right"
    async with client(server, **wrong) as llm:
        with pytest.raises(Misconfigured, match=named) as raised:
            await llm.chat(HELLO, SCHEMA)
    assert len(server.calls) == 1
    assert "sk-wrong" not in str(raised.value)


async def test_a_wrong_key_that_is_answered_with_400_fails_the_check(server, llm):
    server.answer = error(400, "API key not valid. Please pass a valid API key.")
    with pytest.raises(Misconfigured, match=r"llm\.api_key"):
        await llm.check()


async def test_spent_credit_is_an_outage_at_once(server, llm):
    server.answer = Response({"error": {"message": "You exceeded your quota.", "code": "insufficient_quota"}}, 429)
    with pytest.raises(Unavailable, match="quota"):
        await llm.chat(HELLO)
    assert len(server.calls) == 1


async def test_the_key_of_another_service_is_not_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    async with client(server) as llm:
        await llm.chat(HELLO)
    assert "sk-private" not in str(server.calls[0].headers)


@pytest.mark.parametrize(("complaint", "needed"), [("response_format is not supported", 1), ("Bad request", 3)])
async def test_a_server_without_structured_output_is_asked_without_it(server, llm, complaint, needed):
    server.answer = lambda call: error(400, complaint) if "response_format" in call.body else "Hi"
    assert [(await llm.chat(HELLO, SCHEMA)).text for _ in range(needed + 1)] == ["Hi"] * (needed + 1)
    assert [call.status for call in server.calls] == [400, 400, 200] * needed + [200]


@pytest.mark.parametrize(("earlier", "complaint"), [(0, "Upstream hiccup"), (1, "The output broke the schema")])
async def test_a_passing_refusal_does_not_turn_structured_output_off(server, llm, earlier, complaint):
    server.script = [*["Hi"] * earlier, error(400, complaint)]
    for _ in range(earlier + 2):
        await llm.chat(HELLO, SCHEMA)
    assert [call.schema for call in server.calls[-2:]] == [None, SCHEMA]


async def test_the_check_fails_a_model_that_refuses_every_call(server, llm):
    server.script = [error(400, "Use 'max_completion_tokens' instead.")]
    await llm.check()
    server.answer = error(400, "This model only makes embeddings.")
    with pytest.raises(Unavailable, match="only makes embeddings"):
        await llm.check()


async def test_a_prompt_that_the_server_cut_is_refused_and_one_that_just_fits_is_not(server, llm):
    def counting_words(call):
        response = completion("Hi")
        response.body["usage"]["prompt_tokens"] = min(4096, len(call.text.split()))
        return response

    server.answer = counting_words
    for words in (2048, 3000):
        assert (await llm.chat([{"role": "user", "content": "law " * words}])).prompt_tokens == words
    assert len(server.calls) == 3
    with pytest.raises(BadInput, match="cut the prompt to 4,096 tokens"):
        await llm.chat([{"role": "user", "content": "law " * 5822}])


async def test_a_message_that_ollama_left_out_is_missed_and_a_short_prompt_costs_one_call(server, llm):
    def as_ollama(call):
        counts = [len(message["content"].split()) for message in call.messages]
        while sum(counts) > 3000:
            counts.pop(0)
        usage = {"prompt_tokens": sum(counts)}
        return Response(completion("Hi").body | {"usage": usage, "system_fingerprint": "fp_ollama"})

    def dialogue(*counts):
        return [{"role": "user", "content": "law " * count} for count in counts]

    server.answer = as_ollama
    server.pages["/api/ps"] = Response({"models": [{"name": f"{MODEL}:latest", "context_length": 3000}]})
    for counts, calls in (((100, 2000), 1), ((1000, 1900), 2), ((1000, 1990), 2)):
        server.calls.clear()
        assert ((await llm.chat(dialogue(*counts))).prompt_tokens, len(server.calls)) == (sum(counts), calls)
    with pytest.raises(BadInput, match="cut the prompt to 1,500 tokens"):
        await llm.chat(dialogue(2000, 1500))


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ('Perhaps {"word": "dog"}? No.</think>\n\n{"word": "cat"}', '{"word": "cat"}'),
        ('{"word": "dog"} is wrong.\n</think>{"word": "cat"}', '{"word": "cat"}'),
        ('{"word": "</think>"}', '{"word": "</think>"}'),
    ],
)
async def test_reasoning_with_no_opening_tag_is_not_the_answer(server, llm, said, answer):
    server.answer = said
    assert (await llm.chat(HELLO)).text == answer


async def test_one_declined_request_does_not_turn_structured_output_off(server, llm):
    server.script = [error(400, "Filtered.")] * 3
    with pytest.raises(BadInput, match="Filtered"):
        await llm.chat(HELLO, SCHEMA)
    await llm.chat(HELLO, SCHEMA)
    assert server.calls[-1].schema == SCHEMA


async def test_one_refused_schema_does_not_turn_structured_output_off(server, llm):
    server.script = [error(400, "Invalid schema for response_format 'answer': \" is not allowed in string literals")]
    for _ in range(2):
        await llm.chat(HELLO, SCHEMA)
    formats = [call.body["response_format"]["type"] for call in server.calls]
    assert formats == ["json_schema", "json_object", "json_schema"]


async def test_a_reasoning_model_gets_the_parameters_that_it_takes(server, llm):
    server.script = [error(400, "Use 'max_completion_tokens' instead."), error(400, "Unsupported: 'temperature'")]
    await llm.chat(HELLO, SCHEMA)
    assert {*server.calls[-1].body} == {"model", "messages", "max_completion_tokens", "response_format"}


async def test_tool_calls_come_back_and_their_lack_is_remembered(server, llm):
    tools = [Tool("spell", "Spells a word.", SCHEMA)]
    server.script = [tool_call("spell", word="cat"), error(400, "This model does not support tools")]
    (call,) = (await llm.chat(HELLO, tools=tools)).tool_calls
    assert (call.name, call.arguments) == ("spell", '{"word": "cat"}')
    for _ in range(2):
        with pytest.raises(NoTools):
            await llm.chat(HELLO, tools=tools)
    assert len(server.calls) == 2
