"""Writes the equations of an RTF file as ordinary text, since LibreOffice's Writer alone drops them."""

import re
import struct

from lxml import etree
from lxml.etree import _Element as Element

from streams.reading import equations
from streams.reading.office.word import fields

_START = re.compile(rb"\{\\mmath\b|\{\\field\b(?:[\s{]|\\\*|\\[a-z]++-?\d*+){0,80}+(?i:EQ) ")
_TOKEN = re.compile(
    rb"\\u(?P<unicode>-?\d{1,5}) ?(?:\\'..|[^\\{}])?|\\(?P<word>[a-zA-Z]+)-?\d* ?|\\'(?P<byte>[0-9a-fA-F]{2})"
    rb"|(?P<brace>[{}])|\\\*|\\?(?P<text>[^\r\n])"
)
_NO_TEXT = (b"mmathPict", b"fldrslt", b"pict")


def on_one_line(rtf: bytes) -> bytes:
    parts, position = [], 0
    while found := _START.search(rtf, position):
        group, end = _group(rtf, found.start())
        if found[0].startswith(b"{\\field"):
            text = fields.drawn("".join(group.itertext()), None) or ""
        else:
            text = equations.office(group)
        gap = " " * (rtf[found.start() - 1 : found.start()].isdigit() and text[:1].isdigit())
        units = struct.iter_unpack("<h", (gap + text).encode("utf-16-le", "replace"))
        parts += [rtf[position : found.start()], b"{\\uc0 %s}" % b"".join(b"\\u%d " % unit for (unit,) in units)]
        position = end
    return b"".join([*parts, rtf[position:]])


def _group(rtf: bytes, start: int) -> tuple[Element, int]:
    """The group as the XML that a .docx file would hold, whose tags RTF spells with an "m" before; and its end."""
    root = current = etree.Element("group")
    for token in _TOKEN.finditer(rtf, start + 1):
        if token["brace"] == b"{":
            current = etree.SubElement(current, "group")
        elif token["brace"]:
            if current is root:
                etree.strip_elements(root, "unseen")
                return root, token.end()
            current = current.getparent()
        elif token["word"] in _NO_TEXT:
            current.tag = "unseen"
        elif (token["word"] or b"").startswith(b"m") and current.tag == "group" and len(token["word"]) > 1:
            current.tag = equations.M + token["word"][1:].decode()
        elif (char := _character(token)).isprintable() and char:
            current.set(f"{equations.M}val", current.get(f"{equations.M}val", "") + char)
            etree.SubElement(current, f"{equations.M}t").text = char
    return root, len(rtf)


def _character(token: re.Match[bytes]) -> str:
    if token["unicode"]:
        return chr(int(token["unicode"]) % 0x10000)
    return (bytes.fromhex(token["byte"].decode()) if token["byte"] else token["text"] or b"").decode(
        "cp1252", "replace"
    )
