"""The commands and fields that scripts rely on."""

import hashlib
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from tests.support.commands import Command
from tests.support.documents import pdf

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    pagetrail = Command(tmp_path_factory.mktemp("home"))
    statuses = sorted(pagetrail.json("ingest", SAMPLES), key=lambda status: status["doc_name"])
    return pagetrail, statuses


def test_a_clause_across_a_page_break_is_one_chunk_on_both_pages(loaded):
    pagetrail, (_, chinese) = loaded
    doc_id = chinese["doc_id"]
    text, pages = pagetrail("text", doc_id)[0].decode(), pagetrail.json("pages", doc_id)
    (chunk,) = [chunk for chunk in pagetrail.json("chunks", doc_id) if chunk["clause_id"] == "第五条"]

    assert chunk["content"] == text[chunk["start_pos"] : chunk["end_pos"]]
    assert "未经批准，任何单位和个人不得销毁" in chunk["content"]
    assert chunk["page_nums"] == [1, 2] == sorted({box["page_num"] for box in chunk["boxes"]})
    assert [page["text"] for page in pages] == [text[page["start_pos"] : page["end_pos"]] for page in pages]
    assert chunk["page_image_paths"][1].endswith(f"{doc_id}/pages/page_2.png")
    assert hashlib.md5(pagetrail("get", chunk["page_image_paths"][1])[0]).hexdigest() == chunk["page_image_md5s"][1]
    assert pagetrail("get", chunk["chunk_id"])[0].decode() == chunk["content"]
    assert pagetrail("get", f"{doc_id}/p2")[0].decode() == pages[1]["text"]
    assert pagetrail("get", doc_id)[0] == (SAMPLES / chinese["doc_name"]).read_bytes()


def test_a_hit_reads_as_a_citation(loaded):
    output = loaded[0]("search", "保存期限届满", "-k", 1)[0].decode()
    assert "社区档案保管条例 · 第五条第一款 · pp. 1–2" in output
    assert Path(next(line for line in output.splitlines() if line.endswith("page_1.png")).strip()).is_file()


def test_queries_come_one_a_line(loaded):
    hits = loaded[0].json("search", "-", "-k", 1, given="试用期\n\nprobation period\n".encode())
    assert [(hit["query"], hit["clause_id"]) for hit in hits] == [
        ("试用期", "第八条"),
        ("probation period", "Article 8"),
    ]


def test_status_counts_the_facts_that_facts_lists(loaded):
    pagetrail, (english, _) = loaded
    assert len(pagetrail.json("facts", "--doc", english["doc_id"])) == english["facts"] > 0


def test_the_same_folder_again_changes_nothing(loaded):
    pagetrail, statuses = loaded

    def objects():
        return {path: path.stat().st_mtime_ns for path in (pagetrail.home / "objects").rglob("*")}

    before = objects()
    summary = pagetrail("ingest", SAMPLES)[1]
    assert "2 unchanged" in summary and "PAGETRAIL_LLM__BASE_URL" in summary
    assert (pagetrail.json("status"), objects()) == (statuses, before)


def test_a_stored_document_can_be_processed_into_another_collection(loaded):
    pagetrail, (english, _) = loaded
    (status,) = pagetrail.json("process", english["doc_id"], "--collection", "other", "--flow", "search-only")
    assert (status["state"], status["chunks"], status["facts"]) == ("done", english["chunks"], 0)
    pagetrail("delete", "--all", "--collection", "other")
    assert pagetrail.json("status", "--collection", "other") == []
    assert pagetrail.json("status", english["doc_id"]) == [english]


@pytest.mark.parametrize("command", ["status", "pages", "chunks", "text", "get", "process", "retry", "delete"])
def test_another_user_finds_nothing(loaded, command):
    pagetrail, (english, _) = loaded
    output, errors = pagetrail(command, english["doc_id"], "--user", "other", status=1)
    assert not output and "There is no" in errors


def test_a_collection_keeps_its_model_and_says_so(loaded):
    errors = Command(loaded[0].home, embeddings__model="other/model")("ingest", SAMPLES)[1]
    assert "all-MiniLM-L6-v2" in errors and "other/model" in errors


def test_each_bad_file_fails_alone_with_its_cause(tmp_path):
    good = pdf("Records are kept for ten years.")
    files = {
        "empty.pdf": (b"", "empty"),
        "cut.pdf": (good[: len(good) // 2], "truncated"),
        "page.pdf": (b"<html>Not found</html>", "not a PDF"),
        "locked.pdf": (pdf("Secret", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame"), "--password"),
        "program.exe": (b"MZ\x90\x00", ".docx"),
        "good.pdf": (good, None),
    }
    (folder := tmp_path / "in").mkdir()
    for name in (*files, ".DS_Store", "~$draft.docx"):
        (folder / name).write_bytes(files.get(name, (b"clutter",))[0])
    pagetrail = Command(tmp_path / "home")

    results = {status["doc_name"]: status for status in pagetrail.json("ingest", folder, status=1)}
    assert results.keys() == files.keys()
    assert results.pop("good.pdf")["state"] == "done"
    for name, status in results.items():
        assert status["state"] == "failed" and files[name][1] in status["error"]

    assert "wrong" in pagetrail.json("ingest", folder / "locked.pdf", "--password", "guess", status=1)[0]["error"]
    output, errors = pagetrail("ingest", folder / "locked.pdf", "--password", "sesame")
    assert pagetrail("text", results["locked.pdf"]["doc_id"])[0] == b"Secret"
    kept = [output, errors.encode(), *[path.read_bytes() for path in pagetrail.home.rglob("*") if path.is_file()]]
    assert not any(b"sesame" in each for each in kept)


def test_two_files_of_one_name_are_two_documents_whatever_the_name(tmp_path):
    name = b"r\xe9sum\xe9 [red] \x1b 100% \xe6\x8a\xa5\xe5\x91\x8a.txt".decode(errors="surrogateescape")
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text("The same words.")
    statuses = Command(tmp_path / "home").json("ingest", tmp_path / "a", tmp_path / "b", "--flow", "search-only")
    assert len({status["doc_id"] for status in statuses if status["state"] == "done"}) == 2


@pytest.mark.parametrize(
    ("settings", "arguments", "named"),
    [
        ({"limits__pagez": 3}, [], "limits.pagez"),
        ({"limits__pages": "many"}, [], "limits.pages"),
        ({"hoem": "x"}, [], "PAGETRAIL_HOEM"),
        ({"config": "missing.yaml"}, [], "missing.yaml"),
        ({}, ["--flow", "graphrga"], "search-only"),
        ({}, ["--flow", "typo.yaml"], "processors.chunker.chunk_sise"),
        ({}, ["--id", "one"], "--id"),
        ({}, ["nowhere"], "nowhere"),
    ],
)
def test_a_mistake_is_named_and_starts_nothing(tmp_path, settings, arguments, named):
    (tmp_path / "typo.yaml").write_text("processors:\n  chunker:\n    chunk_sise: 500\n")
    assert named in Command(tmp_path / "home", **settings)("ingest", SAMPLES, *arguments, status=2, cwd=tmp_path)[1]
    assert not (tmp_path / "home" / "objects").exists()


@pytest.mark.parametrize("arguments", [["--help"], ["status"]])
def test_quick_commands_load_nothing_heavy(loaded, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pagetrail", *arguments]
    log = subprocess.run(command, env=loaded[0].environment, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "onnxruntime", "pymupdf", "openai", "faust", "fastapi", "cassandra", "boto3"}
