"""One user's view of the stores."""

import atexit
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Self

from msgspec import Struct

from pagetrail.api.blocking import Loop, blocking
from pagetrail.api.collection import AsyncCollection, Collection
from pagetrail.api.dead_letters import AsyncDeadLetters, DeadLetters
from pagetrail.api.flows import AsyncFlows, Flows
from pagetrail.api.keys import AsyncKeys, Keys
from pagetrail.api.operating import AsyncOperating, Operating
from pagetrail.api.safekeeping import AsyncSafekeeping, Safekeeping
from streams.documents.collections import models_of
from streams.pipeline import Pipeline
from streams.services import Services
from streams.settings import Settings, settings_at


class CollectionInfo(Struct):
    name: str
    model: str
    pooling: str | None
    query_prefix: str | None
    passage_prefix: str | None
    served: bool
    moving_from: list[str]
    """The models that some of its documents may still have. `upgrade` ends that."""


class AsyncLibrary(
    AsyncFlows,
    AsyncKeys,
    AsyncDeadLetters,
    AsyncOperating,
    AsyncSafekeeping,
):
    """Stores and models are opened on first use. It belongs to the event loop that first uses it."""

    _cleanup: AsyncExitStack | None = None

    @property
    def settings(self) -> Settings:
        return self._services.settings

    def collection(self, name: str = "default") -> AsyncCollection:
        return AsyncCollection(self._pipeline, self.user, name)

    async def collections(self) -> list[CollectionInfo]:
        found = []
        for each in await self._services.catalog.collections.values(self.user):
            own, *former = models_of(self._services, each)
            options = (own.pooling, own.query_prefix, own.passage_prefix, own.served)
            found.append(CollectionInfo(each.name, own.name, *options, [model.name for model in former]))
        return found

    def as_user(self, user: str) -> "AsyncLibrary":
        """Another user's view. It shares this one's connections, and closes with it."""
        return AsyncLibrary(self._pipeline, user)

    async def close(self) -> None:
        if self._cleanup:
            await self._pipeline.close()
            await self._cleanup.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Library(
    Flows,
    Keys,
    DeadLetters,
    Operating,
    Safekeeping,
):
    """Several threads may use it at once."""

    collections = blocking(AsyncLibrary.collections)

    @property
    def user(self) -> str:
        return self._async.user

    def collection(self, name: str = "default") -> Collection:
        return Collection(self._async.collection(name), self._loop)

    def as_user(self, user: str) -> "Library":
        """Another user's view. It shares this one's connections, and closes with it."""
        return Library(self._async.as_user(user), self._loop)

    def close(self) -> None:
        if self._async._cleanup and not self._loop.is_closed:
            atexit.unregister(self.close)
            try:
                self._loop.run(self._async.close())
            finally:
                self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_async(place: str | Path | None = None, user: str = "default") -> AsyncLibrary:
    """As `open`, for `async with`."""
    cleanup = AsyncExitStack()
    library = AsyncLibrary(Pipeline(Services(settings_at(place), cleanup)), user)
    library._cleanup = cleanup
    return library


def open(place: str | Path | None = None, user: str = "default") -> Library:
    """Opens a data folder, or what a settings file names. With neither, it opens what the command would."""
    library = Library(open_async(place, user), Loop())
    atexit.register(library.close)
    return library
