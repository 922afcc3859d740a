"""The kinds of file that can be read, and how to tell them apart."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import PurePosixPath
from typing import NamedTuple

from streams.errors import BadInput
from streams.flows import Input

HEAD = 1024
"""How many of a file's first bytes `kind_of` wants."""


class Kind(NamedTuple):
    mime: str
    input: Input
    endings: tuple[str, ...]
    reader: str | None = None
    """For a kind without pages: the function from a file, the limits and the options to a Body."""
    signatures: tuple[bytes, ...] = ()
    """How every file of this kind, and of no other, begins."""
    is_printed: bool = False
    """Whether LibreOffice gives it pages."""

    @property
    def has_pages(self) -> bool:
        return self.reader is None


COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
"""Begins both the office formats from before 2007 and a newer file that is locked."""

_OFFICE = "application/vnd.openxmlformats-officedocument"
_READERS = "streams.reading.office"
_CONVERTED = "streams.reading.conversion.old_formats"

PDF = Kind("application/pdf", "pdf", (".pdf",), signatures=(b"%PDF-",))
HTML = Kind("text/html", "text", (".html", ".htm", ".xhtml"), "streams.reading.web.page:read")
MAIL = Kind("message/rfc822", "text", (".eml", ".mht", ".mhtml"), "streams.reading.mail:read")
DOCX = Kind(
    f"{_OFFICE}.wordprocessingml.document", "office", (".docx",), f"{_READERS}.word.document:read", is_printed=True
)
DOC = Kind("application/msword", "office", (".doc",), f"{_CONVERTED}:read_doc", is_printed=True)
RTF = Kind("application/rtf", "office", (".rtf",), f"{_CONVERTED}:read_rtf", (b"{\\rtf",), is_printed=True)
ODT = Kind(
    "application/vnd.oasis.opendocument.text",
    "office",
    (".odt",),
    f"{_READERS}.opendocument.document:read",
    is_printed=True,
)
KINDS = {
    kind.mime: kind
    for kind in (
        PDF,
        Kind("image/png", "image", (".png",), signatures=(b"\x89PNG\r\n\x1a\n",)),
        Kind("image/jpeg", "image", (".jpg", ".jpeg"), signatures=(b"\xff\xd8\xff",)),
        Kind("image/tiff", "image", (".tif", ".tiff"), signatures=(b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")),
        Kind("text/plain", "text", (".txt", ".text", ""), "streams.reading.plain:read"),
        Kind("text/markdown", "text", (".md", ".markdown"), "streams.reading.markdown:read"),
        HTML,
        Kind("text/csv", "text", (".csv", ".tsv"), "streams.reading.delimited:read"),
        *(MAIL, DOCX, DOC, RTF, ODT),
        Kind(f"{_OFFICE}.presentationml.presentation", "office", (".pptx",), f"{_READERS}.slides:read"),
        Kind(f"{_OFFICE}.spreadsheetml.sheet", "office", (".xlsx",), f"{_READERS}.sheets.workbook:read"),
    )
}


def kind_of(name: str, head: bytes, briefly: bool = False) -> Kind:
    """Raises BadInput for an empty, mislabelled or unsupported file. Unless `briefly`, it lists the kinds."""
    if not head:
        raise BadInput("The file is empty.")
    ending = PurePosixPath(name).suffix.lower()
    named = next((kind for kind in KINDS.values() if ending in kind.endings), None)
    if signed := next((kind for kind in KINDS.values() if head.startswith(kind.signatures)), None):
        if named and ending and signed not in (PDF, RTF) and named.input != signed.input:
            raise BadInput(f"The file is named {ending} but is a {_format(signed)} image. Rename it.")
        return signed
    if named is PDF and b"%PDF-" in head:
        return PDF
    if named is None or (not ending and b"\0" in head and not head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))):
        files = f"{ending} files" if ending else "Binary files with no ending"
        endings = ", ".join(ending for kind in KINDS.values() for ending in kind.endings if ending)
        raise BadInput(f"{files} are not supported." + ("" if briefly else f" The supported kinds are: {endings}."))
    if named is DOC:
        return _saved_as_doc(head)
    if named.signatures:
        raise BadInput(f"The file is named {ending} but is not a {_format(named)}: it has no {_format(named)} header.")
    return named


def _saved_as_doc(head: bytes) -> Kind:
    """Word opens several formats under this ending, and many websites offer their pages so."""
    start = head.removeprefix(BOM_UTF8).lstrip().lower()
    if head.startswith((COMPOUND_FILE, b"PK")):
        return DOCX if head.startswith(b"PK") else DOC
    if start.startswith(b"<") and b"<html" in start:
        return HTML
    if start.startswith(b"mime-version:"):
        return MAIL
    raise BadInput("The file is named .doc but is not a Word file.")


def _format(kind: Kind) -> str:
    return kind.mime.partition("/")[2].upper()


def is_clutter(name: str) -> bool:
    """Whether a file or folder is a system's or an editor's own, and is passed over inside a folder."""
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")
