"""SASL and TLS, against a real broker's listeners."""

import pytest

from scripts.servers.tools import call
from streams.engine.kafka.topics import Admin
from streams.errors import Unavailable
from streams.pipeline import open_pipeline
from streams.settings.kafka import Kafka
from tests.support.documents import SCOPE, pdf
from tests.support.workers import Site, finished, produce

pytestmark = pytest.mark.servers

LOCAL_STORES = {"objects": "folder", "database": "sqlite", "vectors": "sqlite"}


@pytest.fixture(scope="module")
def listeners(own_cluster, tmp_path_factory):
    """The Kafka settings for each listener. One self-signed certificate serves as authority, broker and client."""
    folder, ports = tmp_path_factory.mktemp("tls"), own_cluster.ports
    cert, key, both = (str(folder / name) for name in ("cert.pem", "key.pem", "both.pem"))
    subject = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    call("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, "-keyout", key, "-out", cert)
    (folder / "both.pem").write_text((folder / "key.pem").read_text() + (folder / "cert.pem").read_text())
    sasl, tls = f"127.0.0.1:{ports.milvus}", f"127.0.0.1:{ports.connect}"  # Neither of those servers runs here.
    advertised = f"PLAINTEXT://127.0.0.1:{ports.kafka},SASL_SSL://{sasl},SSL://{tls}"
    own_cluster.kafka.overrides = {
        "listeners": f"{advertised},CONTROLLER://127.0.0.1:{ports.controller}",
        "advertised.listeners": advertised,
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL,CONTROLLER:PLAINTEXT",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": both,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": cert,
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": (
            'org.apache.kafka.common.security.plain.PlainLoginModule required user_ann="open sesame";'
        ),
    }
    own_cluster.up("kafka")
    login = {"username": "ann", "password": "open sesame"}
    return {
        "SASL_SSL": {"brokers": sasl, "security_protocol": "SASL_SSL", "ca_file": cert, **login},
        "SSL": {"brokers": tls, "security_protocol": "SSL", "ca_file": cert, "cert_file": cert, "key_file": key},
    }


@pytest.mark.parametrize("protocol", ["SASL_SSL", "SSL"])
async def test_a_document_goes_through_a_secured_listener(own_cluster, listeners, tmp_path, protocol):
    with Site(own_cluster.ports, tmp_path, kafka=listeners[protocol], stores=LOCAL_STORES) as site:
        worker = site.worker()
        async with open_pipeline(site.settings) as pipeline:
            await produce(pipeline, SCOPE, "lamps.pdf", pdf("Lamps are lit at dusk."))
            assert (await finished(pipeline, SCOPE, "lamps.pdf")).state == "done"
        worker.stop()
        assert "sesame" not in worker.log


@pytest.mark.parametrize(
    ("protocol", "change", "reason"),
    [
        ("SASL_SSL", {"password": "wrong"}, "password"),
        ("SASL_SSL", {"ca_file": None}, "certificates"),
        ("SSL", {"cert_file": None, "key_file": None}, "certificates"),
    ],
)
async def test_wrong_credentials_are_named(listeners, protocol, change, reason):
    async with Admin(Kafka(**listeners[protocol] | change)) as admin:
        with pytest.raises(Unavailable, match=reason):
            await admin.faults()
