"""Lost data is noticed and rebuilt, and a backup restores into any kind of store."""

import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

import pagetrail
from pagetrail import AsyncLibrary, UsageError
from streams.flows import Flow
from streams.pipeline import open_pipeline
from streams.settings import Settings
from streams.stores.folder import FolderObjects
from tests.support.documents import pdf
from tests.support.model_server import ModelServer, every_mode

LAW = pdf("Article 1\nThe keeper shall report a leak under Article 2.", "Article 2\nThe keeper shall sign the ledger.")
SMALL = Flow.model_validate({"name": "small", "processors": {"decoder": {"dpi": 36}, "relationships": {}}})


@pytest.fixture
def model():
    with ModelServer(every_mode) as server:
        yield server


@pytest.fixture
def settings(tmp_path, model):
    return Settings(home=tmp_path / "home", llm=model.settings())


@pytest.fixture
async def laws(library):
    laws = library.as_user("ann").collection("laws")
    await library.as_user("ann").add_flow(SMALL)
    await laws.add(
        LAW,
        name="law.pdf",
        id="law",
        flow="small",
        attributes={"region": "CN"},
        work="Keeper Act",
        effective="2020-01-01",
    )
    await laws.add(b"Keepers return records", name="rows.txt", id="rows", flow="text-rows")
    await laws.ask("Who shall sign the ledger?")
    await laws.review((await laws.duties())[0].duty_id, state="confirmed", owner="Legal")
    return laws


def rounded(value):
    """Vector stores differ in their scores, and Avro carries boxes in single precision."""
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items() if key != "score"}
    return [*map(rounded, value)] if isinstance(value, list) else round(value, 3) if isinstance(value, float) else value


async def reads(laws):
    law = await laws.document("law")
    pages = await law.list_pages()
    found = {
        "hits": sorted(await laws.search("keeper", where={"region": "CN"}), key=lambda hit: hit.chunk_id),
        "entities": sorted(hit.iri for hit in await laws.entities("keeper")),
        "facts": await laws.facts(),
        "used": await laws.facts(graph="retrieval"),
        "rows": await laws.rows("obligations", search="keepers"),
        "pages": pages,
        "duties": await laws.duties(),
        "images": [(await laws.get(page.image_path)).hex() for page in pages],
        "references": await laws.references(to="Article 2"),
    }
    assert all(found.values()), found
    return rounded(msgspec.to_builtins({name: [*each] for name, each in found.items()}))


def execute(home, sql):
    with closing(sqlite3.connect(home / "pagetrail.db")) as database, database:
        return database.execute(sql).fetchall()


