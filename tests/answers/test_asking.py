import re

import pytest

from streams.answers import answering, sources
from streams.answers.asking import NO_ANSWER, NO_MODEL, UNSUPPORTED, ask
from streams.documents import content as documents
from streams.documents.view import View
from streams.errors import NotFound
from streams.graph import facts as graph
from streams.graph.facts import Filter
from streams.names import now
from streams.pipeline import open_pipeline
from streams.records import RETRIEVAL_GRAPH, Scope
from streams.search.hits import search
from tests.support.documents import SCOPE, ingest, pdf
from tests.support.model_server import ModelServer

LAW = pdf(
    "Article 1\n'Keeper' means a person who holds papers for another.",
    "Article 2\nA keeper shall erase a record within thirty days of a request.",
)
QUESTION = "How soon must a keeper erase a record?"
DAY = 86_400 * 10**6


def reply(answer, *quotes):
    return {"answer": answer, "citations": [{"source": source, "quote": quote} for source, quote in quotes]}


@pytest.fixture
async def view(pipeline):
    await ingest(pipeline, "law.pdf", LAW, doc_id="law")
    return pipeline.view(SCOPE)


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
async def with_model(view, settings, server):
    """The same collection, whose facts were found by rules."""
    async with open_pipeline(settings.model_copy(update={"llm": server.settings()})) as pipeline:
        yield pipeline.view(SCOPE)


async def test_without_a_model_it_gives_the_best_passages_and_says_so(view):
    answer = await ask(view, QUESTION)
    assert (answer.answered, answer.notice, answer.citations[0].clause_id) == (False, NO_MODEL, "Article 2")
    assert "thirty days" in answer.answer
    nothing = await ask(view, "Which river flows through Vienna?")
    assert (nothing.answer, nothing.citations) == (NO_ANSWER, [])


async def test_only_quotes_that_are_in_the_text_become_citations(with_model, server):
    server.script = [reply("In thirty days [2], free [1].", (1, "free of charge"), (2, "Within  thirty days"))]
    answer = await ask(with_model, QUESTION)
    assert (answer.answered, answer.answer) == (True, "In thirty days [1], free.")
    assert "1 of the model's quotes" in answer.notice
    [cited] = answer.citations
    assert (
        cited.quote
        == "within thirty days"
        == (await documents.text(with_model, "law"))[cited.start_pos : cited.end_pos]
    )
    assert [box.page_num for box in cited.boxes] == cited.page_nums == [2]


async def test_an_answer_of_marks_alone_is_given_in_the_quoted_words(with_model, server):
    server.script = [reply("[1]", (1, "within thirty days"))]
    assert (await ask(with_model, QUESTION)).answer == "within thirty days [1]"


async def test_an_answer_that_no_quote_bears_out_is_withheld(with_model, server):
    server.script = ["Ten days, I think.", reply("Ten days [1].", (1, "within ten days"))]
    answer = await ask(with_model, QUESTION)
    assert (answer.answered, answer.notice, len(server.calls)) == (False, UNSUPPORTED, 2)
    assert "Ten days" not in answer.answer


async def test_it_says_when_the_model_finds_no_answer(with_model, server):
    server.script = [reply("Probably in Vienna.")]
    answer = await ask(with_model, "Where does the keeper live?")
    assert (answer.answered, answer.answer, answer.citations) == (False, NO_ANSWER, [])


async def test_facts_bring_in_what_the_passages_lack(with_model, server, monkeypatch):
    monkeypatch.setattr(sources, "_MOST_ADDED", 0)  # Or the definition would come with its provision.
    server.script = [reply("Whoever holds papers [2].", (2, "a person who holds papers"))]
    answer = await ask(with_model, QUESTION, k=1)
    assert [cited.clause_id for cited in answer.citations] == ["Article 1"]
    used = await graph.facts(with_model, Filter(subject=answer.answer_id, predicate="used", graph=RETRIEVAL_GRAPH))
    assert {fact.object for fact in used} == {
        "law/p2/c1",
        "<< Keeper definition a person who holds papers for another >>",
    }


async def test_a_stored_answer_goes_with_any_document_that_it_cites(pipeline, view):
    await ingest(pipeline, "note.txt", "To erase a record, burn it.", doc_id="note")
    view = pipeline.view(SCOPE)
    answer = await ask(view, QUESTION)
    assert {cited.doc_id for cited in answer.citations} == {"law", "note"}
    assert (await ask(view, QUESTION)).answer_id == answer.answer_id
    assert answer.answer in (await documents.get(view, answer.answer_id)).decode()
    with pytest.raises(NotFound):
        await documents.get(pipeline.view(Scope("stranger")), answer.answer_id)

    await pipeline.delete(SCOPE, "note")
    with pytest.raises(NotFound):
        await documents.get(pipeline.view(SCOPE), answer.answer_id)
    for days in (1, 2, 3):
        await pipeline.upkeep.sweep.once(now() + days * DAY)
    objects = pipeline.services.stores.objects
    assert not [key async for key in objects.keys("") if b"burn it" in await objects.get(key)]


RECORDS = f"""Article 1
'Keeper' means a person who holds papers for another.

Article 2
1. Subject to Article 4, a keeper shall erase a record within thirty days of a request.
2. {"The shelves are dusted weekly. " * 60}
3. {"The stairs are swept daily. " * 20}The days are counted from the morning after.

Article 3
Article 2(1) shall not apply to wills.

Article 4
Deeds stay for a century.

Article 5
Visitors wear gloves.
"""


async def test_the_model_reads_the_whole_provision_with_its_exceptions_and_definitions(pipeline, with_model, server):
    await ingest(pipeline, "law.txt", RECORDS, doc_id="law")
    server.script = [reply("In thirty days [1].", (1, "within thirty days"))]
    answer = await ask(View(with_model.services, SCOPE), "Within how many days of a request is a record erased?", k=1)
    sent = server.calls[0].body["messages"][-1]["content"]
    assert "counted from the morning after" in sent and "gloves" not in sent
    assert "Article 3, an exception" in sent and "Article 4, an exception" in sent
    assert re.search(r"a definition\n.?Keeper' means", sent)
    assert [cited.pinpoint for cited in answer.citations] == ["Article 2(1)"]


async def test_a_passage_is_read_from_the_run_that_the_search_found(pipeline, view):
    hits = await search(view, QUESTION, 1)
    await ingest(pipeline, "law.pdf", pdf("Article 1\nNothing.", "Article 2\nAll is repealed."), doc_id="law")
    (source,) = await sources.passages(pipeline.view(SCOPE), hits)
    assert "thirty days" in source.text and source.structure.run.id == hits[0].run_id


async def test_a_duty_reaches_the_model_with_its_limits(pipeline):
    duty = (
        "A ferryman shall carry a lamp, a bell, two oars and a coil of dry rope on every crossing of the river, "
        "unless the river is frozen."
    )
    await ingest(pipeline, "ferry.txt", f"Article 1\n{duty}\n\nArticle 2\nA ferryman may rest.", doc_id="ferry")
    view = pipeline.view(SCOPE)
    found = await sources.facts(view, "Shall a ferryman carry a lamp, a bell and oars?", [], ())
    listed = [answering._listed(1, each).splitlines()[0] for each in found]
    assert any("dry rope" in line and "frozen" in line for line in listed), listed
