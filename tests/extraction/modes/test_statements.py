import json

import pytest

from streams.documents import content as documents
from streams.documents.rejected import rejected
from streams.documents.sources import Upload
from streams.errors import UsageError
from streams.graph import facts as graph
from streams.pipeline import open_pipeline
from streams.records import Usage
from streams.settings import Settings
from tests.support.documents import SCOPE, ingest, pdf
from tests.support.extraction import run_of, stated
from tests.support.model_server import MODEL, completion, error, one_fact

LAW = "Article 1\nKeepers hold records.\n\nArticle 2\nOwners read records.\n\nArticle 3\nAuditors check keepers.\n"
TEXT = "A keeper is a person who holds records. Acme Ltd supplies Birch Bank."
DEFINITION = {"entity": "keeper", "definition": "a person who holds records", "quote": "keeper is a person who holds"}
SUPPLIES = {"subject": "Acme Ltd", "predicate": "supplies", "object": "Birch Bank", "quote": "Acme Ltd supplies Birch"}
BOTH = {"definitions": [DEFINITION], "relationships": [SUPPLIES]}


async def test_definitions_and_relationships_cost_one_call(pipeline, server):
    server.answer = BOTH
    status = await ingest(pipeline, "a.txt", TEXT)
    assert await stated(pipeline) == {
        ("keeper", "definition", "a person who holds records"),
        ("Acme Ltd", "supplies", "Birch Bank"),
    }
    assert len(server.calls) == 1
    assert (await run_of(pipeline, status.doc_id)).usage == Usage(100, 10, 0)


@pytest.mark.parametrize(("mode", "predicate"), [("definitions", "definition"), ("relationships", "supplies")])
async def test_each_can_be_chosen_alone_with_its_own_prompt(pipeline, server, flow, mode, predicate):
    server.answer = BOTH
    example = {"text": "Nothing here.", "records": []}
    await ingest(pipeline, "a.txt", TEXT, flow(**{mode: {"prompt": "Find {all} of 100%.", "examples": [example]}}))
    assert [fact[1] for fact in await stated(pipeline)] == [predicate]
    (call,) = server.calls
    assert [*call.schema["properties"]] == [mode]
    system, *others = [message["content"] for message in call.messages]
    assert system.startswith("Find {all} of 100%.")
    assert others == ["Nothing here.", f'{{"{mode}":[]}}', TEXT]


async def test_a_quote_leads_to_its_words_and_boxes_across_a_page_break(pipeline, server):
    quote = "处理者应当在30日内, 书面答复个人"
    server.answer = {"relationships": [{"subject": "处理者", "predicate": "答复", "object": "个人", "quote": quote}]}
    status = await ingest(pipeline, "法.pdf", pdf("收到申请的，处理者应当在３０日内，书面", "答复个人。"))
    view = pipeline.view(SCOPE)
    ((evidence,),) = [fact.evidence for fact in await graph.facts(view)]
    assert evidence.quote == (await documents.text(view, status.doc_id))[evidence.start_pos : evidence.end_pos]
    assert "".join(evidence.quote.split()) == "处理者应当在３０日内，书面答复个人"
    assert evidence.page_nums == [box.page_num for box in evidence.boxes] == [1, 2]


async def test_a_bare_name_as_quote_is_widened_to_its_sentence(pipeline, server):
    server.answer = {"relationships": [{**SUPPLIES, "quote": "birch bank"}]}
    await ingest(pipeline, "a.txt", f"{TEXT} It is in Oslo.")
    (fact,) = await graph.facts(pipeline.view(SCOPE))
    assert fact.evidence[0].quote == "Acme Ltd supplies Birch Bank."


async def test_a_heading_as_quote_is_widened_and_a_sentence_about_something_else_is_rejected(pipeline, server):
    other = {**SUPPLIES, "predicate": "owns", "quote": "It rains in Oslo"}
    server.answer = {"relationships": [{**SUPPLIES, "quote": "Note"}, other]}
    await ingest(pipeline, "a.txt", "Note: Acme Ltd supplies Birch Bank. It rains in Oslo.")
    (fact,) = await graph.facts(pipeline.view(SCOPE))
    assert fact.evidence[0].quote == "Note: Acme Ltd supplies Birch Bank."
    (thrown,) = await rejected(pipeline.view(SCOPE))
    assert thrown.reason == "The quote's sentence does not mention 'Acme Ltd' or 'Birch Bank'."


