"""Runs the application, the monitor and, embedded, the stages, until stopped."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import uvicorn

from pagetrail.web.access import is_loopback
from pagetrail.web.app import create_app
from streams.errors import UsageError
from streams.operations.keys import Keys
from streams.operations.monitor.heartbeats import Reporter
from streams.operations.monitor.watch import Watch
from streams.pipeline import Pipeline
from streams.topology import STAGES

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
"""For requests that are under way when the server is told to stop."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again as it ends, and so cut short the closing of the stores."""
        yield


async def listen(library: Pipeline, host: str, port: int) -> socket.socket:
    """Raises UsageError for an address that is taken, or that others could reach while no key guards it."""
    if not is_loopback(host) and all(key.revoked_at for key in await Keys(library.services).all()):
        raise UsageError(
            f"Listening on {host or 'every address'} would open the documents to other machines. "
            "Make a key first: `pagetrail keys add USER --admin`."
        )
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise UsageError(f"Cannot listen on {host}:{port}: {reason}. Choose another with --host or --port.") from error


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


async def serve(library: Pipeline, listener: socket.socket, stop: asyncio.Event) -> None:
    """Returns once `stop` is set. If the stages or the monitor end by an error, so does the server."""
    reporter = Reporter(library, "serve") if library.services.settings.runner == "embedded" else None
    watch = Watch(library)
    library.services.embedder.start()  # So that the first search is as quick as the rest.
    config = uvicorn.Config(
        create_app(library, watch, reporter),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = _Server(config)
    async with AsyncExitStack() as stack:
        tasks: list[asyncio.Task[object]] = [asyncio.create_task(stop.wait())]
        if reporter:
            await stack.enter_async_context(reporter.reporting())
            tasks.append(working := asyncio.create_task(library.work(STAGES)))
            while not (library.runner.has_workers or working.done()):  # Else the first upload would wait for upkeep.
                await asyncio.sleep(0.01)
        tasks.append(asyncio.create_task(watch.forever()))
        serving = asyncio.create_task(server.serve([listener]))
        log.info("Pagetrail is at %s", address(listener))
        try:
            ended, _ = await asyncio.wait([serving, *tasks], return_when=asyncio.FIRST_COMPLETED)
        finally:
            server.should_exit = True
            await asyncio.wait([serving])
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        for task in ended:
            task.result()
