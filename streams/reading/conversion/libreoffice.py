"""Finds LibreOffice, and has it convert one file: in a folder of its own, confined, and under limits."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from streams.errors import BadInput
from streams.reading import memory
from streams.reading.conversion import confinement
from streams.settings import Conversion, Limits

_IMPORTS = {".doc": "MS Word 97", ".docx": "MS Word 2007 XML", ".odt": "writer8", ".rtf": "Rich Text Format"}
_EXPORTS = {
    "docx": "docx:MS Word 2007 XML",
    "pdf": 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"false"}}',
}
_PROFILE = {
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "MacroSecurityLevel": "3",
        "BlockUntrustedRefererLinks": "true",
        "DisableActiveContent": "true",
    },
    "Common/Misc": {"UseLocking": "false"},
    "Writer/Content/Update": {"Link": "2", "Field": "false", "Chart": "false"},  # 2 is "never".
}


def find(settings: Conversion) -> str | None:
    """The program, unless it is switched off or not installed."""
    return shutil.which(settings.program) if settings.enabled and sys.platform == "linux" else None


@cache
def build_of(program: str) -> str:
    """Changes whenever the pages that it prints may."""
    real = Path(program).resolve()
    stamp = real.with_name("versionrc")
    return hashlib.sha256((stamp if stamp.exists() else real).read_bytes()).hexdigest()[:16]


def needed_for(ending: str) -> BadInput:
    return BadInput(
        f"{ending} files need LibreOffice, on Linux. Install it (on Debian: apt install libreoffice-writer-nogui) "
        "and leave conversion.enabled on, or save the file as .docx."
    )


def convert(program: str, content: bytes, ending: str, to: Literal["docx", "pdf"], limits: Limits) -> bytes:
    """Raises BadInput if the file cannot be converted within the limits."""
    with tempfile.TemporaryDirectory(prefix="pagetrail-") as name:
        folder = Path(name).resolve()
        source = folder / f"document{ending}"
        source.write_bytes(content)
        _write_profile(folder / "profile")
        command = [sys.executable, "-I", "-S", confinement.__file__, str(folder), program]
        command += [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--norestore"]
        command += [f"--infilter={_IMPORTS[ending]}", "--convert-to", _EXPORTS[to], "--outdir", "out", source.name]
        # No key or password in our own environment reaches it.
        environment = {"PATH": os.defpath, "HOME": str(folder), "TMPDIR": str(folder), "LC_ALL": "C.UTF-8"}
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet) as process:
            _wait(process, limits)
        if process.returncode == confinement.UNCONFINED:
            raise BadInput(
                "LibreOffice was not run, because it cannot be cut off from the network. Install libseccomp2."
            )
        if not (result := folder / "out" / f"document.{to}").exists():
            raise BadInput("LibreOffice cannot open the file. It may be damaged, or locked with a password.")
        return result.read_bytes()


def _write_profile(folder: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, values in _PROFILE.items()
        for name, value in values.items()
    )
    (folder / "user").mkdir(parents=True)
    listing = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    (folder / "user" / "registrymodifications.xcu").write_text(listing)


def _wait(process: subprocess.Popen[bytes], limits: Limits) -> None:
    deadline = time.monotonic() + limits.conversion_seconds
    try:
        while time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                process.wait(min(0.5, limits.conversion_seconds))
                return
            if sum(map(memory.used_by, memory.family(process.pid))) > limits.parser_bytes:
                raise BadInput(f"LibreOffice {memory.over(limits.parser_bytes)}")
        raise BadInput(
            f"LibreOffice did not finish within {limits.conversion_seconds:g} seconds (limits.conversion_seconds)."
        )
    finally:
        if process.returncode is None:
            for pid in memory.family(process.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
