import os
import socket
import subprocess
import sys

import pytest

from streams.errors import BadInput
from streams.reading import attachments
from streams.reading.conversion import confinement, libreoffice
from streams.reading.conversion.freezing import frozen
from streams.reading.notices import STRUCK
from streams.reading.options import Options
from streams.settings import Limits
from tests.support.office import odt_file

RTF = (
    rb"{\rtf1\ansi{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}}\f0 Pay {\strike 250}900 for 10{\super 3} {\f1 m}g "
    rb"by {\mmath{\*\moMath{\mf{\mnum{\mr 2}}{\mden{\mr 3}}}}} on {\field{\*\fldinst DATE}{\fldrslt 1/2/2001}}.\par}"
)


def test_an_rtf_file_reads_as_it_was_saved(converter):
    body = attachments.read("a.rtf", RTF, Limits(), Options(converter=converter))
    assert (body.text, body.warnings) == ("Pay 900 for 10³ μg by 2/3 on 1/2/2001.", [f"After “Pay”: {STRUCK}"])


def test_a_doc_file_is_read_and_a_linked_file_is_not(converter, tmp_path, monkeypatch):
    (linked := tmp_path / "linked.txt").write_text("Linked words")
    source = f'<text:section-source xlink:href="{linked.as_uri()}" text:filter-name="Text"/>'
    content = odt_file(f'<text:section text:name="a">{source}<text:p>第一条 Saved words</text:p></text:section>')
    monkeypatch.setitem(libreoffice._EXPORTS, "doc", "doc")
    old = libreoffice.convert(converter, content, ".odt", "doc", Limits())
    assert attachments.read("a.doc", old, Limits(), Options(converter=converter)).text == "第一条 Saved words"
    with pytest.raises(BadInput, match="truncated or damaged"):
        frozen(old[: len(old) // 2], ".doc")


@pytest.mark.parametrize(("name", "content"), [("a.rtf", RTF), ("a.doc", bytes.fromhex("d0cf11e0a1b11ae1"))])
def test_without_libreoffice_an_old_format_is_refused_with_what_to_install(name, content):
    with pytest.raises(BadInput, match="apt install libreoffice-writer-nogui"):
        attachments.read(name, content, Limits(), Options())


def test_a_truncated_rtf_file_is_refused():
    with pytest.raises(BadInput, match="truncated"):
        frozen(RTF[:-9], ".rtf")


linux = pytest.mark.skipif(sys.platform != "linux", reason="The converter runs on Linux only.")


@linux
def test_a_confined_program_reaches_no_server_and_no_file_outside_its_folder(tmp_path):
    (folder := tmp_path / "own").mkdir()
    for path in (folder / "inside", tmp_path / "outside"):
        path.write_text(path.name)
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"cat own/inside outside; : >/dev/tcp/127.0.0.1/{server.getsockname()[1]} && echo connected"
        command = [sys.executable, "-I", "-S", confinement.__file__, folder, "/bin/bash", "-c", script]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout == "inside"


@linux
def test_a_converter_that_hangs_is_ended(tmp_path):
    (program := tmp_path / "soffice").write_text("#!/bin/sh\nsleep 600 &\nwait\n")
    program.chmod(0o755)
    with pytest.raises(BadInput, match=r"within 0.5 seconds \(limits.conversion_seconds\)"):
        libreoffice.convert(os.fspath(program), RTF, ".rtf", "pdf", Limits(conversion_seconds=0.5))
