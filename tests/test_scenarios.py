"""What a user sees, from a file to a citation. Every test here runs on both runners."""

import asyncio
import hashlib
import uuid
from contextlib import suppress

import pytest

from pagetrail import AsyncLibrary
from streams.documents import content as documents
from streams.documents.sources import Upload
from streams.documents.status import status as status_of
from streams.errors import NotFound
from streams.graph import facts as graph
from streams.names import now, run_prefix
from streams.operations.dead_letters import DeadLetters
from streams.pipeline import open_pipeline
from streams.records import Scope
from streams.search import rows
from streams.search.hits import search
from streams.settings import Settings
from streams.settings.llm import LLM
from tests.support.documents import ingest, pdf, within
from tests.support.model_server import MODEL, ModelServer, error, every_mode
from tests.support.workers import Site, eventually, finished, produce

KEEPER = "Article 1\n'Keeper' means a person who holds records for another."
LAW = pdf(
    f"{KEEPER}\n\nArticle 2\nA keeper shall erase a record from all of its files",
    "when its owner asks.\n\nArticle 3\nFees are paid every year.",
)
AMENDED = pdf("Article 1\n'Warden' means a person who guards a lighthouse.\n\nArticle 2\nLamps are lit at dusk.")


@pytest.fixture(scope="module")
def model():
    with ModelServer(every_mode) as server:
        yield server


@pytest.fixture(scope="module", params=["embedded", pytest.param("kafka", marks=pytest.mark.servers)])
def settings(request, tmp_path_factory, model):
    folder = tmp_path_factory.mktemp(request.param)
    changes = {"llm": {"base_url": model.url, "model": MODEL}}
    if request.param == "embedded":
        yield Settings(home=folder, **changes)
        return
    with Site(request.getfixturevalue("cluster").ports, folder, **changes) as site:
        worker = site.worker()
        yield site.settings
        worker.stop()


class User:
    """One tenant of the installation that the tests share."""

    def __init__(self, pipeline, scope):
        self.pipeline, self.scope = pipeline, scope

    @property
    def view(self):
        return self.pipeline.view(self.scope)

    async def ingest(self, name, content, **options):
        return await asyncio.wait_for(ingest(self.pipeline, name, content, scope=self.scope, **options), 240)

    async def found(self, query, **filters):
        return [hit.content for hit in await search(self.view, query, **filters)]

    async def defined(self):
        return {fact.subject for fact in await graph.facts(self.view) if fact.predicate == "definition"}

    async def letters(self):
        letters = [letter async for letter in DeadLetters(self.pipeline).scan()]
        return [letter for letter in letters if letter.metadata and letter.metadata.scope == self.scope]


@pytest.fixture
async def user(settings):
    """Submits with no language model set, so facts are found by rules."""
    async with open_pipeline(settings.model_copy(update={"llm": LLM()})) as pipeline:
        yield User(pipeline, Scope(uuid.uuid4().hex))


@pytest.fixture
async def model_user(settings):
    async with open_pipeline(settings) as pipeline:
        yield User(pipeline, Scope(uuid.uuid4().hex))


async def test_a_hit_leads_to_its_words_pages_and_images(user):
    status = await user.ingest("law.pdf", LAW)
    assert (status.state, status.pages, status.chunks) == ("done", 2, 3)
    view = user.view
    hit = (await search(view, "erase records on request"))[0]
    assert (hit.clause_id, hit.page_nums) == ("Article 2", [1, 2])
    assert hit.content == (await documents.text(view, status.doc_id))[hit.start_pos : hit.end_pos]
    assert (await documents.get(view, hit.chunk_id)).decode() == hit.content
    images = [await documents.get(view, path) for path in hit.page_image_paths]
    assert [hashlib.md5(image).hexdigest() for image in images] == hit.page_image_md5s


async def test_a_fact_quotes_its_words(user):
    status = await user.ingest("law.pdf", LAW)
    facts, text = await graph.facts(user.view), await documents.text(user.view, status.doc_id)
    assert len(facts) == status.facts
    assert ("Keeper", "definition") in [(fact.subject, fact.predicate) for fact in facts]
    for evidence in [evidence for fact in facts for evidence in fact.evidence]:
        assert evidence.quote == text[evidence.start_pos : evidence.end_pos]
        assert evidence.boxes


async def test_chinese_text_without_pages_is_cut_by_clause_and_found(user):
    text = "第一条 为了保护档案，制定本办法。\n第二条 档案的保存期限为十年。\n第三条 本办法自公布之日起施行。"
    status = await user.ingest("办法.txt", text)
    hit = (await search(user.view, "保存期限"))[0]
    assert (hit.clause_id, hit.chunk_id, hit.page_nums) == ("第二条", f"{status.doc_id}/c2", [])
    assert hit.content == text[hit.start_pos : hit.end_pos]


