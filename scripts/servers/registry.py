"""Apicurio Registry, in memory, as a Confluent-compatible schema registry. `make up` does not start it."""

from scripts.servers.server import HOST, Server
from scripts.servers.tools import java, missing_java_tools, unpacked

VERSION = "2.3.1.Final"
CONFLUENT_API = "/apis/ccompat/v6"


class Registry(Server):
    name = "registry"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def missing_tools(self) -> list[str]:
        return missing_java_tools()

    def prepare(self) -> list[str]:
        folder = unpacked(self.name, f"io.apicurio:apicurio-registry-app:{VERSION}:tar.gz:all")
        properties = {
            "quarkus.http.host": HOST,
            "quarkus.http.port": self.port,
            # By default a page from any site may write to it.
            "quarkus.http.cors": "false",
            "registry.auth.enabled": "false",
            "registry.enable.sentry": "false",
            "sentry.dsn": "noop://localhost",  # Its client starts all the same, and would heed SENTRY_DSN.
        }
        options = [f"-D{key}={value}" for key, value in properties.items()]
        return java(folder, 384, *options, "io.quarkus.runner.GeneratedMain")

    def greets(self) -> bool:
        return self.serves(f"{CONFLUENT_API}/subjects")
