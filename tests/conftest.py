import asyncio
import os

import pytest
import yaml
from hypothesis import settings as hypothesis

from benchmarks.measure import CORPUS, NO_CORPUS
from pagetrail import AsyncLibrary
from scripts.servers import Cluster, Ports
from streams.pipeline import open_pipeline
from streams.reading.conversion import libreoffice
from streams.settings import Conversion, Settings
from tests.support.cluster import clear, cluster_config, skip_unless_ci
from tests.support.models import SMALL_MODEL

os.environ.update(AWS_EC2_METADATA_DISABLED="true", HF_HUB_DISABLE_TELEMETRY="1", ORT_DISABLE_TELEMETRY="1")

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.register_profile("fuzz", max_examples=5000, derandomize=False, deadline=None, database=None)
hypothesis.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_the_shell():
    for name in [*os.environ]:
        if name.startswith("PAGETRAIL_") and not name.startswith(("PAGETRAIL_CORPUS", "PAGETRAIL_TEST_")):
            del os.environ[name]
    os.environ["PAGETRAIL_EMBEDDINGS__MODEL"] = SMALL_MODEL  # It starts sooner. Tests of the default model name it.
    os.environ["PAGETRAIL_CONVERSION__ENABLED"] = "false"  # LibreOffice takes seconds a file. See `converter`.


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip(NO_CORPUS)
    return CORPUS


@pytest.fixture
def converter(monkeypatch):
    """LibreOffice's program, switched on for settings that are made after this."""
    monkeypatch.delenv("PAGETRAIL_CONVERSION__ENABLED")
    return libreoffice.find(Conversion()) or skip_unless_ci("LibreOffice is not installed.")


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


@pytest.fixture
async def pipeline(settings):
    async with open_pipeline(settings) as pipeline:
        yield pipeline


@pytest.fixture
def library(pipeline):
    """The async API, on the same stores."""
    return AsyncLibrary(pipeline, "default")


def _servers_or_skip(cluster):
    if missing := cluster.missing_tools():
        skip_unless_ci(f"The servers need {'; '.join(missing)}.")
    return cluster


@pytest.fixture(scope="session")
def cluster():
    """The servers of `make up`. Others may be using them, so a test that stops one takes `own_cluster`."""
    cluster = _servers_or_skip(Cluster())
    started = cluster.up()
    yield cluster
    try:
        asyncio.run(clear(cluster))
    finally:
        for server in reversed(started):
            server.stop()


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    """A second set on other ports, to stop and kill. Nothing runs until `up`, which takes the names of those needed."""
    cluster = _servers_or_skip(Cluster(tmp_path_factory.mktemp("servers"), Ports.free()))
    yield cluster
    for server in cluster.named():
        server.kill()


@pytest.fixture
def cluster_file(cluster, tmp_path):
    """A settings file, for PAGETRAIL_CONFIG, with topics, objects, rows and vectors of this test's own."""
    path = tmp_path / "cluster.yaml"
    path.write_text(yaml.safe_dump(cluster_config(cluster.ports, tmp_path / "home")))
    return path


@pytest.fixture
def cluster_settings(cluster_file):
    return Settings(**yaml.safe_load(cluster_file.read_text()))
