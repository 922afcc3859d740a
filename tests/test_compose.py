"""docker-compose.yml, the Dockerfile and the settings files agree. No container is started."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from scripts.servers import CHECKOUT, Ports, cassandra, kafka, s3
from scripts.servers.tools import conda_programs, missing_conda_tools
from streams.settings import load_settings
from tests.support.cluster import skip_unless_ci

SERVICES = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (CHECKOUT / "Dockerfile").read_text()


@pytest.fixture
def inside():
    return load_settings(CHECKOUT / "config/compose/pagetrail.yaml")


def port(service):
    return int(SERVICES[service]["ports"][0].rpartition(":")[2])


@pytest.mark.servers
def test_docker_compose_accepts_the_file():
    if not (program := shutil.which("docker-compose")) and missing_conda_tools():
        skip_unless_ci("This needs docker-compose or micromamba.")
    program = program or conda_programs("docker-compose", "5.5.1") / "docker-compose"
    done = subprocess.run([program, "config", "--format", "json"], cwd=CHECKOUT, capture_output=True, check=True)
    assert {*json.loads(done.stdout)["services"]} == {*SERVICES}


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
def test_a_service_is_pinned_checked_and_published_on_localhost_only(service):
    if "build" in service:
        image = re.search(rf"^FROM (\S+) AS {service['build']['target']}$", DOCKERFILE, re.MULTILINE)[1]
    else:
        image = service["image"]
    assert re.search(r":v?\d+\.\d+\.\d+", image)
    assert service["healthcheck"]["test"]
    assert all(each.startswith("127.0.0.1:") for each in service.get("ports", []))


def test_every_file_that_an_image_copies_is_there_and_not_ignored():
    allowed = re.findall(r"^!(\S+)", (CHECKOUT / ".dockerignore").read_text(), re.MULTILINE)
    sources = [path for line in re.findall(r"^COPY ([^-].*) \S+$", DOCKERFILE, re.MULTILINE) for path in line.split()]
    assert "streams" in sources
    assert all((CHECKOUT / path).exists() and path.split("/")[0] in allowed for path in sources)


def test_the_settings_reach_the_services(inside):
    broker, minio = SERVICES["kafka"]["environment"], SERVICES["s3"]["environment"]
    assert f"INSIDE://{inside.kafka.brokers}" in broker["KAFKA_ADVERTISED_LISTENERS"]
    assert inside.kafka.registry_url.get_secret_value() == f"http://registry:{port('registry')}"
    assert (inside.s3.endpoint, inside.qdrant.url) == (f"http://s3:{port('s3')}", f"http://qdrant:{port('qdrant')}")
    assert inside.s3.access_key == minio["MINIO_ROOT_USER"]
    assert inside.s3.secret_key.get_secret_value() == minio["MINIO_ROOT_PASSWORD"]
    assert port(inside.cassandra.hosts) == inside.cassandra.port
    assert port("web") == inside.server.port
    assert f":{inside.server.worker_port}/healthz" in SERVICES["worker"]["healthcheck"]["test"][-1]
    for name in ("worker", "web"):
        mount = f"./config/compose/pagetrail.yaml:{SERVICES[name]['environment']['PAGETRAIL_CONFIG']}:ro"
        assert mount in SERVICES[name]["volumes"]


def test_the_web_servers_first_key_opens_the_monitor_and_is_made_once(tmp_path):
    script = SERVICES["web"]["command"][0].replace("/data/", f"{tmp_path}/").replace("exec pagetrail serve", "")
    echoing = f'pagetrail() {{ echo "$@"; echo made >&2; }}; {script} {script}'
    assert subprocess.run([*SERVICES["web"]["entrypoint"], echoing], capture_output=True).stderr == b"made\n"
    assert (tmp_path / "key").read_text() == "keys add default --admin\n"


def test_qdrant_may_open_as_many_files_as_its_makers_ask():
    assert SERVICES["qdrant"]["ulimits"]["nofile"] >= 10_000


def test_the_connector_feeds_from_an_allowed_bucket(inside):
    source = json.loads((CHECKOUT / "config/connect-s3-source.json").read_text())
    assert source["config"]["s3.bucket"] in inside.kafka.allowed_buckets
    assert f"/data/{source['config']['s3.bucket']}" in DOCKERFILE
    assert f"s|{source['config']['s3.endpoint']}|{inside.s3.endpoint}|" in DOCKERFILE
    assert f"/{source['name']}/" in SERVICES["connect"]["healthcheck"]["test"][-1]
    assert f"bootstrap.servers={inside.kafka.brokers}\n" in (CHECKOUT / "config/compose/connect.properties").read_text()


def test_make_up_runs_the_same_versions_and_its_settings_reach_them():
    assert SERVICES["kafka"]["image"].endswith(f":{kafka.VERSION}")
    assert SERVICES["cassandra"]["image"].endswith(f":{cassandra.VERSION}")
    assert f"minio-server={s3.VERSION}" in DOCKERFILE
    local, ports = load_settings(CHECKOUT / "config/local-cluster.yaml"), Ports()
    assert (local.kafka.brokers, local.cassandra.port) == (f"127.0.0.1:{ports.kafka}", ports.cassandra)
    assert (local.s3.endpoint, local.milvus.url) == (f"http://127.0.0.1:{ports.s3}", f"http://127.0.0.1:{ports.milvus}")
    assert s3.INBOX in local.kafka.allowed_buckets
