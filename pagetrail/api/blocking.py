"""The blocking API runs the async one on a loop of its own, so it also works where a loop is running already."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from streams.errors import UsageError

P = ParamSpec("P")
R = TypeVar("R")


class Loop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="pagetrail", daemon=True)
        self._thread.start()

    @property
    def is_closed(self) -> bool:
        return self._loop.is_closed()

    def run(self, work: Coroutine[Any, Any, R]) -> R:
        if self.is_closed or threading.current_thread() is self._thread:
            work.close()
            raise UsageError("The library is closed." if self.is_closed else "A listener cannot call the library.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C.

    async def _end_tasks(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._loop.shutdown_asyncgens()

    def close(self) -> None:
        self.run(self._end_tasks())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class Blocking:
    """The twin of an async object."""

    _async: Any
    _loop: Loop

    def __init__(self, wrapped: object, loop: Loop) -> None:
        self._async = wrapped
        self._loop = loop


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]) -> Callable[Concatenate[Any, P], R]:
    @wraps(method)
    def call(self: Blocking, /, *arguments: P.args, **options: P.kwargs) -> R:
        return self._loop.run(method(self._async, *arguments, **options))

    return call


def iterating(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, AsyncIterator[R]]],
) -> Callable[Concatenate[Any, P], Iterator[R]]:
    """For a method that checks its request and then gives the result in pieces."""

    @wraps(method)
    def call(self: Blocking, /, *arguments: P.args, **options: P.kwargs) -> Iterator[R]:
        pieces = self._loop.run(method(self._async, *arguments, **options))
        return iter(lambda: self._loop.run(_next(pieces)), None)

    return call


async def _next(pieces: AsyncIterator[R]) -> R | None:
    return await anext(pieces, None)
