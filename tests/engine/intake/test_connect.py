"""The connector in connect/, with the configuration in config/, on a real Connect worker."""

import json
import subprocess

import httpx
import pytest
import yaml

from scripts.servers import CHECKOUT
from streams.engine.kafka.follower import follow
from streams.names import default_id
from streams.search.hits import search
from tests.stores.stubs.http import Stub
from tests.support.cluster import RUN
from tests.support.documents import pdf
from tests.support.padding import padded
from tests.support.workers import eventually, finished

pytestmark = pytest.mark.servers


class RefusingTokens(Stub):
    def answer(self, *_):
        return 403, {}, {}


@pytest.fixture
def connector(cluster, site, inbox, scope, pipeline):
    """A client for its address in Connect's REST API."""
    config = json.loads((CHECKOUT / "config" / "connect-s3-source.json").read_text())["config"] | {
        "topic": f"{site.settings.kafka.prefix}documents",
        "s3.endpoint": site.settings.s3.endpoint,
        "s3.bucket": inbox.name,
        "s3.prefix": f"{scope.user}/",
        "poll.interval.ms": "200",
        "user": scope.user,
    }
    address = f"http://127.0.0.1:{cluster.ports.connect}/connectors/{scope.user}"
    with httpx.Client(base_url=address, timeout=120) as client:
        client.put("config", json=config).raise_for_status()
        yield client
        client.delete(address)


async def put(pipeline, scope, inbox, name, content, other_than=None):
    key = f"{scope.user}/{name}"
    inbox.put_object(Key=key, Body=content)
    return await finished(pipeline, scope, default_id(name, f"s3://{inbox.name}/{key}"), other_than)


async def found(pipeline, scope):
    return sorted(hit.content for hit in await search(pipeline.view(scope), "lamps"))


async def test_a_pdf_of_50_mb_in_the_bucket_becomes_searchable_and_stays_there(connector, pipeline, scope, inbox):
    content = padded(pdf("Lamps are lit at dusk."), 50_000_000)
    assert (await put(pipeline, scope, inbox, "灯 a+b%20.pdf", content)).state == "done"
    assert await found(pipeline, scope) == ["Lamps are lit at dusk."]
    assert [each.size for each in inbox.objects.filter(Prefix=scope.user)] == [len(content)]


async def test_each_version_of_an_object_is_sent_once_even_across_a_restart(connector, site, pipeline, scope, inbox):
    async with follow(site.settings.kafka, "documents") as messages:
        inbox.put_object(Key=f"{scope.user}/.DS_Store", Body=b"clutter")
        old = await put(pipeline, scope, inbox, "lamps.pdf", pdf("Lamps are lit at dusk."))
        await eventually(lambda: connector.get("offsets").json()["offsets"])
        connector.post("tasks/0/restart").raise_for_status()
        await put(pipeline, scope, inbox, "other.pdf", pdf("Lamps need oil."))
        await put(pipeline, scope, inbox, "lamps.pdf", pdf("Lamps are put out at dawn."), other_than=old.run_id)
        await put(pipeline, scope, inbox, "last.pdf", pdf("Lamps are cleaned."))
        names = [json.loads((await anext(messages)).value)["key"].partition("/")[2] for _ in range(4)]
    assert sorted(names) == ["lamps.pdf", "lamps.pdf", "last.pdf", "other.pdf"]
    assert await found(pipeline, scope) == ["Lamps are cleaned.", "Lamps are put out at dawn.", "Lamps need oil."]


@pytest.mark.chaos
async def test_with_a_role_the_bucket_is_listed_only_once_it_has_been_assumed(connector, pipeline, scope, inbox):
    config = connector.get("config").json() | {"s3.role.arn": "arn:aws:iam::123456789012:role/reader"}
    with RefusingTokens() as tokens:
        connector.put("config", json=config | {"sts.endpoint": tokens.url}).raise_for_status()
        await eventually(lambda: connector.get("tasks/0/status").json().get("state") == "FAILED")
    connector.put("config", json=config).raise_for_status()
    assert (await put(pipeline, scope, inbox, "lamps.pdf", pdf("Lamps are lit at dusk."))).state == "done"


async def test_the_health_check_of_compose_fails_with_the_task(cluster):
    source = json.loads((CHECKOUT / "config" / "connect-s3-source.json").read_text())
    services = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
    address = f"http://127.0.0.1:{cluster.ports.connect}/connectors/{RUN}-health"
    check = services["connect"]["healthcheck"]["test"][-1]
    check = check.replace(f"http://127.0.0.1:8083/connectors/{source['name']}", address)
    config = source["config"] | {"s3.endpoint": f"http://127.0.0.1:{cluster.ports.s3}", "s3.prefix": f"{RUN}-none/"}
    with httpx.Client(base_url=address, timeout=120) as client:
        try:
            for change, state in (({}, "RUNNING"), ({"s3.secret.key": "wrong"}, "FAILED")):
                client.put("config", json=config | change).raise_for_status()
                await eventually(lambda state=state: client.get("tasks/0/status").json().get("state") == state)
                assert (subprocess.run(check, shell=True).returncode == 0) == (state == "RUNNING")
        finally:
            client.delete(address)
