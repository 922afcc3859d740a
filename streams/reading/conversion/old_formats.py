""".doc and .rtf files. LibreOffice saves them as .docx, and that is read like any other."""

from pathlib import Path

from streams.errors import BadInput
from streams.reading import plain
from streams.reading.conversion import libreoffice
from streams.reading.office.word import document
from streams.reading.options import DEFAULT, Options
from streams.settings import Limits
from streams.text.body import Body


def read_doc(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    return _read(content, ".doc", limits, options)


def read_rtf(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    if not plain.bytes_of(content).rstrip(b"\0\x1a \t\r\n").endswith(b"}"):  # LibreOffice would read what is there.
        raise BadInput("The .rtf file is truncated. Download or save it again.")
    return _read(content, ".rtf", limits, options)


def _read(content: bytes | Path, ending: str, limits: Limits, options: Options) -> Body:
    if not options.converter:
        raise libreoffice.needed_for(ending)
    return document.read(libreoffice.convert(options.converter, content, ending, "docx", limits), limits, options)
