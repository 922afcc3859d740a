import os
from pathlib import Path

import pytest

import pagetrail
from tests.support.examples import run_examples
from tests.support.serving import serving

os.environ.update(LANGSMITH_TRACING_V2="false", LANGSMITH_TRACING="false")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tools")


@pytest.fixture(scope="session")
def opened(folder):
    """What the first example of docs/frameworks.md makes: two versions of a regulation, in the collection `laws`."""
    (folder / "examples").symlink_to(Path(__file__).parents[2] / "examples")
    names = run_examples("frameworks.md", folder, slice(1))
    with names["library"] as library:
        yield library


@pytest.fixture(scope="session")
def laws(opened) -> pagetrail.Collection:
    return opened.collection("laws")


@pytest.fixture(scope="session")
def keys(opened):
    return {user: opened.add_key(user) for user in ("default", "bob")}


@pytest.fixture(scope="session")
def url(folder, keys):
    with serving({"PAGETRAIL_HOME": folder / "data"}) as server:
        yield server.url
