"""The commands, settings and health checks of docker-compose.yml, run without Docker.

Only addresses and folders are changed. Cassandra is that of `make up`, Qdrant is its engine behind a stub, and the
registry is left out.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil
import pytest
import yaml

from scripts.servers import CHECKOUT, Ports, connect, kafka, s3
from scripts.servers.tools import conda_programs, jars, java
from tests.stores.stubs.qdrant_engine import QdrantEngine
from tests.support.cluster import RUN, merged, s3_resource
from tests.support.documents import pdf
from tests.support.workers import eventually

pytestmark = [pytest.mark.servers, pytest.mark.chaos]

SERVICES = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (CHECKOUT / "Dockerfile").read_text()


def image_command(stage):
    return json.loads(re.search(rf" AS {stage}$.*?^CMD (.*?)$", DOCKERFILE, re.M | re.S)[1])


class Host(ExitStack):
    """Stands in for the containers: one folder, and free ports on loopback."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.ports = dict(zip((9092, 9093, 19092, 9000, 8083, 8080, 9464), Ports.free(), strict=False))
        programs = (conda_programs("minio-server", s3.VERSION), Path(sys.executable).parent, os.environ["PATH"])
        self._path = os.pathsep.join(map(str, programs))
        tools = jars("kafka-tools", [f"org.apache.kafka:kafka-tools:{kafka.VERSION}", kafka.LOGGER])
        self.scripts = {
            "/opt/kafka/bin/kafka-broker-api-versions.sh": java(
                tools, 128, "org.apache.kafka.tools.BrokerApiVersionsCommand"
            ),
            "/opt/kafka/bin/connect-standalone.sh": connect.standalone(),
        }

    def local(self, text):
        def address(found):
            return f"127.0.0.1:{self.ports[int(found[1])]}"

        text = re.sub(rf"(?:kafka|s3|[\d.]{{7,}})?:({'|'.join(map(str, self.ports))})\b", address, str(text))
        return re.sub(r"(?<![\w/])/(?=data\b|var/lib/|opt/connect/|etc/pagetrail)", f"{self.folder}/", text)

    def write(self, path, text):
        (path := Path(self.local(path))).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.local(text))

    def environment(self, service):
        """A variable that is passed on from the shell is unset there, and so empty."""
        given = SERVICES[service]["environment"].items()
        own = {name: self.local(re.sub(r"\$\{\w+:-\}", "", str(value))) for name, value in given}
        return {**os.environ, "PATH": self._path, **own}

    def _command(self, words):
        return [each for word in words for each in self.scripts.get(word) or [self.local(word)]]

    def is_healthy(self, service):
        kind, *words = SERVICES[service]["healthcheck"]["test"]
        command = self._command(words if kind == "CMD" else ["sh", "-c", *words])
        return subprocess.run(command, env=self.environment(service), capture_output=True).returncode == 0

    async def start(self, service, command, **variables):
        assert not self.is_healthy(service)
        process = psutil.Popen(self._command(command), env=self.environment(service) | variables, cwd=self.folder)
        self.callback(lambda: (process.kill(), process.wait()))

        def has_started():
            assert process.poll() is None, f"{service} has ended"
            return self.is_healthy(service)

        await eventually(has_started)


async def start_kafka(host):
    """The image turns its variables into properties with this class, which is part of the broker."""
    classpath = jars("kafka", [f"org.apache.kafka:kafka_2.13:{kafka.VERSION}", kafka.LOGGER])
    folders = [f"--{kind}-configs-dir={host.folder / kind}" for kind in ("default", "mounted", "final")]
    for kind in ("default", "mounted", "final"):
        (host.folder / kind).mkdir()
    for name in ("server.properties", "log4j2.yaml", "tools-log4j2.yaml"):
        (host.folder / "default" / name).touch()
    environment = host.environment("kafka") | {"CLUSTER_ID": "cGFnZXRyYWlsLWxvY2FsIQ"}
    subprocess.run(
        java(classpath, 256, "kafka.docker.KafkaDockerWrapper", "setup", *folders), env=environment, check=True
    )
    await host.start("kafka", java(classpath, 768, "kafka.Kafka", str(host.folder / "final" / "server.properties")))


async def start_connect(host):
    host.write("/opt/connect/connect.properties", (CHECKOUT / "config/compose/connect.properties").read_text())
    host.write("/opt/connect/source.json", (CHECKOUT / "config/connect-s3-source.json").read_text())
    Path(host.local("/opt/connect/plugins")).symlink_to(connect.plugins())
    await host.start("connect", image_command("connect"))


async def test_a_file_in_the_inbox_is_found_with_the_web_servers_key(cluster, tmp_path):
    with QdrantEngine(tmp_path / "qdrant") as qdrant, Host(tmp_path) as host:
        settings = yaml.safe_load((CHECKOUT / "config/compose/pagetrail.yaml").read_text())
        changes = {
            "kafka": {"registry_url": None},
            "cassandra": {"hosts": "127.0.0.1", "port": cluster.ports.cassandra, "keyspace": RUN, "prefix": "compose"},
            "qdrant": qdrant.settings,
            "server": {"host": "127.0.0.1", "worker_host": "127.0.0.1"}
            | {"port": host.ports[8080], "worker_port": host.ports[9464]},
        }
        host.write("/etc/pagetrail.yaml", yaml.safe_dump(merged(settings, changes)))
        (tmp_path / "data" / "inbox").mkdir(parents=True)

        await start_kafka(host)
        await host.start("s3", image_command("s3"), HOME=str(tmp_path))
        await host.start("worker", ["pagetrail", *SERVICES["worker"]["command"]], PAGETRAIL_HOME=str(tmp_path / "a"))
        web = [*SERVICES["web"]["entrypoint"], *SERVICES["web"]["command"]]
        await host.start("web", web, PAGETRAIL_HOME=str(tmp_path / "b"))
        await start_connect(host)

        inbox = s3_resource(Ports(s3=host.ports[9000])).Bucket("inbox")
        inbox.put_object(Key="lamps.pdf", Body=pdf("Lamps are lit at dusk."))
        key = {"Authorization": f"Bearer {(tmp_path / 'data' / 'key').read_text().strip()}"}
        with httpx.Client(base_url=host.local("http://:8080/api/v1"), headers=key, timeout=120) as client:
            await eventually(
                lambda: "lit at dusk" in client.get("search", params={"q": "lamps"}).raise_for_status().text
            )
            assert client.get("monitor").status_code == 200
            assert client.get("monitor", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert all(map(host.is_healthy, ("kafka", "s3", "worker", "web", "connect")))


def test_cassandras_command_has_each_write_synced(tmp_path):
    (file := tmp_path / "cassandra.yaml").write_text("commitlog_sync: periodic\ncommitlog_sync_period: 10000ms\nx: 1\n")
    *shell, script = SERVICES["cassandra"]["command"]
    script = script.replace("/etc/cassandra/", f"{tmp_path}/").replace("docker-entrypoint.sh", "echo")
    assert subprocess.run([*shell, script], capture_output=True).stdout == b"cassandra -f\n"
    assert yaml.safe_load(file.read_text()) == {"commitlog_sync": "batch", "x": 1}
