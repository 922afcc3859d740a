"""A damaged store, a full disk, a stalled upload and an odd environment, through the real command."""

import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.support.commands import Command
from tests.support.serving import Api, serving

ON_A_FULL_DISK = """
set -e
mount -t tmpfs -o size=48m none "$PAGETRAIL_HOME"
pagetrail() { "$PYTHON" -m pagetrail "$@"; }
pagetrail ingest "$1" --id old
cat /dev/zero > "$PAGETRAIL_HOME/filler" || true
if pagetrail ingest "$1" --id new; then exit 1; fi
pagetrail delete old
"""


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text("第一条 保存期限为十年。", encoding="utf-8")
    return tmp_path / "note.txt"


def test_a_bare_section_an_ascii_locale_and_a_truncated_database(tmp_path, note):
    (tmp_path / "settings.yaml").write_text("llm:\n")
    pagetrail = Command(tmp_path / "home", config=tmp_path / "settings.yaml")
    pagetrail.environment |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    pagetrail("ingest", note)
    assert [hit["content"] for hit in pagetrail.json("search", "保存期限")] == ["第一条 保存期限为十年。"]

    with (tmp_path / "home" / "pagetrail.db").open("r+b") as database:
        database.truncate(5000)
    assert "damaged or cut short" in pagetrail("status", status=1)[1]


def test_a_document_is_deleted_on_a_full_disk(tmp_path, note):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("This system lets no test mount a small disk.")
    (home := tmp_path / "home").mkdir()
    environment = Command(home).environment | {"PYTHON": sys.executable}
    done = subprocess.run(
        [*private, "bash", "-c", ON_A_FULL_DISK, "bash", note], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "is full" in done.stderr and "Traceback" not in done.stderr


def test_an_upload_that_stands_still_is_ended(tmp_path):
    with serving({"PAGETRAIL_HOME": tmp_path, "PAGETRAIL_LIMITS__UPLOAD_IDLE_SECONDS": 0.5}) as server:
        place = urlsplit(server.url)
        with socket.create_connection((place.hostname, place.port), timeout=120) as connection:
            connection.sendall(
                f"POST /api/v1/documents HTTP/1.1\r\nHost: {place.netloc}\r\nContent-Length: 1000\r\n"
                "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n".encode()
            )
            assert connection.recv(100).startswith(b"HTTP/1.1 408")
        with Api(server) as api:
            assert api.read("/documents")["documents"] == []
