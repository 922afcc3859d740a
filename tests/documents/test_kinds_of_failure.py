"""A failure is the document's, a dependency's, or ours."""

import pytest

from streams import codec
from streams.documents.librarian import DROPPED
from streams.engine.messages import Message
from streams.errors import BadInput
from streams.names import SECOND, now
from streams.records import Submission
from streams.settings import Settings
from streams.topology import STAGES
from tests.support.model_server import ModelServer, error


@pytest.fixture
def bug(pipeline, monkeypatch):
    """While `bug.kind` is set, the embedder raises it on any text with the word "doomed"."""
    embed = pipeline.services.embedder.embed

    async def faulty(text):
        if faulty.kind and "doomed" in text:
            raise faulty.kind("no such thing")
        return await embed(text)

    monkeypatch.setattr(pipeline.services.embedder, "embed", faulty)
    monkeypatch.setattr("streams.engine.waiting.FIRST_PAUSE", 0)
    faulty.kind = AttributeError
    return faulty


@pytest.fixture
def doomed(tmp_path):
    (folder := tmp_path / "files").mkdir()
    for number in range(30):
        (folder / f"{number}.txt").write_text(f"The doomed note {number}.")
    return folder


def states(documents):
    return sorted(each.state for each in documents)


async def test_a_bug_pauses_its_tenant_and_a_trial_ends_the_pause(pipeline, library, bug, doomed, caplog):
    ann, bo = (library.as_user(name).collection() for name in ("ann", "bo"))
    ended = await ann.add_all(doomed, flow="search-only")
    assert states(ended).count("failed") == len(await library.dead_letters()) == 4
    assert "The embedder is paused" in caplog.text and all(each.error for each in ended)
    assert (await bo.add(b"A sound note.", name="b.txt", flow="search-only")).state == "done"
    assert [each.state for each in [each async for each in await library.doctor()] if each.check == "stages"] == [
        "failed"
    ]

    bug.kind = None
    async with pipeline.processing():
        await pipeline.upkeep.once(now(), 0)
        waited = [await each.wait() for each in await ann.documents(states=["queued", "processing"])]
    assert set(states(waited)) == {"done"} and await pipeline.runner.stepper.pauses.all() == []
    assert states(await ann.retry()) == ["done"] * 4


async def test_retry_ends_a_pause(library, bug, doomed):
    await library.collection().add_all(doomed, flow="search-only")
    bug.kind = None
    assert states(await library.collection().retry()) == ["done"] * 30


async def test_bad_files_pause_nothing(library, bug, doomed):
    bug.kind = BadInput
    assert states(await library.collection().add_all(doomed, flow="search-only")) == ["failed"] * 30


class TestWithAModel:
    @pytest.fixture
    def model(self):
        with ModelServer() as server:
            yield server

    @pytest.fixture
    def settings(self, tmp_path, model):
        return Settings(home=tmp_path / "home", llm=model.settings())

    async def test_a_refused_key_leaves_the_document_searchable_and_waiting(self, library, model, monkeypatch):
        monkeypatch.setattr("streams.engine.embedded.PATIENCE", 0.2)
        laws, model.key = library.collection(), "another"
        waiting = await laws.add(b"The keeper shall sign.", name="a.txt")
        assert waiting.state == "processing" and "llm.api_key" in waiting.error
        assert await laws.search("keeper") and await library.dead_letters() == []
        model.key = None
        assert states(await laws.retry()) == ["done"]

    async def test_a_partial_run_replaces_a_done_one_only_for_a_new_file(self, library, model):
        laws = library.collection()
        good = await laws.add(b"The keeper shall sign.", name="a.txt", id="a")
        model.answer = error(400, "The context length is too long.")
        again = await laws.process("a", force=True)
        assert (again.state, again.live_run_id) == ("partial", good.run_id) and await laws.facts()
        newer = await laws.add(b"The keeper shall seal.", name="a.txt", id="a")
        assert newer.live_run_id == newer.run_id and "Missing there: facts" in newer.error


@pytest.fixture
def produce(pipeline, monkeypatch):
    """Hands a message to the librarian, and returns the events and dead letters that it leads to."""
    heard, send = [], pipeline.runner.send

    async def listening(messages):
        heard.extend(codec.decode(each.value) for each in messages if each.topic in ("document-events", "dead-letters"))
        await send(messages)

    async def produce(value, headers=(), **more):
        heard.clear()
        value = codec.encode(value) if isinstance(value, Submission) else value
        await pipeline.runner.stepper.step(STAGES[0], Message("documents", None, value, dict(headers), **more))
        return [*heard]

    monkeypatch.setattr(pipeline.runner, "send", listening)
    return produce


async def test_a_request_from_a_clock_that_is_ahead_counts_from_its_arrival(pipeline, library, produce):
    laws = library.collection()
    ahead = Submission(name="a.txt", id="a", data=b"Old.", flow="search-only", submitted_at=now() + 1800 * SECOND)
    async with pipeline.processing():
        await produce(ahead)
        await produce(Submission(name="a.txt", id="a", data=b"New.", flow="search-only", submitted_at=now()))
        assert (await produce(ahead))[0].warnings == [DROPPED]
        assert await (await (await laws.document("a")).wait()).text() == "New."


async def test_a_record_with_no_value_leaves_its_document_alone(library, produce):
    await library.collection().add(b"Words.", name="a.txt", id="a", flow="search-only")
    (letter,) = await produce(b"", {"name": b"a.txt", "id": b"a"}, is_null=True)
    assert "no value" in letter.reason and (await library.collection().document("a")).state == "done"


async def test_a_misspelt_header_gets_a_warning_and_others_are_ignored(pipeline, library, produce):
    headers = {"name": b"a.txt", "id": b"a", "flow": b"search-only", "Colection": b"laws", "uid": b"1", "trace": b"2"}
    async with pipeline.processing():
        await produce(b"Words.", headers)
        done = await (await library.collection().document("a")).wait()
    assert done.warnings == ["The header 'Colection' is unknown, and was ignored. Did you mean 'collection'?"]


async def test_an_error_in_one_piece_of_upkeep_stops_no_other(pipeline, library, monkeypatch, caplog):
    laws, purge = library.collection(), pipeline.services.stores.graph.purge
    for doc_id in "ab":
        await (await laws.add(b"Words.", name="a.txt", id=doc_id, flow="search-only")).delete()

    async def faulty(metadata):
        await purge(metadata if metadata.id == "b" else None)

    monkeypatch.setattr(pipeline.services.stores.graph, "purge", faulty)
    assert await library.sweep() == 1 and "Upkeep could not sweep a" in caplog.text


async def test_a_fault_in_reading_a_whole_document_is_met_once_and_not_by_each_chunk(library, monkeypatch):
    tries, laws = [], library.collection()
    with monkeypatch.context() as patched:
        patched.setattr("streams.engine.waiting.FIRST_PAUSE", 0)
        patched.setattr("streams.documents.glossaries.Glossary", lambda text, structure: tries.append(text) or 1 / 0)
        law = await laws.add(b"Article 1\nA keeper shall dust.\n\nArticle 2\nA keeper may rest.", name="law.txt")
    assert (law.state, len(tries)) == ("partial", 1)
    assert [each.state for each in await laws.retry(law.doc_id)] == ["done"]
