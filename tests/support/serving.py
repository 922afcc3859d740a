"""`pagetrail serve` and `worker` as real processes on loopback, and a real browser."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support.cluster import skip_unless_ci

SAMPLES = Path(__file__).parents[2] / "samples"
PATIENCE = 180

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)


def eventually(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.1)
    return found


class Process:
    """A long-running command. `url` is the address that it logs once it listens."""

    def __init__(self, process, log):
        self._process = process
        self._log = log
        self.url = eventually(self._address, "the address")

    def logs(self):
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1] if line.startswith("{")]

    def _address(self):
        assert self._process.poll() is None, self._log.read_text()
        said = [entry["message"].rpartition(" at ")[2] for entry in self.logs() if " at http://" in entry["message"]]
        return said and said[0].removesuffix("/metrics")

    def stop(self):
        self._process.terminate()
        return self._process.wait(PATIENCE)


def _environment(given):
    quick = {"PAGETRAIL_SERVER__HEARTBEAT_SECONDS": "0.5", "PAGETRAIL_SERVER__WORKER_PORT": "0"}
    return {**os.environ, **quick, **{name: str(value) for name, value in given.items()}}


def command(environment, *arguments):
    line = [sys.executable, "-m", "pagetrail", *map(str, arguments)]
    return subprocess.run(line, env=_environment(environment), capture_output=True, text=True, timeout=PATIENCE)


@contextmanager
def running(environment, *arguments):
    with tempfile.NamedTemporaryFile() as log:
        line = [sys.executable, "-m", "pagetrail", *arguments]
        with subprocess.Popen(line, env=_environment(environment), stderr=log) as process:
            try:
                yield Process(process, Path(log.name))
            finally:
                process.terminate()
                try:
                    process.wait(60)
                finally:
                    process.kill()


def serving(environment):
    return running(environment, "serve", "--port", "0")


class Api(httpx.Client):
    def __init__(self, server, key=None, **params):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(
            base_url=f"{server.url}/api/v1", headers=headers, params=params, timeout=PATIENCE, trust_env=False
        )

    def read(self, route, **params):
        return self.get(route, params=params).raise_for_status().json()

    def upload(self, name, content, **fields):
        return self.post("/documents", files={"file": (name, content)}, data=fields)

    def finished(self, doc_id):
        def look():
            status = self.read(f"/documents/{doc_id}")
            return status["state"] not in ("queued", "processing") and status

        return eventually(look, f"{doc_id} to finish")

    def ingest(self, name, content, **fields):
        answer = self.upload(name, content, **fields)
        assert answer.status_code == 202, answer.text
        return self.finished(answer.json()["doc_id"])


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        skip_unless_ci("The browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET.split())
