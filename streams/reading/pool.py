"""Worker processes, limited in time and memory. They also give PyMuPDF, which is not thread-safe, one thread each."""

import asyncio
import logging
import os
import pickle
import signal
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any

from streams.errors import BadInput
from streams.reading import memory
from streams.settings import Limits

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.1
_PIPE_BYTES = 2**19
"""Room for a page's image, so that a worker goes on while this process is busy."""


class ParserDied(BadInput):
    """The parser crashed, or ran out of time or memory."""


class ParserPool:
    """A function is named as "module:name", so that only the workers import the parsers."""

    def __init__(self, size: int, most_bytes: int = Limits().parser_bytes) -> None:
        self._most_bytes = most_bytes
        self._turns = asyncio.Semaphore(size)
        self._idle: list[asyncio.subprocess.Process] = []

    async def call(self, function: str, *arguments: Any, seconds: float) -> Any:
        async with aclosing(self.stream(function, *arguments, seconds=seconds)) as results:
            (result,) = [each async for each in results]
        return result

    async def stream(self, function: str, *arguments: Any, seconds: float) -> AsyncGenerator[Any]:
        """What a generator yields, allowing `seconds` for each item. Raises what it raises, or ParserDied."""
        async with self._turns:
            process = await self._take()
            watch = asyncio.create_task(self._watch(process))
            reusable = False
            try:
                assert process.stdin
                process.stdin.write(pickle.dumps((function, arguments)))
                while (reply := await _receive(process, seconds))[0] == "item":
                    yield reply[1]
                # What one file leaves behind must not count against the next.
                reusable = memory.used_by(process.pid) < self._most_bytes / 2
                if reply[0] == "error":
                    for cause in getattr(reply[1], "__notes__", ()):
                        log.info("%s failed: %s", function, cause)
                    raise reply[1]
            except ParserDied:
                if watch.done():
                    raise ParserDied(f"The parser {memory.over(self._most_bytes)}") from None
                raise
            finally:
                watch.cancel()
                if reusable:
                    self._idle.append(process)
                else:
                    await _end(process)

    async def _watch(self, process: asyncio.subprocess.Process) -> None:
        await asyncio.sleep(_WATCH_SECONDS)
        while memory.used_by(process.pid) <= self._most_bytes:
            await asyncio.sleep(_WATCH_SECONDS)
        _kill(process)

    async def _take(self) -> asyncio.subprocess.Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
        pipe = asyncio.subprocess.PIPE
        # -P: a user's folder may hold modules of any name. A new session: Ctrl-C is the parent's to handle.
        command = (sys.executable, "-P", "-m", "streams.reading.worker")
        return await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, limit=2**20, pipesize=_PIPE_BYTES, start_new_session=True
        )

    async def close(self) -> None:
        while self._idle:
            await _end(self._idle.pop())


async def _receive(process: asyncio.subprocess.Process, seconds: float) -> Any:
    assert process.stdout
    try:
        async with asyncio.timeout(seconds):
            size = int.from_bytes(await process.stdout.readexactly(8))
            return pickle.loads(await process.stdout.readexactly(size))
    except TimeoutError:
        raise ParserDied(f"The parser did not finish within the limit of {seconds:g} seconds.") from None
    except asyncio.IncompleteReadError:
        raise ParserDied(f"The parser crashed (exit status {await process.wait()}).") from None


def _kill(process: asyncio.subprocess.Process) -> None:
    """With any converter that it has started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


async def _end(process: asyncio.subprocess.Process) -> None:
    _kill(process)
    await process.communicate()
