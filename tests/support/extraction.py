"""Fixtures for tests that run the real stages against the scripted model."""

import pytest
import yaml

from streams.graph import facts as graph
from streams.settings import Settings
from tests.support.documents import SCOPE
from tests.support.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def settings(tmp_path, server):
    return Settings(home=tmp_path / "home", llm=server.settings(), upkeep={"grace_seconds": 0})


@pytest.fixture
def flow(tmp_path):
    """Writes a flow with these processors, and gives its path."""

    def write(**processors):
        path = tmp_path / "own.yaml"
        path.write_text(yaml.safe_dump({"processors": processors}, allow_unicode=True, sort_keys=False), "utf-8")
        return path

    return write


async def stated(pipeline):
    return {(fact.subject, fact.predicate, fact.object) for fact in await graph.facts(pipeline.view(SCOPE))}


async def run_of(pipeline, doc_id):
    return (await pipeline.services.catalog.document(SCOPE, doc_id)).wanted
