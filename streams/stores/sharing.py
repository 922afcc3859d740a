"""Lets callers that want the same thing done share one doing of it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from streams.names import SECOND, now

T = TypeVar("T")


class _Calls(Generic[T]):
    result: T

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.begun = 0
        self.succeeded = 0
        """The number of the call that gave `result`."""


class Shared(Generic[T]):
    def __init__(self) -> None:
        self._calls: WeakValueDictionary[Hashable, _Calls[T]] = WeakValueDictionary()

    async def call(self, key: Hashable, action: Callable[[], Awaitable[T]], linger: float = 0) -> T:
        """The result of a call for this key that began after now. A failure is only its own caller's.

        A call waits `linger` seconds for others to join it.
        """
        calls = self._calls.setdefault(key, _Calls())
        earlier = calls.begun
        async with calls.turn:
            if calls.succeeded <= earlier:
                await asyncio.sleep(linger)  # Even with none, the other messages of a burst are ready to run.
                calls.begun += 1
                calls.result = await action()
                calls.succeeded = calls.begun
            return calls.result


class Recent(Generic[T]):
    """Shared reads, whose results are known for some seconds from when they began."""

    def __init__(self, seconds: float) -> None:
        self._age = seconds * SECOND
        self._reads = Shared[T]()
        self._results = LRUCache[Hashable, tuple[int, T]](1024)

    async def read(self, key: Hashable, action: Callable[[], Awaitable[T]]) -> T:
        async def noted() -> T:
            began, result = now(), await action()
            self._results[key] = began, result
            return result

        return await self._reads.call(key, noted)

    def known(self, key: Hashable) -> T | None:
        began, result = self._results.get(key, (0, None))
        return result if 0 <= now() - began < self._age else None
