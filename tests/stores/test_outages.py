"""Servers of the tests' own are killed and started again. Nothing confirmed is lost, and the same client carries on."""

import asyncio
import subprocess

import pytest
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from streams.errors import Misconfigured, Unavailable
from streams.records import Scope
from streams.stores.tables import Table
from streams.stores.vectors import Point, Space, Where
from tests.support.cluster import cluster_settings

pytestmark = pytest.mark.servers

TABLE = Table("guarded", guarded=True)
SPACE = Space(Scope(), "chunks", "model")


async def patiently(call):
    waiting = {"wait": wait_fixed(0.5), "stop": stop_after_delay(120), "reraise": True}
    async for attempt in AsyncRetrying(retry=retry_if_exception_type(Unavailable), **waiting):
        with attempt:
            result = await call()
    return result


async def survives(server, write, read):
    with pytest.raises(Unavailable):
        await read()
    await asyncio.to_thread(server.start)
    await patiently(lambda: write("before"))
    server.kill()
    for call in (read, lambda: write("during")):
        with pytest.raises(Unavailable):
            await call()
    await asyncio.to_thread(server.start)
    await patiently(lambda: write("after"))
    assert await patiently(read) == ["after", "before"]


async def test_s3(own_cluster, open_stores, tmp_path):
    objects = open_stores(cluster_settings(own_cluster.ports, tmp_path)).objects

    async def read():
        return [key async for key in objects.keys("")]

    await survives(own_cluster.s3, lambda key: objects.put(key, b""), read)


async def test_milvus(own_cluster, open_stores, tmp_path):
    vectors = open_stores(cluster_settings(own_cluster.ports, tmp_path)).vectors

    async def read():
        return sorted(match.id for match in await vectors.matching(SPACE, ["word"], 5, Where()))

    await survives(
        own_cluster.milvus, lambda key: vectors.upsert(SPACE, [Point(key, "r", "d", [1, 0], ["word"], "")]), read
    )


def self_signed(folder, name):
    key, certificate = folder / f"{name}.key", folder / f"{name}.crt"
    subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *subject], check=True, capture_output=True)
    return key, certificate


async def test_cassandra_with_a_password_and_tls(own_cluster, open_stores, tmp_path):
    key, certificate = self_signed(tmp_path, "node")
    (tmp_path / "node.pem").write_text(key.read_text() + certificate.read_text())
    own_cluster.cassandra.overrides = {
        "authenticator": {"class_name": "PasswordAuthenticator"},
        "client_encryption_options": {
            "enabled": True,
            "optional": True,  # For the probe that tells when it is up.
            "keystore": str(tmp_path / "node.pem"),
            "truststore": str(certificate),
            "ssl_context_factory": {"class_name": "org.apache.cassandra.security.PEMBasedSslContextFactory"},
        },
    }

    def tables(**changes):
        access = {"username": "cassandra", "password": "cassandra", "tls": True, "ca_file": certificate} | changes
        return open_stores(cluster_settings(own_cluster.ports, tmp_path, cassandra=access)).tables

    right = tables()

    async def read():
        return [key async for key, _ in right.scan(TABLE, "p")]

    await survives(own_cluster.cassandra, lambda key: right.swap(TABLE, "p", key, None, b""), read)
    for wrong in ({"password": "wrong"}, {"username": None, "password": None}):
        with pytest.raises(Misconfigured, match=r"cassandra\.password"):
            await tables(**wrong).get(TABLE, "p", "before")
    with pytest.raises(Unavailable, match="certificate verify failed"):
        await tables(ca_file=self_signed(tmp_path, "stranger")[1]).get(TABLE, "p", "before")
