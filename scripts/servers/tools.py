"""Fetches pinned servers with Maven and micromamba, once for all checkouts of a user."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from scripts.servers.server import ServerError

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pagetrail" / "servers"
JAVA_VERSION = 17
"""The only one that both Kafka 4 and Cassandra 5.0 run on."""

_POM = """<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion>
<groupId>pagetrail</groupId><artifactId>server</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
_DEPENDENCY = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


def call(*command: str | Path, cwd: Path | None = None) -> None:
    """Shows the command's output only if it fails."""
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    if done.returncode:
        raise ServerError(f"{Path(command[0]).name} failed:\n{done.stdout[-3000:]}")


def cached(name: str, pins: Sequence[str], fill: Callable[[Path], None]) -> Path:
    """A folder that `fill` has filled, now or earlier. Other pins give another folder."""
    folder = CACHE / f"{name}-{hashlib.sha256(' '.join(pins).encode()).hexdigest()[:10]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:  # One at a time: Maven's own cache has no lock.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            print(f"Fetching {name} into {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            fill(folder)
            (folder / ".complete").touch()
    return folder


def jars(name: str, artifacts: Sequence[str]) -> Path:
    """A folder with each `group:artifact:version` and all that it needs to run."""

    def fill(folder: Path) -> None:
        folder.mkdir()
        pom = folder / "pom.xml"
        pom.write_text(_POM.format("".join(_DEPENDENCY.format(*artifact.split(":")) for artifact in artifacts)))
        options = ("-DincludeScope=runtime", f"-DoutputDirectory={folder}")
        call("mvn", "-B", "-q", "-f", pom, f"{_PLUGIN}:copy-dependencies", *options)

    return cached(name, artifacts, fill)


def unpacked(name: str, archive: str) -> Path:
    """A folder with what the archive `group:artifact:version:type:classifier` holds."""

    def fill(folder: Path) -> None:
        folder.mkdir()
        (folder / "pom.xml").write_text(_POM.format(""))
        call("mvn", "-B", "-q", f"{_PLUGIN}:unpack", f"-Dartifact={archive}", "-DoutputDirectory=.", cwd=folder)

    return cached(name, [archive], fill)


def conda_programs(package: str, version: str) -> Path:
    """The folder that holds the programs of a conda-forge package."""

    def fill(folder: Path) -> None:
        channel = ("--override-channels", "-c", "conda-forge")
        call("micromamba", "create", "-y", "-q", "-p", folder, *channel, f"{package}={version}")

    return cached(package, [version], fill) / "bin"


@cache
def find_java() -> str | None:
    """The default Java is often newer, with the right one installed beside it."""
    homes = [*filter(None, [os.environ.get("JAVA_HOME")]), *sorted(Path("/usr/lib/jvm").glob("*"))]
    for candidate in filter(None, map(shutil.which, ["java", *(f"{home}/bin/java" for home in homes)])):
        banner = subprocess.run([candidate, "-version"], capture_output=True, text=True).stderr
        if re.search(rf'version "{JAVA_VERSION}\b', banner):
            return candidate
    return None


def missing_java_tools() -> list[str]:
    found = {
        f"Java {JAVA_VERSION} (apt install openjdk-{JAVA_VERSION}-jdk-headless, or set JAVA_HOME)": find_java(),
        "Maven (apt install maven)": shutil.which("mvn"),
    }
    return [tool for tool, path in found.items() if not path]


def missing_conda_tools() -> list[str]:
    return [] if shutil.which("micromamba") else ["micromamba (https://mamba.readthedocs.io)"]


def java(classpath: Path, heap_mb: int, *arguments: str) -> list[str]:
    """The simplest collector and compiler leave the most CPU to the workers on the same machine."""
    frugal = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-XX:+ExitOnOutOfMemoryError")
    heap = (f"-Xms{heap_mb // 2}m", f"-Xmx{heap_mb}m")
    return [str(find_java()), *heap, *frugal, "-Djava.net.preferIPv4Stack=true", "-cp", f"{classpath}/*", *arguments]


def write_properties(path: Path, properties: Mapping[str, object]) -> str:
    """Java reads these files as Latin-1, and knows the escapes of JSON."""
    path.write_text("".join(f"{key}={json.dumps(str(value))[1:-1]}\n" for key, value in properties.items()))
    return str(path)
