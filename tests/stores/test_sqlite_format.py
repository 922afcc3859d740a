import asyncio
import sqlite3
from contextlib import closing

import pytest

from streams.stores.sqlite.database import Database
from streams.stores.sqlite.schema import MIGRATIONS


@pytest.fixture
def path(tmp_path):
    database = Database(tmp_path / "pagetrail.db")
    with database.transaction() as connection:
        connection.execute("INSERT INTO entries VALUES ('table', 'partition', 'key', 'value')")
    database.close()
    return tmp_path / "pagetrail.db"


def test_an_older_store_is_migrated_once_and_keeps_its_data(path):
    later = [*MIGRATIONS, ["ALTER TABLE entries ADD COLUMN note TEXT DEFAULT 'new'"]]
    for _ in range(2):
        assert Database(path, later).read("SELECT value, note FROM entries") == [("value", "new")]


def test_a_migration_that_fails_changes_nothing(path):
    with pytest.raises(sqlite3.OperationalError):
        Database(path, [*MIGRATIONS, ["DELETE FROM entries", "no statement"]])
    assert Database(path).read("SELECT value FROM entries") == [("value",)]


async def test_other_tasks_go_on_while_a_write_waits_for_a_lock(path):
    database = Database(path)

    async def write():
        async with database.writing() as connection:
            connection.execute("DELETE FROM entries")

    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(write())
        await asyncio.sleep(0.05)
        assert not writing.done()
    await writing
    assert database.read("SELECT value FROM entries") == []
