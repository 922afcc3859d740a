"""Changes a copy of a file so that LibreOffice keeps what the file shows.

It would work fields out anew: put today's date in a signed letter, renumber a cross-reference, fetch a linked text.
A field of a type that it does not work out, such as IF, keeps its saved result.
"""

import io
import re
import struct
import zipfile
from typing import NamedTuple

import olefile

from streams.errors import BadInput
from streams.reading.conversion import rtf_equations

LOST_EQUATION = "An equation that is typed as a field may be missing. Save the file as .docx to have it read."

_FIELDS = {"REF": 3, "SEQ": 12, "CREATEDATE": 21, "SAVEDATE": 22, "PRINTDATE": 23, "FILENAME": 29, "DATE": 31}
_FIELDS |= {"TIME": 32, "INCLUDE": 36, "DDE": 45, "DDEAUTO": 46, "LINK": 56, "INCLUDETEXT": 68, "NOTEREF": 72}
"""By name, each with its number in a .doc file."""
_NAMES = rb"(?=(?:%s)\b)" % "|".join(_FIELDS).encode()
_IN_RTF = re.compile(rb"\\fldinst\b(?:[\s{]|\\[a-z]++-?\d*+){0,80}+" + _NAMES)
_IN_DOCX = re.compile(rb'(?:<w:instrText[^<>]{0,40}>|w:instr=")\s{0,9}' + _NAMES)
_EQUATION, _KEPT, _FIELD_BEGINS = 49, 7, 0x13
_FLAGS, _LOCKED, _SECOND_TABLE = 0x0A, 0x0100, 0x0200
_FIELD_LISTS = (0x11A, 0x122, 0x12A)
"""Where a .doc file says where its table lists the fields of the body, the page headers and the notes."""
_WORD_97 = 0xC1


class Frozen(NamedTuple):
    content: bytes
    warnings: tuple[str, ...] = ()


def frozen(content: bytes, ending: str) -> Frozen:
    """Raises BadInput for a file that is cut short or locked, of which LibreOffice would read a part or nothing."""
    if ending == ".doc":
        return _doc(content)
    if ending == ".rtf":
        if not content.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
            raise BadInput("The .rtf file is truncated. Download or save it again.")
        return Frozen(rtf_equations.on_one_line(_IN_RTF.sub(rb"\g<0>X", content)))
    return Frozen(_docx(content) if ending == ".docx" else content)


def _docx(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in dict.fromkeys(old.namelist()):
            data = old.read(name)
            new.writestr(name, _IN_DOCX.sub(rb"\g<0>X", data) if name.endswith(".xml") else data)
    return file.getvalue()


def _doc(content: bytes) -> Frozen:
    file = io.BytesIO(content)
    try:
        streams = olefile.OleFileIO(file, write_mode=True)
        if streams.exists("EncryptedPackage"):
            raise BadInput("The .doc file is locked with a password. Save a copy without one.")
        if not streams.exists("WordDocument"):
            raise BadInput("The file is named .doc but is not a Word file.")
        head = streams.openstream("WordDocument").read(1024)
        version, flags = (int.from_bytes(head[at : at + 2], "little") for at in (2, _FLAGS))
        if flags & _LOCKED:
            raise BadInput("The .doc file is locked with a password. Save a copy without one.")
        if version < _WORD_97:
            return Frozen(content)
        table = bytearray(streams.openstream(name := "1Table" if flags & _SECOND_TABLE else "0Table").read())
        has_equations = False
        for start, size in (struct.unpack_from("<II", head, at) for at in _FIELD_LISTS):
            count = max(size - 4, 0) // 6  # Four bytes for each mark's place and for the end, then two for each mark.
            for at in range(start + size - 2 * count, start + size, 2):
                if table[at] & 0x1F == _FIELD_BEGINS:
                    has_equations |= table[at + 1] == _EQUATION
                    table[at + 1] = _KEPT if table[at + 1] in _FIELDS.values() else table[at + 1]
        streams.write_stream(name, bytes(table))
    except (OSError, IndexError, ValueError, struct.error) as error:
        raise BadInput("The .doc file is truncated or damaged. Download or save it again.") from error
    return Frozen(file.getvalue(), (LOST_EQUATION,) * has_equations)
