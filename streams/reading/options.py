"""How a file without pages of its own is to be read, and how much it may give."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from streams.errors import BadInput, UsageError
from streams.flows import Decoder
from streams.settings import Limits


class Options(NamedTuple):
    encoding: str | None = None
    """Of a text file. It overrides what the file declares."""
    converter: str | None = None
    """LibreOffice's program, where it is installed and switched on."""
    decoder: Decoder = Decoder()
    """For the pages of a file within this one."""
    depth: int = 0
    """How many files this one lies within."""


DEFAULT = Options()


def encoding_named(name: str) -> str:
    """Its one spelling. Raises UsageError for what is no encoding of text files."""
    with suppress(LookupError, ValueError):
        "a".encode(known := codecs.lookup(name).name)  # Python also knows codecs such as base64, which this refuses.
        if known not in ("idna", "punycode", "unicode-escape", "raw-unicode-escape"):
            return known
    raise UsageError(f"{name[:40]!r} is no encoding. Give one such as utf-8, big5, gb18030 or windows-1252.")


def check_pages(count: int, limits: Limits) -> None:
    if count > limits.pages:
        raise BadInput(f"The file has {count:,} pages, over the limit of {limits.pages:,} (limits.pages).")


def check_text(characters: int, limits: Limits) -> None:
    if characters > limits.text_characters:
        raise BadInput(
            f"The file holds more than {limits.text_characters:,} characters of text (limits.text_characters)."
        )


def check_markup(elements: int, limits: Limits) -> None:
    """Ask before a parser builds a tree, which takes some hundred bytes an element."""
    if elements > limits.markup_elements:
        raise BadInput(
            f"The file holds more than {limits.markup_elements:,} elements of markup (limits.markup_elements)."
        )


def elements_in(markup: bytes) -> int:
    return markup.count(b"<") - markup.count(b"</")
