"""A space's segments on disk. They are derived from its points, so any of them may be lost at any time.

A file counts only while the table `segments` names it. So it lapses in the transaction that deletes one of its points,
and one that is left from a crash or from another copy of the database is never read.
"""

import json
import mmap
import os
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np

from streams.stores.sqlite.database import Database
from streams.stores.sqlite.segment import Segment

_ALIGNMENT = 64

Layout = dict[str, tuple[str, tuple[int, ...], int]]
"""Each array's type, shape and offset."""


class SegmentFiles:
    def __init__(self, database: Database, folder: Path, key: str) -> None:
        self._database = database
        self._folder = folder / key
        self._key = key

    def count(self, first: int, last: int) -> int:
        """Of points."""
        sql = "SELECT count(*) FROM points WHERE space = ? AND number BETWEEN ? AND ?"
        return self._database.read(sql, (self._key, first, last))[0][0]

    def saved(self, mapped: Mapping[str | None, Segment]) -> list[Segment]:
        """In order, without those whose file is gone or cut short. Those that are mapped already are kept."""
        segments = []
        sql = "SELECT file, layout FROM segments WHERE space = ? ORDER BY first"
        for file, layout in self._database.read(sql, (self._key,)):
            with suppress(OSError, ValueError, TypeError):
                segments.append(mapped.get(file) or self._map(file, json.loads(layout)))
        return segments

    def _map(self, file: str, layout: Layout) -> Segment:
        with (self._folder / file).open("rb") as opened:
            content = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        return Segment({name: np.ndarray(shape, kind, content, at) for name, (kind, shape, at) in layout.items()}, file)

    def write(self, segment: Segment) -> tuple[str, Layout]:
        """Blocks. The file counts for nothing until it is entered."""
        file, layout = uuid4().hex, {}
        self._folder.mkdir(parents=True, exist_ok=True)
        try:
            with (self._folder / file).open("wb") as opened:
                for name, array in segment.arrays.items():
                    opened.write(bytes(-opened.tell() % _ALIGNMENT))
                    layout[name] = (array.dtype.str, array.shape, opened.tell())
                    opened.write(array.tobytes())
                opened.flush()
                os.fsync(opened.fileno())
        except OSError:
            (self._folder / file).unlink(missing_ok=True)
            raise
        return file, layout

    def enter(self, segment: Segment, file: str, layout: Layout) -> Segment:
        """Puts the file in the place of those that it overlaps, unless a point was purged since it was read."""
        with self._database.transaction() as connection:
            if self.count(segment.first, segment.last) == len(segment) and (self._folder / file).exists():
                overlapping = "DELETE FROM segments WHERE space = ? AND first <= ? AND last >= ?"
                connection.execute(overlapping, (self._key, segment.last, segment.first))
                row = (self._key, segment.first, segment.last, file, json.dumps(layout))
                connection.execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?)", row)
                segment = self._map(file, layout)
            self._remove_strays(connection)
        return segment

    def forget(self, connection: sqlite3.Connection, segments: Iterable[Segment]) -> None:
        connection.executemany("DELETE FROM segments WHERE file = ?", [(each.file,) for each in segments])
        self._remove_strays(connection)

    def forget_run(self, connection: sqlite3.Connection, run_id: str) -> None:
        """Removes the files that hold any of a run's points. Call it in the transaction that goes on to delete them."""
        connection.execute(
            "DELETE FROM segments WHERE space = :space AND EXISTS (SELECT 1 FROM points "
            "WHERE run_id = :run AND space = :space AND +number BETWEEN first AND last)",
            {"space": self._key, "run": run_id},
        )
        self._remove_strays(connection)

    def _remove_strays(self, connection: sqlite3.Connection) -> None:
        """A file that another process is still writing goes too, as it may hold what was just purged."""
        entered = {file for (file,) in connection.execute("SELECT file FROM segments WHERE space = ?", (self._key,))}
        for path in self._folder.glob("*"):
            if path.name not in entered:
                path.unlink(missing_ok=True)
