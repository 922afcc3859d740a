"""Crashes, full disks, limits and neighbours, through the real command."""

import resource
import signal
import sqlite3
import time
from contextlib import closing

import pymupdf
import pytest

from tests.support.commands import Command
from tests.support.documents import pdf

PAGES = 48


@pytest.fixture(scope="module")
def law(tmp_path_factory):
    path = tmp_path_factory.mktemp("in") / "law.pdf"
    words = ["ledger", "scroll", "tablet", "folio", "chart", "deed", "map"]
    pages = (f"Article {n}\nThe keeper shall store a {words[n % 7]} for {n} years." for n in range(1, PAGES + 1))
    path.write_bytes(pdf(*pages))
    return path


def outcome(pagetrail):
    """All that readers see, apart from run ids."""
    (status,) = pagetrail.json("status")
    hits = pagetrail.json("search", "keeper", "-k", 1000)
    facts = [(fact["object"], [e["start_pos"] for e in fact["evidence"]]) for fact in pagetrail.json("facts")]
    counts = [status[name] for name in ("state", "pages", "chunks", "facts")]
    return counts, sorted((hit["chunk_id"], hit["content"], hit["page_image_md5s"]) for hit in hits), facts


@pytest.fixture(scope="module")
def clean(law, tmp_path_factory):
    pagetrail = Command(tmp_path_factory.mktemp("clean"))
    pagetrail("ingest", law)
    result = outcome(pagetrail)
    assert result[0][:3] == ["done", PAGES, PAGES]
    return result


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("stop", "once_stored", "finish"),
    [
        (signal.SIGKILL, "page_3.png", "ingest"),
        pytest.param(signal.SIGKILL, "text.txt", "retry", marks=pytest.mark.chaos),
        (signal.SIGINT, "page_3.png", "retry"),
    ],
)
def test_a_job_that_was_cut_short_is_finished(tmp_path, law, clean, stop, once_stored, finish):
    pagetrail = Command(tmp_path)
    with pagetrail.start("ingest", law, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_for(lambda: any(tmp_path.glob(f"objects/runs/**/{once_stored}")), process)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert pagetrail.json("status")[0]["state"] in ("queued", "processing")
    pagetrail(*(["ingest", law] if finish == "ingest" else ["retry"]))
    assert outcome(pagetrail) == clean


def test_a_full_disk_is_named_and_the_same_command_finishes_the_job(tmp_path, law, clean):
    """A cap on the size of files fails writes as a full disk does, and needs no right to mount one."""
    pagetrail = Command(tmp_path)
    errors = pagetrail(
        "ingest", law, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000,) * 2)
    )[1]
    assert "is full" in errors
    pagetrail("ingest", law)
    assert outcome(pagetrail) == clean


def test_queued_documents_are_finished_by_a_worker(tmp_path, law, clean):
    pagetrail = Command(tmp_path)
    assert pagetrail.json("ingest", law, "--no-wait")[0]["state"] == "queued"
    with pagetrail.start("worker") as worker:
        try:
            wait_for(lambda: pagetrail.json("status")[0]["state"] == "done", worker)
        finally:
            worker.terminate()
        assert worker.wait() == 0
    assert outcome(pagetrail) == clean


def test_two_ingests_and_a_search_share_one_store(tmp_path, law, clean):
    pagetrail = Command(tmp_path)
    with pagetrail.start("ingest", law) as first, pagetrail.start("ingest", law) as second:
        while first.poll() is None or second.poll() is None:
            hits = pagetrail.json("search", "keeper", "-k", 1000)
            assert len(hits) in (0, PAGES)
            time.sleep(1)
        assert (first.returncode, second.returncode) == (0, 0), first.stderr.read() + second.stderr.read()
    assert outcome(pagetrail) == clean


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, law):
    (folder := tmp_path / "in").mkdir()
    with (folder / "huge.pdf").open("wb") as file:
        file.truncate(5 * 1024**3)
    (folder / "long.pdf").write_bytes(law.read_bytes())
    poster = pymupdf.open()
    poster.new_page(width=14_000, height=14_000).insert_text((1000, 3000), "Keep the records", fontsize=600)
    poster.save(folder / "poster.pdf")

    pagetrail = Command(tmp_path / "home", limits__pages=PAGES - 1)
    capped = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (1536 * 1024**2,) * 2)}
    results = {status["doc_name"]: status for status in pagetrail.json("ingest", folder, status=1, **capped)}
    assert "limits.file_bytes" in results["huge.pdf"]["error"]
    assert "limits.pages" in results["long.pdf"]["error"]
    assert results["poster.pdf"]["state"] == "done"
    (page,) = pagetrail.json("pages", results["poster.pdf"]["doc_id"])
    image = pymupdf.Pixmap(pagetrail("get", page["image_path"])[0])
    assert page["text"] == "Keep the records" and 30e6 < image.width * image.height < 40.1e6


def test_a_store_from_a_newer_release_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "pagetrail.db")) as database:
        database.execute("PRAGMA user_version = 999")
    assert "format version 999" in Command(tmp_path)("status", status=2)[1]
