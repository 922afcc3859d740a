"""SCRAM over TLS on a broker that enforces the ACLs of docs/topics.md, and no others."""

import asyncio

import pytest

from scripts.servers import CHECKOUT
from scripts.servers.kafka import LOGGER, VERSION
from scripts.servers.tools import call, jars, java
from streams.client import connect
from streams.engine.kafka.topics import Admin
from tests.engine.test_security import LOCAL_STORES
from tests.support.documents import pdf
from tests.support.workers import PATIENCE, Site

pytestmark = [pytest.mark.servers, pytest.mark.chaos]

PASSWORD = "open sesame"
RIGHTS = [
    *[f"worker,topic,law-,{right}" for right in ("read", "write", "describe", "describe_configs", "create")],
    *[f"worker,group,law-pagetrail-,{right}" for right in ("read", "describe")],
    "client,topic,law-,describe",
    "client,topic,law-documents,write",
    "client,topic,law-document-events,read",
    "client,topic,law-dead-letters,read",
]


@pytest.fixture
def login(own_cluster, tmp_path):
    ports, cert, key, both = own_cluster.ports, *(tmp_path / name for name in ("cert.pem", "key.pem", "both.pem"))
    subject = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    call("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", cert)
    both.write_text(key.read_text() + cert.read_text())
    plain, secured = f"127.0.0.1:{ports.kafka}", f"127.0.0.1:{ports.milvus}"  # Milvus does not run here.
    own_cluster.kafka.overrides = {
        "listeners": f"PLAINTEXT://{plain},SASL_SSL://{secured},CONTROLLER://127.0.0.1:{ports.controller}",
        "advertised.listeners": f"PLAINTEXT://{plain},SASL_SSL://{secured}",
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": both,
        "sasl.enabled.mechanisms": "SCRAM-SHA-512",
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
            "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        ),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",  # The broker itself, and the grants below, on the plain listener.
    }
    own_cluster.up("kafka")
    classpath = jars("kafka", [f"org.apache.kafka:kafka_2.13:{VERSION}", LOGGER])
    call(*java(classpath, 256, str(CHECKOUT / "tests" / "support" / "Grant.java"), plain, PASSWORD, *RIGHTS))
    scram = {"security_protocol": "SASL_SSL", "sasl_mechanism": "SCRAM-SHA-512", "password": PASSWORD}
    return {"brokers": secured, "prefix": "law-", "ca_file": str(cert), **scram}


async def test_the_documented_rights_are_enough_for_a_worker_and_a_client(own_cluster, login, tmp_path):
    (file := tmp_path / "lamps.pdf").write_bytes(pdf("Lamps are lit at dusk."))
    with Site(own_cluster.ports, tmp_path, kafka=login | {"username": "worker"}, stores=LOCAL_STORES) as site:
        worker = site.worker()
        await site.staffed()
        as_client = site.settings.model_copy(
            update={"kafka": site.settings.kafka.model_copy(update={"username": "client"})}
        )
        async with asyncio.timeout(PATIENCE), connect(as_client) as client:
            assert (await client.submit(file)).state == "done"
        async with Admin(site.settings.kafka) as admin:
            assert await admin.faults() == []
        worker.stop()
        assert "Authorization" not in worker.log