async def test_each_lost_store_is_noticed_and_rebuilt_without_asking_the_model(
    library, laws, settings, model, monkeypatch
):
    monkeypatch.setattr("streams.documents.integrity._sampled", SampleAlways())
    home, before, calls = settings.home, await reads(laws), len(model.calls)
    ((rows,),) = execute(home, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'rows_%'")
    assert await library.verify() == []
    for store, lose, read in [
        ("vectors", lambda: execute(home, "DELETE FROM points"), lambda: laws.search("keeper")),
        ("objects", lambda: shutil.rmtree(home / "objects" / "runs"), None),
        ("graph", lambda: execute(home, "DELETE FROM quads"), laws.facts),
        ("rows", lambda: execute(home, f"DELETE FROM {rows}"), lambda: laws.rows("obligations")),
    ]:
        lose()
        assert {(each.store, each.repaired) for each in await library.verify()} == {(store, False)}
        if read:
            assert "verify --repair" in (await read()).warnings[0]
        assert {each.repaired for each in await library.verify(repair=True)} == {True}
        assert await library.verify() == [] and await reads(laws) == before
    assert len(model.calls) == calls


class SampleAlways(dict):
    def setdefault(self, key, default):
        return default


async def test_adding_a_file_again_rebuilds_what_was_lost_and_a_lost_source_is_named(library, laws, settings):
    execute(settings.home, "DELETE FROM points")
    await laws.add(LAW, name="law.pdf", id="law", flow="small")
    assert {each.doc_id for each in await library.verify()} == {"rows"}

    shutil.rmtree(settings.home / "objects")
    gone = [each for each in await library.verify(repair=True) if each.store == "source"]
    assert [(each.repaired, "Ingest" in each.problem) for each in gone] == [(False, True)] * 2
    await laws.add(LAW, name="law.pdf", id="law", flow="small")
    assert {each.doc_id for each in await library.verify()} == {"rows"}


@pytest.fixture
async def backup(library, laws, tmp_path):
    key = await library.add_key("ann")
    await laws.add(b"The clerk shall wait.", name="open.txt", id="open", flow="search-only", wait=False)
    assert (await library.backup(tmp_path / "backup")).documents == 3
    return tmp_path / "backup", key


async def test_a_restored_store_has_every_entry_and_reads_the_same(library, laws, backup, settings, tmp_path):
    async with pagetrail.open_async(tmp_path / "second", "ann") as second:
        await second.restore(backup[0])
        entries = "SELECT name, partition, key FROM entries WHERE name NOT IN ('heartbeats', 'touched_works')"
        assert {*execute(tmp_path / "second", entries)} == {*execute(settings.home, entries)}
        assert await reads(second.collection("laws")) == await reads(laws)
        assert await second.verify() == [] and await second.check_key(backup[1])
        assert [each.state for each in await second.collection("laws").retry()] == ["done"]
        with pytest.raises(UsageError, match="not empty"):
            await second.restore(backup[0])


@pytest.mark.servers
async def test_an_embedded_store_restores_on_a_cluster_and_back(laws, backup, cluster_settings, tmp_path):
    async with open_pipeline(cluster_settings) as pipeline, pagetrail.open_async(tmp_path / "third", "ann") as third:
        cluster = AsyncLibrary(pipeline, "ann")
        await cluster.restore(backup[0])
        assert await reads(cluster.collection("laws")) == await reads(laws) and await cluster.verify() == []
        await cluster.backup(tmp_path / "again")
        await third.restore(tmp_path / "again")
        assert await reads(third.collection("laws")) == await reads(laws)


async def test_a_document_that_is_deleted_and_swept_meanwhile_is_whole_in_the_backup(
    library, laws, tmp_path, monkeypatch
):
    before, put, done = await reads(laws), FolderObjects.put, []

    async def deleting(self, key, content):
        if not done:
            done.append(await laws.delete_all())
            await library.sweep()
        await put(self, key, content)

    monkeypatch.setattr(FolderObjects, "put", deleting)
    assert (await library.backup(tmp_path / "backup")).warnings == [] and done
    async with pagetrail.open_async(tmp_path / "second", "ann") as second:
        await second.restore(tmp_path / "backup")
        assert await reads(second.collection("laws")) == before
    assert await library.sweep() == 2


@pytest.mark.parametrize("part", ["backup.json", "items", "objects"])
async def test_a_damaged_backup_is_refused_before_anything_is_written(backup, tmp_path, part):
    file = next(path for path in (backup[0] / part, *backup[0].glob(f"{part}/**/*")) if path.is_file())
    file.write_bytes(file.read_bytes()[:-3])
    async with pagetrail.open_async(tmp_path / "second", "ann") as second:
        with pytest.raises(UsageError, match="damaged"):
            await second.restore(backup[0])
        assert await second.collections() == []


async def test_a_backup_says_when_the_vector_store_gives_too_few(library, laws, pipeline, tmp_path, monkeypatch):
    assert (await library.backup(tmp_path / "whole")).warnings == []
    vectors = pipeline.services.stores.vectors
    of_run = vectors.of_run

    async def at_most_one(space, run_id):
        return (await of_run(space, run_id))[:1]

    monkeypatch.setattr(vectors, "of_run", at_most_one)
    assert any("1 vectors of the chunks of law" in each for each in (await library.backup(tmp_path / "short")).warnings)


async def test_a_collection_that_has_only_its_model_is_in_the_backup(library, settings, tmp_path):
    await library.as_user("bob").collection("empty").set_model(settings.embeddings.model, query_prefix="q: ")
    await library.backup(tmp_path / "backup")
    async with pagetrail.open_async(tmp_path / "restored", "bob") as restored:
        await restored.restore(tmp_path / "backup")
        assert [(each.name, each.query_prefix) for each in await restored.collections()] == [("empty", "q: ")]
