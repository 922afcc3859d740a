import json
import os
import subprocess
import sys

import pytest

from scripts.servers import Ports
from streams.engine.kafka.topics import Admin
from streams.operations.doctor import examine
from streams.services import open_services
from streams.settings import Settings
from tests.support.cluster import BUCKET, cluster_settings
from tests.support.model_server import ModelServer


async def findings(settings):
    async with open_services(settings) as services:
        return {finding.check: finding async for finding in examine(services)}


def amiss(found):
    return {name: finding.state for name, finding in found.items() if finding.state != "ok"}


async def test_a_new_embedded_installation_is_healthy_and_no_probe_stays(tmp_path):
    with ModelServer() as server:
        found = await findings(Settings(home=tmp_path, llm=server.settings()))
    assert amiss(found) == {}
    assert "384 dimensions" in found["embeddings"].detail
    assert not [path for path in (tmp_path / "objects").rglob("*") if path.is_file()]


def test_the_command_names_each_fault_and_exits_with_1(tmp_path):
    (tmp_path / "file").touch()
    wrong = {"PAGETRAIL_HOME": str(tmp_path / "file" / "home"), "PAGETRAIL_LLM__MODEL": "half-set"}
    done = subprocess.run(
        [sys.executable, "-m", "pagetrail", "doctor", "--json"], env=os.environ | wrong, capture_output=True
    )
    failed = {
        line["check"]: line["detail"] for line in map(json.loads, done.stdout.splitlines()) if line["state"] == "failed"
    }
    assert done.returncode == 1
    assert "PAGETRAIL_HOME" in failed["data folder"]
    assert "llm.base_url" in failed["language model"]


async def test_each_server_that_is_away_gets_its_remedy(tmp_path):
    ports = Ports.free()
    found = await findings(
        cluster_settings(ports, tmp_path, kafka={"registry_url": f"http://127.0.0.1:{ports.connect}"})
    )
    settings = {
        "objects": "s3.endpoint",
        "database": "cassandra.hosts",
        "vectors": "milvus.url",
        "topics": "kafka.brokers",
        "registry": "kafka.registry_url",
    }
    for check, setting in settings.items():
        assert found[check].state == "failed"
        assert setting in found[check].detail


@pytest.mark.servers
async def test_a_cluster_is_healthy_once_it_has_its_topics_and_buckets(cluster, tmp_path):
    settings = cluster_settings(cluster.ports, tmp_path, kafka={"partitions": 1})
    async with Admin(settings.kafka) as admin:
        await admin.create_topics()
    assert amiss(await findings(settings)) == {"workers": "warning"}
    changes = {
        "kafka": {"allowed_buckets": [f"{BUCKET}-none"]},
        "cassandra": {"replication": 3},
        "stores": {"vectors": "sqlite"},
    }
    found = await findings(cluster_settings(cluster.ports, tmp_path, **changes))
    assert amiss(found) == {
        "database": "warning",
        "sharing": "warning",
        "topics": "failed",
        "workers": "warning",
        "buckets": "failed",
    }
    assert "pagetrail worker" in found["topics"].detail
