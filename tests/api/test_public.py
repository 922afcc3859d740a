"""The package as a script or a notebook uses it."""

import asyncio
import inspect
import subprocess
import sys

import pytest

import pagetrail
from tests.support.serving import SAMPLES

SCRIPT = """
import sys
import pagetrail

library = pagetrail.open(sys.argv[1])
laws = library.collection("laws")
document = laws.add(sys.argv[2], attributes={"region": "CN"})
hits = laws.search("保存期限", k=5, where={"region": "CN"}, as_of="2024-01-01")
assert document.text()[hits[0].start_pos : hits[0].end_pos] == hits[0].content
print(document.state, "保存期限" in hits[0].content, hits[0].collection, len(b"".join(laws.export())) > 0)
"""


def test_the_public_names_are_these():
    assert pagetrail.__all__ == [
        *("AsyncCollection", "AsyncDocument", "AsyncLibrary", "Collection", "Document", "Library", "Listener"),
        *("NotFound", "PagetrailError", "Unavailable", "UsageError", "open", "open_async"),
    ]
    assert all(getattr(pagetrail, name) for name in pagetrail.__all__)


@pytest.mark.parametrize("name", ["Library", "Collection", "Document"])
def test_every_async_method_has_a_blocking_twin(name):
    twin, methods = getattr(pagetrail, name), inspect.getmembers(getattr(pagetrail, f"Async{name}"))
    names = [each for each, method in methods if inspect.iscoroutinefunction(method) and each[0] != "_"]
    names = [each for each in names if each != "stored"]  # It is for async servers; `stream` is its twin.
    assert names and [each for each in names if not hasattr(twin, each)] == []


def test_a_script_needs_no_main_guard_and_no_closing(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py", tmp_path / "data", SAMPLES / "community_records_zh.pdf"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "done True laws True\n"
    assert ["cannot read Chinese" in line for line in done.stderr.splitlines()] == [True]  # The tests' small model.


async def test_the_blocking_api_works_under_a_running_loop_and_from_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGETRAIL_HOME", str(tmp_path / "elsewhere"))
    with pagetrail.open(tmp_path / "data", user="ann") as library:
        notes = library.collection("notes")
        queued = notes.add(b"Ferries carry cars.", name="a.txt", id="a", flow="search-only", wait=False)
        assert (queued.state, queued.wait().state) == ("queued", "done")
        adding = [asyncio.to_thread(notes.add, f"Note {n}".encode(), name="n.txt", flow="search-only") for n in "xyz"]
        assert [each.state for each in await asyncio.gather(*adding)] == ["done"] * 3
        assert [type(each) for each in notes.documents(words="a.txt")] == [pagetrail.Document]
        assert notes.add(b"", name="empty.txt").state == "failed"
        assert library.as_user("bo").collections() == []
    assert not (tmp_path / "elsewhere").exists()
    with pytest.raises(pagetrail.UsageError, match="closed"):
        notes.search("cars")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda laws: laws.add(b"Words"), "need a name"),
        (lambda laws: laws.add(SAMPLES), "add_all"),
        (lambda laws: laws.add("absent.pdf"), "no file"),
        (lambda laws: laws.add(b"Words", name="a.txt", atributes={}), "no 'atributes'"),
        (lambda laws: laws.search("a", wehre={}), "no argument 'wehre'"),
        (lambda laws: laws.search("a", as_of="1 May"), "YYYY-MM-DD"),
    ],
)
async def test_a_mistake_is_named(library, call, complaint):
    with pytest.raises(pagetrail.UsageError, match=complaint):
        await call(library.collection())
