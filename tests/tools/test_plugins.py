"""With the package in examples/plugin, which `make install` installs."""

import json
from types import SimpleNamespace

import pytest
import yaml

from pagetrail import AsyncLibrary
from pagetrail.errors import Misconfigured
from pagetrail.plugins import Format, Plugin
from streams.flows import Processors
from streams.operations import doctor
from streams.pipeline import open_pipeline
from streams.plugins import registry as plugins
from streams.settings import Settings
from streams.stages import whole_files
from tests.support.examples import examples

LAW = json.dumps({"Article 1": "Ferries carry cars.", "Article 2": "The fine is EUR 1,500."}).encode()
SETTINGS, FLOW = examples("extending.md", "yaml")


@pytest.fixture(autouse=True)
def _looked_up_anew():
    yield
    plugins.registry.cache_clear()


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.delenv("PAGETRAIL_EMBEDDINGS__MODEL")
    return Settings(home=tmp_path, **yaml.safe_load(SETTINGS))


@pytest.fixture
def flow(tmp_path):
    (path := tmp_path / "amounts.yaml").write_text(FLOW)
    return str(path)


def install(monkeypatch, load, version="1"):
    entry = SimpleNamespace(load=load, dist=SimpleNamespace(version=version))
    monkeypatch.setattr(plugins, "installed", lambda: {"example": entry})
    plugins.registry.cache_clear()


async def test_all_four_parts_work_and_a_new_version_puts_documents_behind(library, flow, tmp_path, monkeypatch):
    laws = library.collection()
    document = await laws.add(LAW, name="ferries.articles", flow=flow)
    assert (document.state, document.error, document.behind) == ("done", None, [])
    assert (await laws.search("ferries"))[0].clause_id == "Article 1"
    (fact,) = await laws.facts(predicate="names the amount")
    assert (fact.subject, fact.evidence[0].quote) == ("Article 2", "EUR 1,500")
    assert [*(tmp_path / "example-vectors").rglob("*.json")]
    text = await laws.add(b"It costs EUR 5.", name="note.txt", flow=flow)

    install(monkeypatch, plugins.installed()["example"].load, "2")
    assert [(await each.refresh()).behind for each in (document, text)] == [["structure", "index"], ["index"]]


async def test_without_the_plugin_nothing_is_scanned_or_failed(library, settings, flow, monkeypatch):
    document = await library.collection().add(LAW, name="ferries.articles", id="a", flow=flow)
    monkeypatch.setattr(plugins, "installed", lambda: pytest.fail("Entry points were scanned."))
    async with open_pipeline(settings.model_copy(update={"plugins": ()})) as pipeline:
        laws = AsyncLibrary(pipeline, "default").collection()
        assert (await laws.document("a")).state == "done"
        with pytest.raises(Misconfigured, match="name it in `plugins`"):
            await laws.add(b"Words", name="b.txt", flow=flow)
        run = await pipeline.view(document._scope).live("a")
        with pytest.raises(Misconfigured, match="x-articles"):
            await whole_files.read(None, SimpleNamespace(services=pipeline.services, run=run))


async def test_a_faulty_reader_fails_its_file_with_what_it_raised(library):
    document = await library.collection().add(b"[]", name="list.articles")
    assert "The plug-in example 1.0 failed: AttributeError" in document.error


async def test_a_faulty_extractor_fails_its_chunk_by_name(library, flow, monkeypatch):
    monkeypatch.setattr("pagetrail_example.amounts.find", lambda chunk: 1 / 0)
    document = await library.collection().add(b"Words", name="a.txt", flow=flow)
    assert document.state != "done" and "The extractor amounts failed" in document.error


@pytest.mark.parametrize(
    ("load", "fault"),
    [
        (lambda: __import__("absent_module"), "absent_module"),
        (lambda: Plugin(interface=0), "interface 0"),
        (lambda: Plugin(interface=1, formats=[Format("a/b", "text", (".pdf",), "a:b")]), ".pdf is taken"),
        (lambda: Plugin(interface=1, extractors={"rows": "a:b"}), "extractor rows is taken"),
        (lambda: Plugin(interface=1, extractors={"a": "absent_module:find"}), "absent_module"),
    ],
)
async def test_doctor_names_a_broken_plugin(pipeline, monkeypatch, load, fault):
    install(monkeypatch, load)
    finding = await doctor._finding(doctor.Check("plug-ins", doctor._plugins), pipeline.services)
    assert finding.state == "failed" and "The plug-in example" in finding.detail and fault in finding.detail


def test_each_mode_is_registered_and_is_no_plugins_extractor():
    for name in (*Processors.model_fields.keys() - {"decoder", "chunker", "extractors"}, "rules"):
        assert callable(plugins.registry(()).function("extractor", name))
        with pytest.raises(ValueError, match=f"{name} is built in"):
            Processors(extractors=(name,))


async def test_doctor_lists_plugins(pipeline):
    assert "example 1.0" in await doctor._plugins(pipeline.services)
