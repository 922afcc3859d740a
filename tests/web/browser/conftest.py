import asyncio
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from streams.operations.keys import Keys
from streams.pipeline import open_pipeline
from streams.settings import Settings
from tests.support.browsing import LAPTOP
from tests.support.model_server import ModelServer, every_mode
from tests.support.serving import PATIENCE, Api, chromium, serving


async def _keys(home):
    async with open_pipeline(Settings(home=home)) as pipeline:
        keys = Keys(pipeline.services)
        return {user: await keys.add(user, admin=user == "ann") for user in ("ann", "bob")}


@pytest.fixture(scope="package")
def _keyed_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("office")
    return home, asyncio.run(_keys(home))


@pytest.fixture(scope="package")
def browser(_keyed_home):
    """After the keys are made, since Playwright keeps an event loop running."""
    expect.set_options(timeout=PATIENCE * 1000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on any script error, breach of the page's policy or request to another host."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport=LAPTOP, permissions=permissions, reduced_motion="reduce") as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture(scope="package")
def _office(_keyed_home):
    home, keys = _keyed_home
    impatient = {"PAGETRAIL_LLM__TIMEOUT_SECONDS": 4}
    with (
        ModelServer(every_mode, key="right") as model,
        serving({"PAGETRAIL_HOME": home, **model.environment(), **impatient}) as server,
    ):
        yield server, keys, model


@pytest.fixture
def office(_office, request):
    """A server with a scripted model and keys for Ann, an admin, and Bob. `api` is Ann's, in a new collection."""
    server, keys, model = _office
    collection = request.node.name[-60:]
    with Api(server, keys["ann"], collection=collection) as api:
        yield SimpleNamespace(url=server.url, keys=keys, model=model, api=api, collection=collection)
    model.answer, model.key, model.delay = every_mode, "right", 0


@pytest.fixture
def here(own):
    """The address's parameters for the collection of `own`."""
    return {"collection": own.params["collection"]}