async def test_a_number_that_its_own_quote_contradicts_is_rejected(pipeline, server):
    earns = {"subject": "Acme Ltd", "predicate": "earns", "quote": "$556,300"}
    server.answer = {"relationships": [{**earns, "object": value} for value in ("556300", "5563000")]}
    await ingest(pipeline, "a.txt", "Acme Ltd earns $556,300 a year.")
    assert await stated(pipeline) == {("Acme Ltd", "earns", "556300")}
    assert [each.reason for each in await rejected(pipeline.view(SCOPE))] == ["The quote gives another value: 556300."]


async def test_a_subject_that_only_the_example_names_is_rejected(pipeline, server):
    server.answer = {"relationships": [{**SUPPLIES, "subject": "Lund Ltd", "quote": "It supplies Birch Bank"}]}
    await ingest(pipeline, "a.txt", "It supplies Birch Bank.")
    assert await stated(pipeline) == set()
    (thrown,) = await rejected(pipeline.view(SCOPE))
    assert thrown.reason == "The subject 'Lund Ltd' comes from an example, not from the chunk."

    await ingest(pipeline, "b.txt", "Lund is a firm. It supplies Birch Bank.")
    assert await stated(pipeline) == {("Lund Ltd", "supplies", "Birch Bank")}


async def test_a_reworded_definition_is_kept_and_an_invented_one_under_a_true_quote_is_not(pipeline, server):
    reworded, invented = "anyone in charge of holding a record", "the officer responsible for managing a ferry"
    server.answer = {"definitions": [{**DEFINITION, "definition": meaning} for meaning in (reworded, invented)]}
    await ingest(pipeline, "a.txt", TEXT)
    assert await stated(pipeline) == {("keeper", "definition", reworded)}
    assert [each.reason for each in await rejected(pipeline.view(SCOPE))] == [
        "The definition's words are not in the chunk."
    ]


async def test_what_the_text_does_not_support_is_rejected_counted_and_shown(pipeline, server):
    invented = {**SUPPLIES, "predicate": "owns", "quote": "Acme Ltd owns Birch"}
    elsewhere = {**SUPPLIES, "subject": "Mars", "object": "Venus"}
    server.answer = {"relationships": [SUPPLIES, invented, elsewhere, {**SUPPLIES, "object": None}]}
    status = await ingest(pipeline, "a.txt", TEXT)
    assert (status.state, status.facts, (await run_of(pipeline, status.doc_id)).usage.rejected) == ("done", 1, 3)
    thrown = await rejected(pipeline.view(SCOPE))
    assert [each.reason for each in thrown] == [
        "The quote is not in the chunk.",
        "The chunk does not mention 'Mars' or 'Venus'.",
        "The record has no object.",
    ]
    assert json.loads(thrown[0].item) == invented


async def test_references_between_clauses_are_kept_beside_a_models_facts(pipeline):
    await ingest(pipeline, "law.txt", LAW + "\nArticle 4\nFines follow a breach of Article 2.\n")
    assert {("Article 4", "refers to", "Article 2"), ("Article", "comes before", "records")} <= await stated(pipeline)


async def test_a_fenced_and_cut_off_answer_keeps_its_whole_records_and_says_so(pipeline, server):
    server.answer = completion(f"```json\n{json.dumps(BOTH)[:-20]}", "length")
    status = await ingest(pipeline, "a.txt", TEXT)
    assert (status.state, status.facts, len(server.calls)) == ("done", 1, 1)
    assert "cut off" in (await rejected(pipeline.view(SCOPE)))[0].reason


async def test_prose_is_asked_for_again_and_both_calls_count(pipeline, server):
    server.script = ["Certainly! This text is about keepers."]
    status = await ingest(pipeline, "a.txt", TEXT)
    assert (status.state, status.facts) == ("done", 1)
    assert server.calls[0].messages != server.calls[1].messages
    assert (await run_of(pipeline, status.doc_id)).usage == Usage(200, 20, 0)


