"""Vectors and keywords in SQLite, searched through an index of mapped files.

A write is one row a point. Every point that a filter allows is scored, so no filter costs recall. FTS5 would take
seconds over the common characters of a Chinese question, and a graph index would have to be rebuilt to forget a point.
"""

import asyncio
import json
import math
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from streams.errors import Fatal, UsageError
from streams.names import digest
from streams.settings import CORES
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.index import LEAST_SAVED, Index
from streams.stores.sqlite.postings import Scored, count_terms
from streams.stores.sqlite.segment import Segment, in_bytes
from streams.stores.sqlite.segment_files import SegmentFiles
from streams.stores.vectors import Match, Point, Space, Where

_SPACES_IN_MEMORY = 64
_SPARE = 32
"""How many more are found in 8 bits than are asked for. Their exact vectors then decide."""

_OTHER_SIZE = "The collection's vectors have {} dimensions, but its model now gives {}. Use another collection."

_Scoring = Callable[[Segment, np.ndarray, float], Scored]
"""Given a segment, which of its rows the filter allows, and the score to beat."""


@lru_cache(_SPACES_IN_MEMORY)
def _key(space: Space) -> str:
    return digest(space.scope.user, space.scope.collection, space.kind, space.model)


def _top(numbers: np.ndarray, scores: np.ndarray, limit: int) -> Scored:
    """Best first, and the earlier of two equals."""
    if len(scores) > limit:
        high = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
        numbers, scores = numbers[high], scores[high]
    order = np.argsort(-scores, kind="stable")[:limit]
    return numbers[order], scores[order]


async def _best(segments: list[Segment], where: Where, limit: int, score: _Scoring, threads: int) -> dict[int, float]:
    """Scores by number, best first."""

    def best_of(some: list[Segment]) -> Scored:
        numbers, scores = np.zeros(0, np.int64), np.zeros(0, np.float32)
        for segment in some:
            if (allowed := segment.allowed(where)).any():
                rows, own = score(segment, allowed, float(scores[-1]) if len(scores) == limit else -math.inf)
                numbers, scores = _top(np.append(numbers, segment.numbers[rows]), np.append(scores, own), limit)
        return numbers, scores

    size = -(-len(segments) // threads)
    shares = [segments[at : at + size] for at in range(0, len(segments), size)]
    parts = await asyncio.gather(*[asyncio.to_thread(best_of, each) for each in shares])
    numbers, scores = (np.concatenate(each) for each in zip(*parts, strict=True))
    return dict(zip(*(each.tolist() for each in _top(numbers, scores, limit)), strict=True))


class SqliteVectors:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder
        self._indexes: dict[str, Index] = {}
        self._changed: set[str] = set()

    async def upsert(self, space: Space, points: Sequence[Point]) -> None:
        key = _key(space)
        async with self._database.writing() as connection:
            found = connection.execute("SELECT length(vector) / 4 FROM points WHERE space = ? LIMIT 1", (key,))
            (size,) = found.fetchone() or (None,)
            for point in points:
                if len(point.vector) != (size := size or len(point.vector)):
                    raise Fatal(_OTHER_SIZE.format(size, len(point.vector)))
                vector, terms = struct.pack(f"<{size}f", *point.vector), count_terms(point.terms).tobytes()
                connection.execute(
                    "INSERT OR IGNORE INTO points VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (key, point.run_id, point.id, point.doc_id, point.tag, vector, terms, point.payload),
                )
        self._changed.add(key)

    async def nearest(self, space: Space, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        if not (segments := await self._index(_key(space)).current()):
            return []
        if (size := segments[0].dimensions) != len(vector):
            raise UsageError(_OTHER_SIZE.format(size, len(vector)))
        exact = np.asarray(vector, np.float32)
        rounded, _ = in_bytes(exact[None])

        def score(segment: Segment, allowed: np.ndarray, least: float) -> Scored:
            return segment.closeness(rounded, allowed, least)

        found = self._matches(await _best(segments, where, limit + _SPARE, score, CORES))
        rescored = [match._replace(score=float(np.vecdot(np.asarray(match.vector), exact))) for match in found]
        return sorted(rescored, key=lambda match: -match.score)[:limit]

    async def matching(self, space: Space, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        """The statistics are those of the whole space, whatever the filter."""
        segments = await self._index(_key(space)).current() if terms else []
        points, length = sum(map(len, segments)), sum(segment.postings.total_length for segment in segments)
        if not length:
            return []
        counted = count_terms(terms)
        places = {segment: segment.postings.find(counted["hash"]) for segment in segments}
        having = np.sum([each.having for each in places.values()], axis=0)
        weights = counted["count"] * np.log1p((points - having + 0.5) / (having + 0.5))

        def score(segment: Segment, allowed: np.ndarray, least: float) -> Scored:
            return segment.postings.bm25(places[segment], weights, length / points, allowed, max(least, 0))

        # Its steps are so short that more threads would mostly wait for the interpreter.
        return self._matches(await _best(segments, where, limit, score, threads=1))

    async def holds(self, space: Space, run_id: str, count: int) -> bool:
        key = _key(space)
        ((held,),) = self._database.read("SELECT count(*) FROM points WHERE run_id = ? AND space = ?", (run_id, key))
        if held < count:
            await self._index(key).drop_lost()
        return held >= count

    async def of_run(self, space: Space, run_id: str) -> list[Match]:
        sql = "SELECT number FROM points WHERE run_id = ? AND space = ? ORDER BY number"
        return self._matches({number: 0.0 for (number,) in self._database.read(sql, (run_id, _key(space)))})

    async def is_left_empty(self, space: Space) -> bool:
        return False

    async def drop(self, space: Space) -> None:
        """A purge leaves nothing to drop."""

    async def purge(self, space: Space, run_id: str) -> None:
        key = _key(space)
        async with self._database.writing() as connection:
            SegmentFiles(self._database, self._folder, key).forget_run(connection, run_id)
            if connection.execute("DELETE FROM points WHERE run_id = ? AND space = ?", (run_id, key)).rowcount:
                sql = "INSERT INTO spaces VALUES (?, 1) ON CONFLICT (space) DO UPDATE SET purges = purges + 1"
                connection.execute(sql, (key,))
                self._changed.add(key)
                self._indexes.pop(key, None)  # A removed file stays on the disk for as long as it is mapped.

    async def save_indexes(self) -> None:
        """Of the spaces that this process changed, so that the next search need not build them."""
        while self._changed:
            key = self._changed.pop()
            if self._database.read("SELECT 1 FROM points WHERE space = ? LIMIT 1 OFFSET ?", (key, LEAST_SAVED - 1)):
                await self._index(key).current()

    def _index(self, key: str) -> Index:
        known = self._indexes.pop(key, None)
        index = self._indexes[key] = known or Index(self._database, self._folder, key)
        if len(self._indexes) > _SPACES_IN_MEMORY:
            del self._indexes[next(iter(self._indexes))]  # The one that was searched longest ago.
        return index

    def _matches(self, scores: dict[int, float]) -> list[Match]:
        """Leaves out a point that was purged since it was scored."""
        rows = self._database.read(
            "SELECT number, id, run_id, doc_id, payload, vector FROM points "
            "WHERE number IN (SELECT value FROM json_each(?))",
            (json.dumps([*scores]),),
        )
        found = {
            number: Match(point_id, run_id, doc_id, scores[number], payload, array("f", vector))
            for number, point_id, run_id, doc_id, payload, vector in rows
        }
        return [found[number] for number in scores if number in found]
