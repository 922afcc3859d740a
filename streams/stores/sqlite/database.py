"""The embedded database: its connection, transactions and format version."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random

from streams.errors import Damaged, DiskFull, PagetrailError, Unavailable, UsageError
from streams.stores.sqlite.schema import MIGRATIONS

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "wal_autocheckpoint = 4000",
    "secure_delete = ON",
    "cache_size = -32000",  # In KiB. Run ids are random, so a batch touches the indexes all over.
)

_BLOCKING_SECONDS = 2
"""The longest that a call holds up the event loop. With a write-ahead log, a read meets a lock only for a moment."""
LOCK_SECONDS = 60
"""How long a write waits for another process's, before that counts as an outage."""


class Locked(Unavailable):
    """Unlike a full disk or a damaged file, it passes by itself."""


class Database:
    """Calls block, briefly: no transaction outlives a call, so several processes can share the file."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise UsageError(f"Cannot use {path.parent} as the data folder (PAGETRAIL_HOME): {error}") from error
        self._open(migrations)

    # Switching to WAL ignores the busy timeout, and two first commands may start together.
    @retry(
        retry=retry_if_exception_type(Locked),
        wait=wait_random(0, 0.1),
        stop=stop_after_delay(LOCK_SECONDS),
        reraise=True,
    )
    def _open(self, migrations: Sequence[Sequence[str]]) -> None:
        for pragma in _PRAGMAS:
            self.read(f"PRAGMA {pragma}")
        if self._version() != len(migrations):
            self._migrate(migrations)

    def _version(self) -> int:
        return self.read("PRAGMA user_version")[0][0]

    def _migrate(self, migrations: Sequence[Sequence[str]]) -> None:
        with self.transaction() as connection:
            version = self._version()
            if version > len(migrations):
                raise UsageError(
                    f"{self._path} has format version {version}, and this release reads up to {len(migrations)}. "
                    "Upgrade Pagetrail."
                )
            for statements in migrations[version:]:
                for statement in statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            code = error.sqlite_errorcode
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):
                raise DiskFull(self._path) from error
            if code & 0xFF == sqlite3.SQLITE_BUSY:
                raise Locked("SQLite", f"another process has locked {self._path}.") from error
            raise
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise Damaged(
                    f"{self._path} is damaged or cut short. Restore a backup into a new data folder."
                ) from error
            raise

    def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with suppress(Locked), self._errors():
            return self._connection.execute(sql, parameters).fetchall()
        self._connection.execute(f"PRAGMA busy_timeout = {1000 * _BLOCKING_SECONDS}")
        try:
            with self._errors():
                return self._connection.execute(sql, parameters).fetchall()
        finally:
            self._connection.execute("PRAGMA busy_timeout = 0")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Never await inside: every task of the process shares the connection."""
        self.read("BEGIN IMMEDIATE")
        with self._errors(), self._connection:
            yield self._connection

    async def write(self, sql: str, parameters: Sequence[Any] = ()) -> int:
        """One statement, which gives the number of rows changed. Other tasks go on while it waits for the lock."""
        began = time.monotonic()
        while True:
            try:
                with self._errors():
                    return self._connection.execute(sql, parameters).rowcount
            except Locked:
                if (waited := time.monotonic() - began) > LOCK_SECONDS:
                    raise
                await asyncio.sleep(min(0.05, 0.001 + waited / 10))

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[sqlite3.Connection]:
        """As `transaction`, but it waits as `write` does."""
        await self.write("BEGIN IMMEDIATE")
        with self._errors(), self._connection:
            yield self._connection

    def close(self) -> None:
        if self._connection.total_changes:
            with suppress(PagetrailError):  # All is in the log, which the next process reads.
                self.read("PRAGMA wal_checkpoint(PASSIVE)")  # Syncs the log, even while another process has it open.
        self._connection.close()
