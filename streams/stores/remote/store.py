"""A vector store on any database of named collections."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Protocol, TypeVar, runtime_checkable

from streams.errors import Unavailable
from streams.names import digest
from streams.stores.batching import Batcher, in_batches
from streams.stores.faults import check_version
from streams.stores.vectors import Match, Point, Space, Where

T = TypeVar("T")

Migration = Callable[[str], Awaitable[None]]

BATCH_POINTS = 256
BATCH_BYTES = 8 * 2**20


class NoCollection(Unavailable):
    """Someone removed the collection after this process had seen it."""


class Collections(Protocol):
    """What differs between the databases. A method that takes a name may raise NoCollection."""

    title: str
    migrations: Sequence[Migration]
    """Entry N leads a collection from format version N to N + 1, and is safe to repeat. A new one has version 0."""

    def name(self, space: Space) -> str: ...

    async def version(self, name: str) -> int | None:
        """None if there is no such collection."""

    async def create(self, name: str, size: int) -> None:
        """Succeeds also if another process has just created it."""

    async def stamp(self, name: str, version: int) -> None: ...

    async def upsert(self, name: str, points: Sequence[Point]) -> None: ...

    async def nearest(self, name: str, vector: Sequence[float], limit: int, where: Where) -> list[Match]: ...

    async def matching(self, name: str, terms: Sequence[str], limit: int, where: Where) -> list[Match]: ...

    async def holds(self, name: str, run_id: str, count: int) -> bool: ...

    async def of_run(self, name: str, run_id: str) -> list[Match]: ...

    async def purge(self, name: str, run_id: str) -> None: ...

    async def close(self) -> None: ...


@runtime_checkable
class Droppable(Protocol):
    """Collections that are worth dropping when they are empty."""

    async def is_empty(self, name: str) -> bool: ...

    async def drop(self, name: str) -> None: ...


def space_name(prefix: str, space: Space) -> str:
    return f"{prefix}_{space.kind}_{digest(space.scope.user, space.scope.collection, space.kind, space.model)}"


def point_digest(point: Point) -> str:
    return digest(point.run_id, point.id)


def _bytes_as_json(point: Point) -> int:
    return 2 * len(point.payload.encode()) + 24 * len(point.vector) + 32 * len(point.terms)


class RemoteVectors:
    """Each space has a collection of its own, so no filter stands between tenants, and their words weigh apart."""

    def __init__(self, collections: Collections) -> None:
        self._collections = collections
        self._ready: set[str] = set()
        self._opening: dict[str, asyncio.Lock] = {}
        self._batchers: dict[str, Batcher[Point]] = {}

    async def _open(self, name: str, size: int | None = None) -> bool:
        """Whether the collection exists. Creates it if given the vectors' size, and brings its format up to date."""
        collections = self._collections
        async with self._opening.setdefault(name, asyncio.Lock()):
            if name in self._ready:
                return True
            found = await collections.version(name)
            if found is None:
                if size is None:
                    return False
                await collections.create(name, size)
                found = await collections.version(name) or 0
            check_version(collections.title, name, found, len(collections.migrations))
            for version, migrate in enumerate(collections.migrations[found:], found + 1):
                await migrate(name)
                await collections.stamp(name, version)
            self._ready.add(name)
            return True

    async def _if_present(self, space: Space, action: Callable[[str], Awaitable[T]]) -> T | None:
        name = self._collections.name(space)
        try:
            return await action(name) if await self._open(name) else None
        except NoCollection:
            self._ready.discard(name)
            return None

    async def _write(self, name: str, points: list[Point]) -> None:
        try:
            await self._write_once(name, points)
        except NoCollection:  # Another process dropped it while it was empty.
            await self._write_once(name, points)

    async def _write_once(self, name: str, points: list[Point]) -> None:
        distinct = [*{(point.run_id, point.id): point for point in points}.values()]
        await self._open(name, len(points[0].vector))
        try:
            for batch in in_batches(distinct, _bytes_as_json, BATCH_POINTS, BATCH_BYTES):
                await self._collections.upsert(name, batch)
        except NoCollection:
            self._ready.discard(name)
            raise

    async def upsert(self, space: Space, points: Sequence[Point]) -> None:
        name = self._collections.name(space)
        if name not in self._batchers:
            self._batchers[name] = Batcher(partial(self._write, name), BATCH_POINTS)
        if points:
            await self._batchers[name].add(points)

    async def nearest(self, space: Space, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        return await self._if_present(space, lambda name: self._collections.nearest(name, vector, limit, where)) or []

    async def matching(self, space: Space, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        if not terms:
            return []
        found = await self._if_present(space, lambda name: self._collections.matching(name, terms, limit, where))
        return [match for match in found or [] if match.score > 0]

    async def holds(self, space: Space, run_id: str, count: int) -> bool:
        return bool(await self._if_present(space, lambda name: self._collections.holds(name, run_id, count)))

    async def of_run(self, space: Space, run_id: str) -> list[Match]:
        return await self._if_present(space, lambda name: self._collections.of_run(name, run_id)) or []

    async def purge(self, space: Space, run_id: str) -> None:
        await self._if_present(space, lambda name: self._collections.purge(name, run_id))

    async def is_left_empty(self, space: Space) -> bool:
        collections = self._collections
        return isinstance(collections, Droppable) and bool(await self._if_present(space, collections.is_empty))

    async def drop(self, space: Space) -> None:
        if isinstance(self._collections, Droppable):
            await self._if_present(space, self._collections.drop)
            self._ready.discard(self._collections.name(space))

    async def close(self) -> None:
        for batcher in self._batchers.values():
            batcher.close()
        await self._collections.close()
