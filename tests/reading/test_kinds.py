import pytest

from streams.errors import BadInput
from streams.reading.kinds import DOCX, is_clutter, kind_of

PNG = b"\x89PNG\r\n\x1a\n\0\0"


@pytest.mark.parametrize(
    ("name", "head", "mime"),
    [
        ("REPORT.PDF", b"junk from a mail gateway\n%PDF-1.7", "application/pdf"),
        ("2031.04906", b"%PDF-1.7", "application/pdf"),
        ("scan.jpg", PNG, "image/png"),
        ("scan", b"II*\0", "image/tiff"),
        ("a.doc", b"{\\rtf1", "application/rtf"),
        ("a.doc", b"PK\3\4", DOCX.mime),
        ("a.doc", b"\n<!doctype html><html>", "text/html"),
        ("README", b"Hello", "text/plain"),
        ("notes", "Hello".encode("utf-16"), "text/plain"),
        ("办法 (1).Md", b"# Hello", "text/markdown"),
    ],
)
def test_kind(name, head, mime):
    assert kind_of(name, head).mime == mime


@pytest.mark.parametrize(
    ("name", "head", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"<html>Not found", "not a PDF"),
        ("a.pdf", PNG, "is a PNG image"),
        ("a.png", b"Hello", "not a PNG"),
        ("a.doc", b"Hello", "not a Word file"),
        ("a.xls", b"\xd0\xcf", r"\.xls files are not supported.*\.pdf.*\.docx.*\.xlsx"),
        ("program", b"\x7fELF\0\0", r"not supported.*\.pdf"),
    ],
)
def test_a_refusal_names_the_cause(name, head, cause):
    with pytest.raises(BadInput, match=cause):
        kind_of(name, head)


def test_clutter():
    assert all(map(is_clutter, [".DS_Store", "~$rules.docx", "Thumbs.db", "__MACOSX"]))
    assert not is_clutter("rules~.docx")
