"""A Java producer, Apicurio's serializer and a real registry."""

import io
import json

import fastavro
import httpx
import pytest

from scripts.servers import CHECKOUT, Ports, kafka
from scripts.servers.registry import CONFLUENT_API, VERSION, Registry
from scripts.servers.tools import call, jars, java
from streams.engine import intake
from streams.errors import BadInput, Misconfigured
from streams.operations.doctor import examine
from streams.search.hits import search
from streams.settings import Settings
from tests.support.documents import pdf
from tests.support.workers import Site, finished, first

pytestmark = [pytest.mark.servers, pytest.mark.chaos]

OURS = json.loads((CHECKOUT / "avro" / "pagetrail.Submission.avsc").read_text())
THEIRS = {
    "type": "record",
    "name": "their.Upload",
    "fields": [
        *({"name": name, "type": "string"} for name in ("name", "id", "user")),
        {"name": "data", "type": "bytes"},
        {"name": "flow", "type": {"type": "enum", "name": "Flow", "symbols": ["agent", "graphrag"]}},
        {
            "name": "attributes",
            "type": {"type": "record", "name": "Attributes", "fields": [{"name": "region", "type": "string"}]},
        },
    ],
}
AS_CONFLUENT = ("headers.enabled=false", "as-confluent=true", "use-id=contentId")


@pytest.fixture(scope="module")
def registry(cluster, tmp_path_factory):
    server = Registry(tmp_path_factory.mktemp("servers"), Ports.free())
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def site(cluster, registry, tmp_path_factory):
    with Site(
        cluster.ports, tmp_path_factory.mktemp("site"), kafka={"registry_url": registry.url + CONFLUENT_API}
    ) as site:
        worker = site.worker()
        yield site
        worker.stop()


@pytest.fixture
def send(site, registry, scope):
    serializer = f"io.apicurio:apicurio-registry-serdes-avro-serde:{VERSION}"
    classpath = jars("registry-producer", [serializer, f"org.apache.kafka:kafka-clients:{kafka.VERSION}", kafka.LOGGER])
    fields = {"name": "灯.pdf", "id": "lamps", "user": scope.user, "flow": "graphrag", "attributes": {"region": "CN"}}

    def send(schema, *options):
        record, broker = io.StringIO(), site.settings.kafka
        fastavro.json_writer(record, schema, [{**fields, "data": pdf("Lamps are lit at dusk.")}])
        where = (broker.brokers, f"{broker.prefix}documents", scope.user)
        options = (f"url={registry.url}/apis/registry/v2", "auto-register=true", *options)
        program = CHECKOUT / "tests" / "support" / "RegistryProducer.java"
        call(*java(classpath, 256, program, *where, json.dumps(schema), record.getvalue(), *options))

    return send


@pytest.mark.parametrize("schema", [OURS, THEIRS], ids=["our schema", "one that the serializer splits"])
async def test_a_file_in_confluent_framing_becomes_searchable(send, pipeline, scope, schema):
    send(schema, *AS_CONFLUENT)
    done = await finished(pipeline, scope, "lamps")
    assert (done.doc_name, done.attributes) == ("灯.pdf", {"region": "CN"})
    assert [hit.content for hit in await search(pipeline.view(scope), "lamps")] == ["Lamps are lit at dusk."]


@pytest.mark.parametrize("options", [(), ("headers.enabled=false",)], ids=["an id in a header", "an id of 8 bytes"])
async def test_apicurios_own_framing_is_a_dead_letter_that_names_the_settings(send, site, pipeline, scope, options):
    send(OURS, *options)
    _, letter = await first(site.settings, "dead-letters", lambda letter: letter.key == scope.user.encode())
    assert all(option in letter.reason for option in AS_CONFLUENT)


def decode(url, number):
    return intake.Registry(Settings(kafka={"registry_url": url}).kafka.registry_url).decode(
        b"\0" + number.to_bytes(4) + b"body"
    )


@pytest.mark.parametrize("number", [9999, 2**32 - 1])
async def test_an_unknown_id_is_the_messages_fault_and_a_wrong_address_is_not(registry, number):
    with pytest.raises(BadInput, match=f"no schema {number}"):
        await decode(registry.url + CONFLUENT_API, number)
    with pytest.raises(Misconfigured, match=CONFLUENT_API):
        await decode(registry.url, number)


async def test_a_protobuf_schema_is_refused(registry):
    schema = {"schemaType": "PROTOBUF", "schema": 'syntax = "proto3"; message Upload { string name = 1; }'}
    number = httpx.post(f"{registry.url}{CONFLUENT_API}/subjects/proto/versions", json=schema, timeout=60).json()["id"]
    with pytest.raises(BadInput, match="not an Avro schema"):
        await decode(registry.url + CONFLUENT_API, number)


async def test_the_doctor_passes_the_registry(pipeline):
    assert [each.state async for each in examine(pipeline.services) if each.check == "registry"] == ["ok"]


def test_the_registry_uses_loopback_only(registry):
    sockets = registry.process().net_connections()
    assert {address.ip for each in sockets for address in (each.laddr, each.raddr) if address} == {"127.0.0.1"}
