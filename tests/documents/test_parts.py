"""A new run redoes only the parts that changed, and loses nothing that the old one gave."""

import hashlib
from collections import Counter

import pytest

from pagetrail import NotFound
from streams.documents import parts
from streams.flows import Flow
from streams.models.embeddings import Embedder
from streams.records import Scope
from tests.support.documents import pdf

LAW = pdf("Article 1\nThe keeper shall report a leak within three days.", "Article 2\nThe keeper shall sign.")


def flow(**processors):
    return Flow.model_validate({"name": "small", "processors": {"decoder": {"dpi": 36}} | processors})


@pytest.fixture
def work(pipeline, monkeypatch):
    """Counts what is dear: ranges rendered, ranges laid out, and chunks embedded."""
    counts, stream, embed = Counter(), pipeline.services.parsers.stream, Embedder.embed

    def streaming(function, *arguments, **options):
        counts[function.rpartition(":")[2]] += 1
        return stream(function, *arguments, **options)

    def embedding(self, text):
        counts["chunk vectors"] += text.startswith("Article") and "shall" in text
        return embed(self, text)

    monkeypatch.setattr(pipeline.services.parsers, "stream", streaming)
    monkeypatch.setattr(Embedder, "embed", embedding)

    def since_last():
        done = [counts[name] for name in ("read_pages", "lay_out", "chunk vectors")]
        counts.clear()
        return done

    return since_last


@pytest.fixture
async def laws(library, work):
    await library.collection().add(LAW, name="law.pdf", id="law", flow=flow())
    assert work() == [1, 1, 2]
    return library.collection()


async def images(laws):
    pages = await (await laws.document("law")).list_pages()
    for page in pages:
        assert hashlib.md5(await laws.get(page.image_path)).hexdigest() == page.image_md5
    return [page.image_path for page in pages]


async def test_each_change_of_flow_redoes_only_what_it_touches(library, laws, work):
    before = await images(laws)
    with_facts = await laws.process("law", flow=flow(relationships={}))
    assert work() == [0, 0, 0] and with_facts.facts
    assert {hit.run_id for hit in await laws.search("leak")} == {with_facts.run_id}
    await laws.process("law", flow=flow(chunker={"chunk_size": 500}))
    await library.sweep()
    assert work() == [0, 1, 0] and await images(laws) == before
    await laws.process("law", flow=flow(decoder={"dpi": 40}))
    assert work() == [1, 1, 0] and await images(laws) != before


async def test_force_redoes_everything_with_the_documents_own_flow(laws, work):
    assert (await laws.process("law", force=True)).flow == "small" and work() == [1, 1, 2]


@pytest.mark.parametrize(
    ("part", "behind", "redone"),
    [
        ("index", ["index"], [0, 0, 0]),
        ("structure", ["structure", "index"], [0, 1, 0]),
        ("pages", ["pages", "structure", "index"], [1, 1, 0]),
    ],
)
async def test_an_upgrade_redoes_what_newer_code_touches_and_keeps_answers_and_images(
    library, laws, work, monkeypatch, part, behind, redone
):
    answer, paths = await laws.ask("When must a leak be reported?"), await images(laws)
    used = await laws.facts(graph="retrieval")
    assert (await laws.document("law")).behind == [] and await laws.upgrade() == []

    monkeypatch.setitem(parts.VERSIONS, part, parts.VERSIONS[part] + 1)
    assert [(each.doc_id, each.parts, each.behind) for each in await laws.upgrade(dry_run=True)] == [
        ("law", behind, behind)
    ]
    assert [(each.state, each.parts, each.behind) for each in await laws.upgrade()] == [("done", behind, [])]
    await library.sweep()
    assert work() == redone and await images(laws)
    assert all([(await laws.get(path)) for path in paths])
    assert b"three days" in (await laws.get(answer.answer_id))
    assert used and await laws.facts(graph="retrieval") == used

    await laws.add(pdf("Another text."), name="law.pdf", id="law", flow=flow())
    for gone in (answer.answer_id, paths[0]):
        with pytest.raises(NotFound):
            await laws.get(gone)


async def test_shared_parts_go_with_the_last_run_that_names_them(library, laws, settings):
    await laws.ask("When must a leak be reported?")
    await laws.process("law", flow=flow(definitions={}))
    await laws.delete("law")
    await library.sweep()
    assert [path for path in settings.home.glob("objects/**/*") if path.is_file()] == []


async def test_redoing_a_document_whose_file_was_refused_leaves_it_as_it_is(library, pipeline):
    refused = await library.collection().add(b"words", name="law.pdf", id="law")
    again = await pipeline.redo(Scope(), "law", "everything")
    assert (again.state, again.run_id, again.error) == ("failed", refused.run_id, refused.error)