async def test_a_document_of_several_page_ranges_comes_out_in_order(user):
    words = [
        f"Harbour {name} takes ships of {number} tons." for number, name in enumerate("abcdefghijklmnopqrstuvwxyz")
    ]
    status = await user.ingest("harbours.pdf", pdf(*words), flow="search-only")
    text, pages = await documents.text(user.view, status.doc_id), await documents.pages(user.view, status.doc_id)
    assert [text[page.start_pos : page.end_pos].strip() for page in pages] == words
    assert (status.facts, status.extractor) == (0, None)


async def test_a_flow_can_keep_chunks_within_a_page(user, tmp_path):
    flow = tmp_path / "by-page.yaml"
    flow.write_text("processors:\n  chunker:\n    cross_pages: false\n")
    status = await user.ingest("law.pdf", LAW, flow=flow)
    chunks = [(chunk.clause_id, chunk.page_nums) async for chunk in documents.chunks(user.view, status.doc_id)]
    assert chunks == [("Article 1", [1]), ("Article 2", [1]), ("Article 2", [2]), ("Article 3", [2])]


async def test_a_search_can_be_kept_to_a_document_or_a_clause(user):
    law, amended = await user.ingest("law.pdf", LAW), await user.ingest("amended.pdf", AMENDED)
    assert {hit.doc_id for hit in await search(within(user.view, amended.doc_id), "a person")} == {amended.doc_id}
    hits = await search(user.view, "a person", clause_id="Article 1")
    assert sorted((hit.doc_id, hit.clause_id) for hit in hits) == [
        (each.doc_id, "Article 1") for each in (amended, law)
    ]


async def test_the_same_file_again_changes_nothing(user):
    assert await user.ingest("law.pdf", LAW) == await user.ingest("law.pdf", LAW)


async def test_a_changed_file_replaces_its_document_in_one_step(user):
    await user.ingest("law.pdf", LAW, doc_id="law")
    old = {*await user.found("Article")}
    replacing, seen = asyncio.create_task(user.ingest("law.pdf", AMENDED, doc_id="law")), []
    while not replacing.done():
        seen.append({*await user.found("Article")})
        await asyncio.sleep(0.02)
    new = {*await user.found("Article")}
    assert (len(old), len(new), old & new) == (3, 2, set())
    assert all(each in (old, new) for each in seen)
    assert await user.defined() == {"Warden"}


async def test_a_replacement_that_fails_leaves_the_old_version_live(user):
    good = await user.ingest("law.pdf", LAW, doc_id="law")
    bad = await user.ingest("law.pdf", b"no PDF at all", doc_id="law")
    assert (bad.state, bad.live_run_id) == ("failed", good.run_id)
    assert await user.defined() == {"Keeper"}


async def test_a_deleted_document_is_gone_at_once_and_swept_later(user):
    status = await user.ingest("law.pdf", LAW)
    await user.pipeline.delete(user.scope, status.doc_id)
    assert (await user.found("keeper"), await user.defined()) == ([], set())
    with pytest.raises(NotFound):
        await documents.text(user.view, status.doc_id)
    await user.pipeline.upkeep.sweep.at_once()
    assert [key async for key in user.pipeline.services.stores.objects.keys(run_prefix(status.run_id))] == []


async def test_a_fact_that_another_document_states_outlives_a_deletion(user):
    law, copy = await user.ingest("law.pdf", LAW), await user.ingest("copy.txt", KEEPER)
    await user.pipeline.delete(user.scope, law.doc_id)
    (fact,) = [fact for fact in await graph.facts(user.view) if fact.predicate == "definition"]
    assert (fact.subject, [each.doc_id for each in fact.evidence]) == ("Keeper", [copy.doc_id])


async def test_a_document_deleted_while_it_is_processed_does_not_come_back(user):
    pipeline = user.pipeline
    async with pipeline.processing():
        await pipeline.ingest(user.scope, Upload("law.pdf", LAW), await pipeline.flow(user.scope), "law")
        await pipeline.delete(user.scope, "law")
        await user.ingest("amended.pdf", AMENDED)
    assert await user.defined() == {"Warden"}
    with pytest.raises(NotFound):
        await status_of(pipeline.services, user.scope, "law")


async def test_tenants_and_collections_do_not_meet_whatever_their_names_hold(user):
    name = user.scope.user
    one, other = User(user.pipeline, Scope(f"{name}/a", "b")), User(user.pipeline, Scope(name, "a/b"))
    await one.ingest("law.pdf", LAW, doc_id="law")
    await other.ingest("law.pdf", AMENDED, doc_id="law")
    assert (await one.defined(), await other.defined(), await user.defined()) == ({"Keeper"}, {"Warden"}, set())
    with pytest.raises(NotFound):
        await documents.get(other.view, (await documents.pages(one.view, "law"))[0].image_path)
    await user.pipeline.delete(one.scope, "law")
    assert len(await other.found("Article")) == 2


