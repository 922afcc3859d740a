"""All that makes a worker visible: JSON logs, heartbeats, and /metrics and /healthz on a port of its own."""

import errno
import logging
import threading
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from streams.engine.tasks import alongside
from streams.errors import UsageError
from streams.operations.monitor import health
from streams.operations.monitor.heartbeats import Reporter
from streams.operations.monitor.metrics import ProcessMetrics, registry_of
from streams.operations.monitor.probes import Probes
from streams.pipeline import Pipeline
from streams.topology import Stage

log = logging.getLogger(__name__)

PORTS = 100
"""How many ports a worker tries."""


def _handler(reporter: Reporter, probes: Probes) -> type[BaseHTTPRequestHandler]:
    registry, settings = registry_of(ProcessMetrics(reporter)), reporter.settings

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/metrics":
                    self._answer(200, CONTENT_TYPE_PLAIN_0_0_4, generate_latest(registry))
                case "/healthz":
                    found = health.of_process(
                        reporter.readings(), time.time(), settings.server.stall_seconds, probes.unreachable
                    )
                    self._answer(found.http_status, "application/json", msgspec.json.encode(found))
                case _:
                    self._answer(404, "text/plain", b"A worker has /metrics and /healthz.\n")

        def _answer(self, status: int, kind: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            log.debug(format, *args)

    return Handler


def _listen(reporter: Reporter, probes: Probes) -> ThreadingHTTPServer:
    host, first, handler = (
        reporter.settings.server.worker_host,
        reporter.settings.server.worker_port,
        _handler(reporter, probes),
    )
    for port in range(first, min(first + PORTS, 2**16)):
        try:
            return ThreadingHTTPServer((host, port), handler)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise UsageError(f"Cannot listen on {host}:{port} (server.worker_host): {error.strerror}.") from error
    raise UsageError(f"The {PORTS} ports from {first} on are all taken. Set server.worker_port.")


@asynccontextmanager
async def observed(pipeline: Pipeline, stages: Sequence[Stage]) -> AsyncIterator[Reporter]:
    """The port is served by a thread, so that health still answers when the event loop is stuck."""
    reporter = Reporter(pipeline, "worker", stages)
    with _listen(reporter, probes := Probes(pipeline)) as server:
        reporter.metrics_url = f"http://{reporter.settings.server.worker_host}:{server.server_port}/metrics"
        threading.Thread(target=server.serve_forever, args=(0.2,), name="metrics", daemon=True).start()
        log.info("Running %s. Metrics are at %s", ", ".join(stage.name for stage in stages), reporter.metrics_url)
        try:
            async with reporter.reporting(), alongside([probes.forever(thorough=False)]):
                yield reporter
        finally:
            server.shutdown()