@pytest.mark.parametrize("fault", [completion(None, refusal="I cannot help."), error(500)])
async def test_a_chunk_that_keeps_failing_leaves_the_document_partial_and_retry_redoes_only_it(pipeline, server, fault):
    server.answer = lambda call: fault if "Owners" in call.text else one_fact(call)
    status = await ingest(pipeline, "law.txt", LAW, doc_id="law")
    assert (status.state, (await run_of(pipeline, "law")).failed_chunks) == ("partial", ("law/c2",))
    assert "law/c2" in status.error

    server.answer, server.calls = one_fact, []
    async with pipeline.processing():
        await pipeline.retry(SCOPE, "law")
        assert (await pipeline.wait(SCOPE, "law")).state == "done"
    assert [call.text for call in server.calls] == ["Article 2\nOwners read records."]
    assert (await run_of(pipeline, "law")).usage == Usage(300, 30, 0)


@pytest.mark.parametrize("fault", [error(429, retry_after=0.05), error(503)])
async def test_three_refusals_to_serve_lose_nothing_and_repeat_no_finished_call(pipeline, server, fault):
    server.script = [one_fact, fault, fault, fault]
    assert (await ingest(pipeline, "law.txt", LAW)).state == "done"
    assert len({call.text for call in server.answered}) == len(server.answered) == 3


async def test_only_changed_chunks_are_asked_about_again(pipeline, server, flow):
    await ingest(pipeline, "law.txt", LAW, doc_id="law")
    before, server.calls = await stated(pipeline), []
    await ingest(pipeline, "law.txt", LAW, flow(definitions={}, relationships={}), doc_id="law")
    assert (server.calls, await stated(pipeline)) == ([], before)
    assert (await run_of(pipeline, "law")).usage == Usage()

    changed = LAW.replace("Keepers hold", "Keepers, who are many, hold")
    await ingest(pipeline, "law.txt", changed, doc_id="law")
    assert [call.text for call in server.calls] == ["Article 1\nKeepers, who are many, hold records."]
    for evidence in [evidence for fact in await graph.facts(pipeline.view(SCOPE)) for evidence in fact.evidence]:
        assert evidence.quote == changed[evidence.start_pos : evidence.end_pos]


async def test_chunks_with_the_same_words_share_one_call_and_keep_their_own_places(pipeline, server, flow):
    chunker = {"chunk_size": 30, "chunk_overlap": 0}
    status = await ingest(
        pipeline, "a.txt", "Keepers hold many records.\n\n" * 3, flow(chunker=chunker, relationships={})
    )
    (fact,) = await graph.facts(pipeline.view(SCOPE))
    assert [evidence.start_pos for evidence in fact.evidence] == [0, 28, 56]
    assert (len(server.calls), (await run_of(pipeline, status.doc_id)).usage) == (1, Usage(100, 10, 0))


async def test_deleting_a_document_deletes_its_answers_and_rejections(pipeline, server):
    server.answer = {"relationships": [SUPPLIES, {**SUPPLIES, "quote": "Not so."}]}
    await ingest(pipeline, "a.txt", TEXT, doc_id="a")
    run, catalog = await run_of(pipeline, "a"), pipeline.services.catalog
    assert await catalog.answers.values(run.id) and await catalog.rejections.values(run.id)
    async with pipeline.processing():
        await pipeline.delete(SCOPE, "a")
        assert await rejected(pipeline.view(SCOPE)) == []
    assert await catalog.answers.values(run.id) == await catalog.rejections.values(run.id) == []


@pytest.mark.parametrize(
    ("name", "llm", "advice"),
    [
        ("agent", {}, "needs a language model for agent"),
        ("pdf-ontology", {}, "PAGETRAIL_LLM__BASE_URL"),
        ("text-rows", {"base_url": "http://127.0.0.1/v1"}, "PAGETRAIL_LLM__MODEL"),
        ("graphrag", {"model": "some"}, "only half set"),
    ],
)
async def test_a_flow_without_its_model_is_refused_before_any_work(tmp_path, name, llm, advice):
    async with open_pipeline(Settings(home=tmp_path, llm=llm)) as pipeline:
        with pytest.raises(UsageError, match=advice):
            await pipeline.flow(SCOPE, name)


async def test_a_worker_without_the_runs_model_does_not_fall_back_to_rules(pipeline, settings):
    await pipeline.ingest(SCOPE, Upload("a.txt", b"'Keeper' means a holder."), await pipeline.flow(SCOPE), "a")
    async with open_pipeline(Settings(home=settings.home)) as worker, worker.processing():
        await worker.resume(SCOPE, "a")
        status = await worker.wait(SCOPE, "a")
    assert (status.state, status.facts) == ("partial", 0)
    assert MODEL in status.error
