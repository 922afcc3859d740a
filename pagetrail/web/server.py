"""Runs the application, the monitor and, embedded, the stages, until stopped."""

import asyncio
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from pagetrail import AsyncLibrary
from pagetrail.errors import UsageError
from pagetrail.web.access import is_loopback
from pagetrail.web.app import create_app

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
"""For requests that are under way when the server is told to stop."""
HEAD_BYTES = 2**20
"""Of an address and its headers. The default of 64 KiB holds neither the longest query in Chinese nor 1,000 ids."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again as it ends, and so cut short the closing of the stores."""
        yield


async def listen(library: AsyncLibrary, host: str, port: int) -> socket.socket:
    """Raises UsageError for an address that is taken, or that others could reach while no key guards it."""
    if not is_loopback(host) and all(key.revoked_at for key in await library.keys()):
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


async def serve(library: AsyncLibrary, listener: socket.socket, stop: asyncio.Event) -> None:
    """Returns once `stop` is set. If the stages or the monitor end by an error, so does the server."""
    async with library.serving() as monitor:
        config = uvicorn.Config(
            create_app(library, monitor),
            lifespan="off",
            ws="none",
            http="h11",
            h11_max_incomplete_event_size=HEAD_BYTES,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        server = _Server(config)
        serving, stopping = asyncio.create_task(server.serve([listener])), asyncio.create_task(stop.wait())
        log.info("Pagetrail is at %s", address(listener))
        try:
            await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            server.should_exit = True
            stopping.cancel()
            await serving
