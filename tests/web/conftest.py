import asyncio
from types import SimpleNamespace

import pytest

from streams.operations.keys import Keys
from streams.pipeline import open_pipeline
from streams.settings import Settings
from tests.support.documents import pdf
from tests.support.model_server import ModelServer, error, every_mode
from tests.support.serving import SAMPLES, Api, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Without keys or a language model. The default collection holds the samples, as `en` and `zh`."""
    home = tmp_path_factory.mktemp("open")
    with serving({"PAGETRAIL_HOME": home, "PAGETRAIL_LIMITS__FILE_BYTES": 4_000_000}) as server, Api(server) as api:
        for language in ("en", "zh"):
            sample = SAMPLES / f"community_records_{language}.pdf"
            assert api.ingest(sample.name, sample.read_bytes(), id=language)["state"] == "done"
        server.home = home
        yield server


@pytest.fixture
def api(server):
    with Api(server) as api:
        yield api


@pytest.fixture
def own(server, request):
    """The API, for a collection of this test's own."""
    with Api(server, collection=request.node.name[:80]) as api:
        yield api


async def _keys(home):
    async with open_pipeline(Settings(home=home)) as pipeline:
        keys = Keys(pipeline.services)
        return {user: await keys.add(user, admin=user == "root") for user in ("alice", "bob", "root")}


@pytest.fixture(scope="session")
def guarded(tmp_path_factory):
    """With keys and a scripted model. Alice has a PDF, rows, a flow and a dead letter that all speak of zebras."""
    home, refusing = tmp_path_factory.mktemp("guarded"), {"POISON"}
    keys = asyncio.run(_keys(home))

    def answer(call):
        return error(400) if any(word in call.text for word in refusing) else every_mode(call)

    with (
        ModelServer(answer) as model,
        serving({"PAGETRAIL_HOME": home, **model.environment()}) as server,
        Api(server, keys["alice"]) as alice,
        Api(server, keys["root"]) as root,
    ):
        secret = alice.ingest(
            "zebra.pdf", pdf("Article 1\nZebra herds cross at dawn.\n\nArticle 2\nZebras rest."), id="secret"
        )
        assert (
            alice.ingest("zebra.txt", b"Zebra keepers must <b>report</b> births", flow="text-rows")["state"] == "done"
        )
        assert alice.ingest("zebra-notes.txt", b"A zebra ate POISON ivy", id="sick")["state"] == "partial"
        alice.post("/flows", json={"name": "private", "description": "For zebras."}).raise_for_status()
        (letter,) = root.read("/dead-letters")["dead_letters"]
        image = alice.read("/documents/secret/pages")["pages"][0]["image_path"]
        yield SimpleNamespace(
            server=server, home=home, keys=keys, secret=secret, letter=letter, image=image, refusing=refusing
        )
