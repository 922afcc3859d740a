"""How to tell the kinds of file apart."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from pathlib import PurePosixPath

from streams.errors import BadInput
from streams.plugins import Kind
from streams.plugins.built_in import DOC, DOCX, HTML, KINDS, MAIL, PDF, RTF

HEAD = 1024
"""How many of a file's first bytes `kind_of` wants."""


COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
"""Begins both the office formats from before 2007 and a newer file that is locked."""


def kind_of(name: str, head: bytes, briefly: bool = False, kinds: Mapping[str, Kind] = KINDS) -> Kind:
    """Raises BadInput for an empty, mislabelled or unsupported file. Unless `briefly`, it lists the kinds."""
    if not head:
        raise BadInput("The file is empty.")
    ending = PurePosixPath(name).suffix.lower()
    named = next((kind for kind in kinds.values() if ending in kind.endings), None)
    if signed := next((kind for kind in kinds.values() if head.startswith(kind.signatures)), None):
        if named and ending and signed not in (PDF, RTF) and named.input != signed.input:
            raise BadInput(f"The file is named {ending} but is a {_format(signed)} image. Rename it.")
        return signed
    if named is PDF and b"%PDF-" in head:
        return PDF
    if named is None or (not ending and b"\0" in head and not head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))):
        files = f"{ending} files" if ending else "Binary files with no ending"
        endings = ", ".join(ending for kind in kinds.values() for ending in kind.endings if ending)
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
