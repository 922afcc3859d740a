"""Keeps a space's segments in step with its points, whichever process wrote or purged them."""

import asyncio
import logging
import sqlite3
from pathlib import Path

from streams.errors import DiskFull, Unavailable
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.segment import MOST_POINTS, Segment, Stored
from streams.stores.sqlite.segment_files import SegmentFiles

log = logging.getLogger(__name__)

LEAST_SAVED = 512
"""Fewer new points than this are quicker to read anew than to keep a file for."""

_ROWS_A_READ = 512


class Index:
    """Segments are in the order of their points' numbers, and a number is never used again."""

    def __init__(self, database: Database, folder: Path, key: str) -> None:
        self._database = database
        self._key = key
        self._files = SegmentFiles(database, folder, key)
        self._segments: list[Segment] = []
        self._state: tuple[float, int | None] | None = None
        self._reading = asyncio.Lock()

    async def current(self) -> list[Segment]:
        """Maps the segments that are saved, and builds those for the points between and behind them."""
        async with self._reading:
            (state,) = self._database.read(
                "SELECT total(purges), (SELECT max(number) FROM points WHERE space = ?) FROM spaces WHERE space = ?",
                (self._key, self._key),
            )
            if state != self._state:
                segments: list[Segment] = []
                for saved in self._files.saved({segment.file: segment for segment in self._segments}):
                    await self._extend(segments, saved.first - 1, least_saved=1)
                    segments.append(saved)
                await self._extend(segments, state[1] or 0, LEAST_SAVED)
                self._segments, self._state = segments, state
            return self._segments

    async def drop_lost(self) -> None:
        """Drops the segments with points that were lost from the database, so that they are built again without."""
        segments = await self.current()
        if lost := [each for each in segments if self._files.count(each.first, each.last) < len(each)]:
            async with self._reading, self._database.writing() as connection:
                self._files.forget(connection, lost)
                self._state = None

    async def _extend(self, segments: list[Segment], last: int, least_saved: int) -> None:
        first = segments[-1].last + 1 if segments else 0
        if not (size := self._files.count(first, last)):
            return
        save = size >= least_saved
        # New points take in the segments before them that are no larger, so a trickle of writes leaves only a few.
        while save and segments and len(segments[-1]) <= min(size, MOST_POINTS - size):
            size, first = size + len(segments[-1]), segments.pop().first
        while points := await self._read(first, last):
            segment = await asyncio.to_thread(Segment.of, points)
            segments.append(await self._save(segment) if save else segment)
            first = segment.last + 1

    async def _read(self, first: int, last: int) -> list[Stored]:
        """As many as a segment holds."""
        sql = f"SELECT {', '.join(Stored._fields)} FROM points WHERE space = ? AND number BETWEEN ? AND ?"
        points: list[Stored] = []
        while page := self._database.read(
            f"{sql} ORDER BY number LIMIT ?", (self._key, first, last, min(_ROWS_A_READ, MOST_POINTS - len(points)))
        ):
            points += page
            first = page[-1][0] + 1
            await asyncio.sleep(0)  # The connection belongs to the event loop, so other tasks get turns in between.
        return points

    async def _save(self, segment: Segment) -> Segment:
        """A search must work on a disk that is full or cannot be written."""
        try:
            return self._files.enter(segment, *await asyncio.to_thread(self._files.write, segment))
        except (OSError, sqlite3.OperationalError, DiskFull, Unavailable) as error:
            log.warning("The search index could not be saved, so each process builds it anew: %s", error)
            return segment
