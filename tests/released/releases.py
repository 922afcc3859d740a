"""Runs a released commit, to learn what it stores and what it offers.

python -m tests.released.releases 1    # writes the fixtures of format 1
"""

import compileall
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from scripts.servers import CHECKOUT
from tests.support.commands import Command
from tests.support.model_server import ModelServer, every_mode

COMMITS = {1: "b013eff"}
"""By the format version that each one writes."""

OWN_FLOW = "name: small-pages\nprocessors:\n  decoder: {dpi: 50}\n  definitions:\n  relationships:\n"
QUERIES = ("保存期限", "how soon must a leak be reported")


def fixtures(version):
    return Path(__file__).with_name(f"format_{version}")


def check_out(version, folder):
    """The release's source, from this repository's history."""
    archive = subprocess.run(["git", "archive", COMMITS[version]], cwd=CHECKOUT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="tar")
    compileall.compile_dir(folder / "streams", quiet=1)  # It is started many times.
    return folder


class Released(Command):
    program = ("-P", "-m", "streams")

    def __init__(self, source, home, **settings):
        super().__init__(home, **settings)
        self.environment["PYTHONPATH"] = str(source)
        self.environment.pop("PAGETRAIL_CONVERSION__ENABLED", None)  # It has no such setting.


def fill(pagetrail, inputs):
    """Stores one of everything that is finished. On a cluster, a worker must be running with the same model server."""
    shutil.copytree(CHECKOUT / "samples", inputs)
    (inputs / "flow.yaml").write_text(OWN_FLOW)
    (inputs / "duties.txt").write_text("Keepers return borrowed records\n")
    (inputs / "damaged.docx").write_bytes(b"PK\x03\x04 and no more")
    key = pagetrail("keys", "add", "default", "--label", "first")[0].decode().strip()
    pagetrail("flows", "add", inputs / "flow.yaml")
    for language in ("en", "zh"):
        pagetrail("ingest", inputs / f"community_records_{language}.pdf", "--id", language, "--flow", "small-pages")
    pagetrail("ingest", inputs / "damaged.docx", "--id", "damaged", status=1)
    (answer,) = pagetrail.json("ask", "How soon must a leak be reported?")
    return {"key": key, "answer_id": answer["answer_id"]}


def add_rows(pagetrail, inputs):
    pagetrail("ingest", inputs / "duties.txt", "--id", "duties", "--flow", "text-rows")


def leave_open(pagetrail, inputs, doc_id):
    arguments = ("--id", doc_id, "--flow", "small-pages", "--collection", "later", "--no-wait")
    pagetrail("ingest", inputs / "community_records_en.pdf", *arguments)


def seen(pagetrail, answer_id):
    """All that a reader gets of the finished documents."""
    pages = {doc_id: pagetrail.json("pages", doc_id) for doc_id in ("en", "zh")}
    images = [page["image_path"] for each in pages.values() for page in each]
    return {
        "status": pagetrail.json("status", status=1),
        "pages": pages,
        "images": {path: hashlib.md5(pagetrail("get", path)[0]).hexdigest() for path in images},
        "chunks": {doc_id: pagetrail.json("chunks", doc_id) for doc_id in ("en", "zh", "duties")},
        "facts": pagetrail.json("facts"),
        "rows": pagetrail.json("rows", "obligations"),
        "hits": {query: pagetrail.json("search", query, "-k", 1) for query in QUERIES},
        "answer": pagetrail("get", answer_id)[0].decode(),
        "keys": pagetrail.json("keys", "list"),
        "flows": [flow["name"] for flow in pagetrail.json("flows", "list")],
        "dead_letters": pagetrail.json("dead-letters"),
    }


def write_fixtures(version, scratch):
    source, home, inputs = check_out(version, scratch / "source"), scratch / "home", scratch / "inputs"
    pagetrail = Released(source, home)
    made = fill(pagetrail, inputs)
    with ModelServer(every_mode) as server:
        add_rows(Released(source, home, llm__base_url=server.url, llm__model="scripted"), inputs)
    leave_open(pagetrail, inputs, "open")
    made["seen"] = seen(pagetrail, made["answer_id"])
    (fixtures(version) / "store.json").write_text(json.dumps(made, ensure_ascii=False) + "\n")
    with tarfile.open(fixtures(version) / "store.tar.xz", "w:xz") as archive:
        archive.add(home, ".")
    command = [sys.executable, "-P", Path(__file__).with_name("surface.py"), "streams"]
    surface = subprocess.run(command, env=pagetrail.environment, capture_output=True, check=True)
    (fixtures(version) / "surface.txt").write_bytes(surface.stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_fixtures(int(sys.argv[1]), Path(folder))
