"""The text that an amendment quotes. Its markers are another law's."""

import re
from collections.abc import Iterator

from streams.structure.provisions.tree import Span

_CLOSES = {"“": "”", "‘": "’", '"': '"', "'": "'", "«": "»", "„": "“", "「": "」"}
_OPENS = re.compile(r"(?:[:：—–-]|as follows\.?)[\s|]{0,12}([“‘\"'«„「])")
_AMENDS = re.compile(r"(?i:amend|replac|insert|\badd(?:ed|ing)?\b|substitut|to read|read as)|修改为|改为|增加|修改如下")
_ENDS = {
    opening: re.compile(rf"{closing}[.;,。；)\"]{{0,3}}(?: and| or)?[^\S\n]{{0,8}}(?:\n|\Z)")
    for opening, closing in _CLOSES.items()
}
_GOES_ON = re.compile(r"[\s|]{0,12}[“‘\"'«]")
_DEFINES = re.compile(r"[^\n]{1,80}?[”’\"'],? (?:means|includes|has the)")
_LOOKS_BACK = 200


def quotations(text: str, start: int, end: int) -> Iterator[Span]:
    """Each runs from a mark behind amending words to the first such mark that ends a line."""
    position = start
    while match := _OPENS.search(text, position, end):
        opening, position = match.start(1), match.end()
        behind = text[max(start, match.start() - _LOOKS_BACK) : match.start()].rpartition("\n")[2]
        if not _AMENDS.search(behind) or _DEFINES.match(text, position, end):
            continue
        if not (closing := _ENDS[match[1]].search(text, position, end)):
            return
        while _GOES_ON.match(text, closing.end(), end) and (more := _ENDS[match[1]].search(text, closing.end(), end)):
            closing = more
        position = closing.start() + 1
        yield opening, position