async def test_a_stored_document_can_be_processed_into_a_second_collection(user):
    status, pipeline = await user.ingest("law.pdf", LAW), user.pipeline
    second = User(pipeline, Scope(user.scope.user, "second"))
    async with pipeline.processing():
        await pipeline.process(second.scope, status.doc_id, await pipeline.flow(second.scope, "search-only"))
        await finished(pipeline, second.scope, status.doc_id)
    assert sorted(await second.found("Article")) == sorted(await user.found("Article"))
    assert await second.defined() == set()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [("empty.txt", b"", "empty"), ("fake.pdf", b"plain words", "not a PDF"), ("tool.exe", b"MZ\0\0", "not supported")],
)
async def test_a_bad_file_on_the_topic_fails_alone_and_its_dead_letter_goes_with_it(model_user, name, content, reason):
    user = model_user
    async with user.pipeline.processing():
        await produce(user.pipeline, user.scope, name, content)
        await produce(user.pipeline, user.scope, "law.pdf", LAW)
        bad, good = [await finished(user.pipeline, user.scope, doc_id) for doc_id in (name, "law.pdf")]
        (letter,) = await eventually(user.letters)
    assert (bad.state, good.state) == ("failed", "done")
    assert reason in bad.error
    assert letter.reason == bad.error
    await user.pipeline.delete(user.scope, name)
    assert await user.letters() == []


async def test_an_older_request_on_the_topic_cannot_undo_a_newer_one(user):
    pipeline, began = user.pipeline, now()
    async with pipeline.processing():
        await produce(pipeline, user.scope, "law.pdf", AMENDED, submitted_at=began)
        await produce(pipeline, user.scope, "law.pdf", LAW, submitted_at=began - 1)
        await produce(pipeline, user.scope, "law.pdf", None, remove=True, submitted_at=began - 2)
        await finished(pipeline, user.scope, "law.pdf")
        assert "Warden" in await documents.text(user.view, "law.pdf")
        await produce(pipeline, user.scope, "law.pdf", None, remove=True)

        async def is_gone():
            with suppress(NotFound):
                return not await status_of(pipeline.services, user.scope, "law.pdf")
            return True

        await eventually(is_gone)


@pytest.mark.parametrize("flow", ["graphrag", "agent", "pdf-ontology"])
async def test_a_models_facts_quote_their_words(model_user, flow):
    status = await model_user.ingest("law.pdf", LAW, flow=flow)
    facts, text = await graph.facts(model_user.view), await documents.text(model_user.view, status.doc_id)
    assert (status.state, status.extractor) == ("done", MODEL)
    assert facts
    for evidence in [evidence for fact in facts for evidence in fact.evidence]:
        assert evidence.quote == text[evidence.start_pos : evidence.end_pos]


async def test_rows_quote_their_words_and_go_with_their_document(model_user):
    status = await model_user.ingest("keeper.txt", KEEPER, flow="text-rows")
    (row,) = await rows.rows(model_user.view, "obligations")
    assert row.evidence[0].quote == KEEPER[row.evidence[0].start_pos : row.evidence[0].end_pos]
    assert [each.values for each in await rows.search_rows(model_user.view, "obligations", "keeper")] == [row.values]
    await model_user.pipeline.delete(model_user.scope, status.doc_id)
    assert await rows.rows(model_user.view, "obligations") == []


async def test_a_chunk_that_the_model_refuses_leaves_its_document_partial_until_a_retry(model_user, model, monkeypatch):
    pipeline, scope = model_user.pipeline, model_user.scope
    with monkeypatch.context() as patch:
        patch.setattr(
            model, "answer", lambda call: error(400, "Not this.") if "Fees" in call.text else every_mode(call)
        )
        status = await model_user.ingest("law.pdf", LAW)
    assert (status.state, len(status.failed_chunks), len(await model_user.letters())) == ("partial", 1, 1)
    assert len(await model_user.found("Article")) == 3
    asked = len(model.calls)
    async with pipeline.processing():
        await pipeline.retry(scope, status.doc_id)
        assert (await pipeline.wait(scope, status.doc_id)).state == "done"
    assert ["Fees" in call.text for call in model.calls[asked:]] == [True]


async def test_a_reference_leads_to_a_provision_of_a_law_that_came_later(user):
    laws = AsyncLibrary(user.pipeline, user.scope.user).collection()
    await user.ingest("policy.txt", b"Staff follow Article 2 of the Keepers Act.")
    law = await user.ingest("keepers.pdf", LAW)
    await (await laws.document(law.doc_id)).set(aliases=["Keepers Act"])
    [cited] = await laws.cite("Keepers Act art. 2")
    assert sorted({box.page_num for box in cited.boxes}) == [1, 2]
    [reference] = await laws.references(to=cited.citation)
    assert (reference.target_doc_id, reference.target_provision_id) == (law.doc_id, cited.provision_id)
