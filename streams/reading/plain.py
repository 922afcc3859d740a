"""Plain text, which stays as it is but for its line ends and byte order mark."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from streams.errors import BadInput
from streams.reading.options import DEFAULT, Options, check_text
from streams.settings import Limits
from streams.text.body import Body

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = "The file is not text. It may be binary or damaged, or need its encoding named with --encoding."
_LONG_ASCII = re.compile(rb"(?<![\t-\r -~])([\t-\r -~]{40})[\t-\r -~]+([\t-\r -~]{40})")
"""It reads alike in every encoding, and would outvote the few letters that tell them apart."""
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SURE = 0.2
"""Below this confidence, the library had too few letters to go by."""


def bytes_of(content: bytes | Path) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    check_text((len(content) if isinstance(content, bytes) else content.stat().st_size) // 4, limits)
    body = decode(bytes_of(content), options.encoding)
    check_text(len(body.text), limits)
    return body


def decode(data: bytes, encoding: str | None = None) -> Body:
    """With no encoding, it is UTF-8 or else what the library takes it for."""
    if encoding:
        try:
            return as_body(data.decode(encoding))
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise BadInput(f"Line {line} is not {encoding}. Name another encoding, or none.") from error
    with suppress(UnicodeDecodeError):
        return as_body(data.decode())
    import chardet

    telling = _LONG_ASCII.sub(rb"\1 \2", data) if b"\0" not in data and not data.startswith(_UTF_16) else data
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(telling, encoding_era=era, max_bytes=len(telling), prefer_superset=True)
    if not found["encoding"]:
        raise BadInput(_NOT_TEXT)
    body = as_body(data.decode(found["encoding"], "replace"))
    if found["confidence"] < _SURE:
        body.warnings.append(
            f"The file is not Unicode, and {found['encoding']} is a guess. If letters look wrong, use --encoding."
        )
    return with_faults_named(body, found["encoding"])


def as_body(text: str) -> Body:
    if len(_CONTROL.findall(sample := text[:65536])) > 1 + len(sample) // 100:
        raise BadInput(_NOT_TEXT)
    return Body(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def with_faults_named(body: Body, encoding: str) -> Body:
    if (fault := body.text.find("\ufffd")) >= 0:
        line = body.text.count("\n", 0, fault) + 1
        body.warnings.append(f"From line {line}: Bytes that are not {encoding} stand as \ufffd.")
    return body
