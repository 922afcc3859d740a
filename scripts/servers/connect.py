"""A Kafka Connect worker. Connectors are added through its REST API."""

import shutil
from pathlib import Path

from scripts.servers.kafka import LOGGER, VERSION
from scripts.servers.server import HOST, Server
from scripts.servers.tools import cached, call, jars, java, missing_java_tools, write_properties

SOURCES = Path(__file__).parents[2] / "connect"


def plugins() -> Path:
    """Builds the S3 source connector, unless these very sources have been built before."""
    files = [SOURCES / "pom.xml", *sorted(path for path in (SOURCES / "src").rglob("*") if path.is_file())]

    def build(folder: Path) -> None:
        shutil.copytree(SOURCES, folder, ignore=shutil.ignore_patterns("target"))
        call("mvn", "-B", "-q", "package", cwd=folder)

    return cached("connector", [path.read_text() for path in files], build) / "target" / "plugins"


def standalone() -> list[str]:
    """The command that takes a worker's properties, and then any connectors' files."""
    parts = ("connect-runtime", "connect-json", "connect-transforms")
    classpath = jars("connect", [*(f"org.apache.kafka:{part}:{VERSION}" for part in parts), LOGGER])
    main = "org.apache.kafka.connect.cli.ConnectStandalone"
    return java(classpath, 384, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", main)


class Connect(Server):
    name = "connect"

    def missing_tools(self) -> list[str]:
        return missing_java_tools()

    def prepare(self) -> list[str]:
        properties = {
            "bootstrap.servers": f"{HOST}:{self.ports.kafka}",
            "listeners": f"http://{HOST}:{self.port}",
            "key.converter": "org.apache.kafka.connect.storage.StringConverter",
            "value.converter": "org.apache.kafka.connect.converters.ByteArrayConverter",
            "offset.storage.file.filename": "offsets",
            "offset.flush.interval.ms": 1000,
            "plugin.path": plugins(),
            "plugin.discovery": "service_load",
        }
        return [*standalone(), write_properties(self.folder / "worker.properties", properties)]

    def greets(self) -> bool:
        return self.serves("/connectors")
