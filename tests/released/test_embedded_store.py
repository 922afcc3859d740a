"""Today's code opens the data folder that format 1's release wrote."""

import hashlib
import json
import signal
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

import pagetrail
from streams.stores.sqlite.schema import MIGRATIONS
from tests.released.comparing import assert_whole
from tests.released.releases import fixtures
from tests.support.commands import Command

MADE = json.loads((fixtures(1) / "store.json").read_text())

KILLED_AT_STATEMENT = """
import os, pathlib, signal, sys
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.schema import MIGRATIONS

def until_killed(statements):
    yield from statements[: int(sys.argv[2])]
    os.kill(os.getpid(), signal.SIGKILL)

Database(pathlib.Path(sys.argv[1]), [*MIGRATIONS[:1], until_killed(MIGRATIONS[1])])
"""


@pytest.fixture
def home(tmp_path):
    with tarfile.open(fixtures(1) / "store.tar.xz") as archive:
        archive.extractall(tmp_path / "home", filter="tar")
    return tmp_path / "home"


def contents(database):
    with closing(sqlite3.connect(database)) as connection:
        return [*connection.execute("PRAGMA user_version"), *connection.iterdump()]


def test_it_opens_whole_after_a_kill_at_each_step_of_its_migration(home):
    (database,) = home.glob("*.db")
    before = contents(database)
    for done in range(len(MIGRATIONS[1]) + 1):
        killed = subprocess.run([sys.executable, "-c", KILLED_AT_STATEMENT, database, str(done)], check=False)
        assert killed.returncode == -signal.SIGKILL
        assert contents(database) == before

    command = Command(home)
    del command.environment["PAGETRAIL_EMBEDDINGS__MODEL"]  # The default is no longer the one that wrote it.
    assert_whole(command, MADE["seen"], MADE["answer_id"])


def test_its_key_opens_the_library_and_its_open_run_finishes(home):
    with pagetrail.open(home) as library:
        assert library.check_key(MADE["key"]).label == "first"
        (document,) = library.collection("later").retry()

        assert (document.doc_id, document.state, document.flow) == ("open", "done", "small-pages")
        assert library.collection("later").search("how soon must a leak be reported", k=1)[0].clause_id == "Article 7"
        assert library.verify() == []


def test_an_upgrade_keeps_its_answers_and_images(home):
    command = Command(home, upkeep__grace_seconds=0)
    assert all(command.json("status", doc_id)[0]["behind"] for doc_id in ("en", "zh"))

    for doc_id in ("en", "zh"):
        command("upgrade", doc_id)
    command("sweep")

    with pagetrail.open(home) as library:
        documents = library.collection()
        assert [(documents.document(each).state, documents.document(each).behind) for each in ("en", "zh")] == [
            ("done", [])
        ] * 2
        assert library.verify() == []
    assert command("get", MADE["answer_id"])[0].decode() == MADE["seen"]["answer"]
    for path, md5 in MADE["seen"]["images"].items():
        assert hashlib.md5(command("get", path)[0]).hexdigest() == md5
