""".doc and .rtf files. LibreOffice saves them as .docx, and that is read like any other."""

from pathlib import Path

from streams.reading import plain
from streams.reading.conversion import libreoffice
from streams.reading.conversion.freezing import frozen
from streams.reading.office.word import document
from streams.reading.options import DEFAULT, Options
from streams.settings import Limits
from streams.text.body import Body


def read_doc(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    return _read(content, ".doc", limits, options)


def read_rtf(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    return _read(content, ".rtf", limits, options)


def _read(content: bytes | Path, ending: str, limits: Limits, options: Options) -> Body:
    if not options.converter:
        raise libreoffice.needed_for(ending)
    copy = frozen(plain.bytes_of(content), ending)
    body = document.read(libreoffice.convert(options.converter, copy.content, ending, "docx", limits), limits, options)
    body.warnings += copy.warnings
    return body
