import pytest

from streams.pipeline import open_pipeline
from streams.records import SOURCE_GRAPH
from streams.stores.graph import Pattern
from tests.support.documents import SCOPE, ingest
from tests.support.extraction import stated
from tests.support.model_server import error, one_fact, tool_call

LAW = (
    "Article 1\nThe keeper is Acme Ltd.\n\nArticle 2\nRecords are kept for years.\n\n"
    "Article 3\nThe body named above pays fees.\n"
)
PAYS = {"subject": "Acme Ltd", "predicate": "pays", "object": "fees", "quote": "The body named above pays fees"}
NOTHING = {"definitions": [], "relationships": []}


def reader(native, *plan):
    """A model that follows the plan for Article 3, one step a call, and then answers."""

    def answer(call):
        if "tools" in call.body and not native:
            return error(400, "This model does not support tools")
        if "pays fees" not in call.messages[1]["content"]:
            return NOTHING
        done = sum(message["role"] == "assistant" for message in call.messages)
        if done == len(plan) or not ("tools" in call.body or "tool" in call.schema["properties"]):
            fact = PAYS if "Acme" in call.everything else {**PAYS, "subject": "body"}
            return {"tool": "finish", "argument": "", "definitions": [], "relationships": [fact]}
        tool, argument = plan[done]
        return tool_call(tool, value=argument) if native else {"tool": tool, "argument": argument, **NOTHING}

    return answer


def last_about_fees(server):
    return [call for call in server.answered if "pays fees" in call.messages[1]["content"]][-1]


async def lineage(pipeline):
    found = pipeline.services.stores.graph.match(SCOPE, Pattern(g=SOURCE_GRAPH))
    return {(each.triple.s.label, each.triple.p.label, each.triple.o.label) async for each in found}


@pytest.mark.parametrize("native", [True, False])
async def test_the_agent_reads_around_its_chunk_and_its_steps_are_kept(pipeline, settings, server, flow, native):
    server.answer = reader(native, ("read_neighbour", "previous"), ("read_clause", "art. 1"))
    await ingest(pipeline, "law.txt", LAW, "agent", "law")
    assert await stated(pipeline) == {("Acme Ltd", "pays", "fees")}
    final = last_about_fees(server)
    assert "Records are kept for years." in final.everything and "The keeper is Acme Ltd." in final.everything
    assert ("tool" in [message["role"] for message in final.messages]) == native
    first, second = "step 1: read_neighbour(previous)", "step 2: read_clause(art. 1)"
    assert {
        ("law/c3", "agent step", first),
        (first, "read", "law/c2"),
        (second, "read", "law/c1"),
        (second, "came after", first),
    } <= await lineage(pipeline)

    server.calls.clear()
    async with open_pipeline(settings) as later:
        assert (await ingest(later, "law.txt", LAW, flow(agent={}), "law")).facts == 1
    assert server.calls == []


async def test_the_agent_looks_up_what_live_documents_say(pipeline, server):
    server.answer = one_fact
    await ingest(pipeline, "kept.txt", "Acme trades in Oslo")
    await ingest(pipeline, "gone.txt", "Acme trades in Lima", doc_id="gone")
    await pipeline.delete(SCOPE, "gone")
    server.answer = reader(True, ("look_up_entity", "ACME"))
    await ingest(pipeline, "law.txt", LAW, "agent")
    assert last_about_fees(server).messages[-1]["content"] == "Acme | comes before | Oslo"


async def test_the_budget_ends_the_loop_and_wrong_calls_are_answered_in_words(pipeline, server, flow):
    plan = [("rm", "-rf"), ("read_clause", "Article 9"), ("read_neighbour", "next"), ("read_clause", "Article 1")]
    server.answer = reader(True, *plan)
    assert (await ingest(pipeline, "law.txt", LAW, flow(agent={"max_steps": 3}))).facts == 1
    said = last_about_fees(server).everything
    assert all(words in said for words in ("no such tool", "no clause Article 9", "no next passage"))
    assert "The keeper is" not in said


async def test_a_model_that_goes_in_circles_is_made_to_answer(pipeline, server):
    server.answer = reader(True, *[("read_clause", "Article 1")] * 9)
    assert (await ingest(pipeline, "law.txt", LAW, "agent")).facts == 1
    assert len(server.calls) == 2 + 3


async def test_a_server_that_ignores_tools_is_asked_again_with_a_schema(pipeline, server):
    model = reader(False, ("read_clause", "Article 1"))
    server.answer = lambda call: "Let me think about it." if "tools" in call.body else model(call)
    assert (await ingest(pipeline, "law.txt", LAW, "agent")).state == "done"
    assert "The keeper is Acme Ltd." in last_about_fees(server).everything


async def test_an_outage_in_the_loop_repeats_no_finished_step(pipeline, server):
    model = reader(True, ("read_neighbour", "previous"))
    server.answer, server.script = model, [model, error(503)]
    assert (await ingest(pipeline, "a.txt", "The body named above pays fees.", "agent")).facts == 1
    assert [call.status for call in server.calls] == [200, 503, 200]
