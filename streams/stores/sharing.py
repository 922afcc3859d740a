"""Lets callers that want the same thing done share one doing of it, without any of them getting an old result."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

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

    async def call(self, key: Hashable, action: Callable[[], Awaitable[T]]) -> T:
        """The result of a call for this key that began after now. A failure is only its own caller's."""
        calls = self._calls.setdefault(key, _Calls())
        earlier = calls.begun
        async with calls.turn:
            if calls.succeeded <= earlier:
                await asyncio.sleep(0)  # Messages come in bursts, and the others of this one are ready to run.
                calls.begun += 1
                calls.result = await action()
                calls.succeeded = calls.begun
            return calls.result
