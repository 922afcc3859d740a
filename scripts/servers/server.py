"""One server process: its folder, its log, and how to start and end it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import ClassVar, NamedTuple

import psutil

HOST = "127.0.0.1"
START_SECONDS = 300
STOP_SECONDS = 60


class ServerError(Exception):
    """Its message says what to do."""


class Ports(NamedTuple):
    kafka: int = 9092
    controller: int = 9093
    cassandra: int = 9042
    gossip: int = 9043
    s3: int = 9000
    milvus: int = 19530
    connect: int = 8083
    registry: int = 8081

    @classmethod
    def free(cls) -> "Ports":
        """From below the range that clients draw on, so that none is taken while its server restarts."""
        found: list[int] = []
        with ExitStack() as held:
            port = 20000 + os.getpid() % 1000 * 10
            while len(found) < len(cls._fields):
                with suppress(OSError):
                    held.enter_context(socket.socket()).bind((HOST, port))
                    found.append(port)
                port += 1
        return cls(*found)


class Server(ABC):
    name: ClassVar[str]
    """Also the name of its folder, and of its port in Ports."""
    environment: ClassVar[Mapping[str, str]] = {}
    host = HOST

    def __init__(self, root: Path, ports: Ports) -> None:
        self.folder = root.absolute() / self.name
        self.ports = ports
        self.port: int = getattr(ports, self.name)
        self.log = self.folder / "server.log"
        self._pid_file = self.folder / "pid"

    @abstractmethod
    def missing_tools(self) -> list[str]:
        """What the user has to install first."""

    @abstractmethod
    def prepare(self) -> list[str]:
        """Fetches the server if need be, writes its configuration, and returns the command that runs it."""

    @abstractmethod
    def greets(self) -> bool:
        """Whether the port speaks this server's protocol. May raise OSError."""

    def answers(self) -> bool:
        try:
            return self.greets()
        except OSError:
            return False

    def exchange(self, request: bytes) -> bytes:
        """The start of the port's reply."""
        with socket.create_connection((self.host, self.port), timeout=10) as connection:
            connection.sendall(request)
            return connection.recv(4096)

    def serves(self, path: str) -> bool:
        reply = self.exchange(f"GET {path} HTTP/1.1\r\nHost: {HOST}:{self.port}\r\nConnection: close\r\n\r\n".encode())
        return reply.startswith(b"HTTP/1.1 200")

    def process(self) -> psutil.Process | None:
        """The process that was started from this folder, if it still runs."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int(self._pid_file.read_text()))
            if Path(process.cwd()) == self.folder.resolve():  # The id may have gone to another process since.
                return process
        return None

    def start(self) -> None:
        """Returns once the server answers."""
        if not self.process():
            self._launch()
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if not self.process() or time.monotonic() > deadline:
                last = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
                raise ServerError(f"{self.name} did not start. The end of {self.log}:\n{last}")
            time.sleep(0.25)

    def _launch(self) -> None:
        with socket.socket() as probe:
            if probe.connect_ex((self.host, self.port)) == 0:
                raise ServerError(f"Another program holds port {self.port}, which {self.name} needs. Stop it first.")
        self.folder.mkdir(parents=True, exist_ok=True)
        command = self.prepare()
        print(f"Starting {self.name}", file=sys.stderr)
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                env={**os.environ, "AWS_EC2_METADATA_DISABLED": "true", **self.environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._pid_file.write_text(str(self._child.pid))

    def stop(self) -> None:
        """SIGTERM, and SIGKILL if that is not heeded."""
        if process := self.process():
            process.terminate()
            _await_end(process, STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        if process := self.process():
            process.kill()
            _await_end(process, STOP_SECONDS)
        self._pid_file.unlink(missing_ok=True)

    def restart(self) -> None:
        self.stop()
        self.start()

    def wipe(self) -> None:
        """Ends the server and deletes its data."""
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)


def _await_end(process: psutil.Process, seconds: float) -> None:
    """Not `wait`: where nobody reaps orphans, as in many containers, an ended server stays a zombie."""
    deadline = time.monotonic() + seconds
    with suppress(psutil.NoSuchProcess):
        while time.monotonic() < deadline and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1):
            time.sleep(0.05)
