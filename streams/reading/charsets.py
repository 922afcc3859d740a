"""Text whose web page or mail declares its charset."""

import codecs
import re

import webencodings

from streams.reading import plain
from streams.text.body import Body

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_DECLARATION = re.compile(
    rb"""<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,50}?encoding)\s?=\s?["']?([\w.:-]+)""", re.IGNORECASE
)
_HEAD = 65536


def declared_in(page: bytes) -> str | None:
    found = _DECLARATION.search(_COMMENT.sub(b"", page[:_HEAD]))
    return found[1].decode() if found and not found[1].lower().startswith(b"utf-16") else None


def decode(data: bytes, label: str | None) -> Body:
    """A label means what it does to a browser. It yields to a byte order mark, and to bytes that belie it."""
    known = webencodings.lookup(label or "")
    if known is None or data.startswith(_MARKS) or _is_saved_as_utf_8(data):
        return plain.decode(data)
    codec = codecs.lookup("gb18030") if known.name == "gbk" else known.codec_info  # Browsers read both alike.
    text = codec.decode(data, "replace")[0]
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 2 * text.count("\ufffd") > beyond_ascii or (text.count("\ufffd") > 1 + beyond_ascii // 20):
        return plain.decode(data)
    return plain.with_faults_named(plain.as_body(text), known.name)


def _is_saved_as_utf_8(data: bytes) -> bool:
    """An editor that saves a page again leaves its old declaration in it."""
    return not data.isascii() and len(data.decode(errors="ignore").encode()) == len(data)
