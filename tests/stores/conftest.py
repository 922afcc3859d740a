"""Every back end of every store, opened from settings as the product opens it."""

import os
import uuid
import warnings
from contextlib import AsyncExitStack

import pytest

from streams.settings import Settings
from streams.stores.backends import Stores
from tests.stores.stubs.pinecone import PineconeStub
from tests.stores.stubs.qdrant import QdrantStub
from tests.stores.stubs.qdrant_engine import QdrantEngine
from tests.support.cluster import RUN


def on_servers(name):
    return pytest.param(name, marks=pytest.mark.servers)


@pytest.fixture
async def open_stores():
    """Each call stands for another process: it shares nothing with the others but the settings."""
    async with AsyncExitStack() as cleanup:
        yield lambda settings: Stores(settings, cleanup)


@pytest.fixture(params=["folder", on_servers("s3")])
def objects(request, open_stores):
    return open_stores(request.getfixturevalue("settings" if request.param == "folder" else "cluster_settings")).objects


@pytest.fixture(params=["sqlite", on_servers("cassandra")])
def database_settings(request):
    return request.getfixturevalue("settings" if request.param == "sqlite" else "cluster_settings")


QDRANT_URL = os.environ.get("PAGETRAIL_TEST_QDRANT_URL")
VECTOR_DATABASES = [
    on_servers("milvus"),
    "pinecone",
    "qdrant-stub",
    "qdrant-engine",
    *["qdrant-server"] * bool(QDRANT_URL),
]
"""Those that several processes can share."""


@pytest.fixture(params=["sqlite", "qdrant-local", *VECTOR_DATABASES])
def vector_settings(request, tmp_path):
    fixture, backend = request.getfixturevalue, request.param.split("-")[0]
    if backend == "milvus":
        return fixture("cluster_settings")
    sections = {
        "sqlite": dict,
        "qdrant-local": lambda: {"qdrant": {"path": tmp_path / "qdrant"}},
        "qdrant-stub": lambda: {"qdrant": fixture("qdrant_stub").settings},
        "qdrant-engine": lambda: {"qdrant": fixture("qdrant_engine").settings},
        "qdrant-server": lambda: {"qdrant": fixture("qdrant_server")},
        "pinecone": lambda: {"pinecone": fixture("pinecone_stub").settings},
    }
    return Settings(home=tmp_path, stores={"vectors": backend}, **sections[request.param]())


@pytest.fixture
def pinecone_stub():
    with PineconeStub() as stub:
        yield stub


@pytest.fixture
def qdrant_stub():
    warnings.filterwarnings("ignore", "Api key is used with an insecure connection")
    with QdrantStub() as stub:
        yield stub


@pytest.fixture
def qdrant_engine(tmp_path):
    warnings.filterwarnings("ignore", "Api key is used with an insecure connection")
    with QdrantEngine(tmp_path / "shards") as stub:
        yield stub


@pytest.fixture
def qdrant_server():
    from qdrant_client import QdrantClient

    prefix, key = f"{RUN}_{uuid.uuid4().hex[:8]}", os.environ.get("PAGETRAIL_TEST_QDRANT_KEY")
    yield {"url": QDRANT_URL, "api_key": key, "prefix": prefix}
    client = QdrantClient(url=QDRANT_URL, port=None, api_key=key)
    for collection in client.get_collections().collections:
        if collection.name.startswith(prefix):
            client.delete_collection(collection.name)
