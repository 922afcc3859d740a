"""Tells a text layer that says what the page shows from one whose font maps to the wrong characters.

These signs only raise a suspicion. OCR then settles it.
"""

import re

from streams.reading.layout import PrintedPage

SAMPLE = 1500

_UNMAPPED = re.compile("[\ufffd\x80-\x9f\ue000-\uf8ff\U000f0000-\U0010ffff]")
_HAN = re.compile("[\u3400-\u9fff]")
_NOT_LATIN = re.compile("[^a-z]+")
_NOISE = re.compile(r"[!\"#$%&'*+;<=>?@\[\\\]^`{|}~\xa1-\xff]")
_RARE_LETTERS = re.compile("[\u0250-\u1dff\ua000-\uabff]")
_FILLER = re.compile(r"[\s.·…_-]+")


def looks_garbled(page: PrintedPage) -> bool:
    text = "".join(piece.text for piece in page.pieces)
    text = text[:: 1 + len(text) // SAMPLE].replace(" ", "").replace(".", "")
    if len(_UNMAPPED.findall(text)) > max(3, 0.1 * len(text)):
        return True
    if len(text) < 20:
        return False
    return len(_NOISE.findall(text)) > 0.4 * len(text) or _odd_latin(text) or _odd_han(text) or _many_scripts(text)


def _odd_latin(text: str) -> bool:
    """In any language with Latin letters these eight make up half or more. Among shuffled letters, a third."""
    letters = _NOT_LATIN.sub("", text.lower())
    if len(letters) < max(20, 0.6 * len(text)):
        return False
    return sum(map(letters.count, "etaoinsr")) < (0.43 if len(letters) > 60 else 0.35) * len(letters)


def _odd_han(text: str) -> bool:
    """Real text keeps to one country's everyday characters."""
    han = "".join(_HAN.findall(text))
    everyday = (len(han.encode(charset, "ignore")) / 2 for charset in ("gb2312", "big5", "shift_jis"))
    return len(han) > 15 and all(count < 0.88 * len(han) for count in everyday)


def _many_scripts(text: str) -> bool:
    """Glyph numbers taken for characters fall all over Unicode."""
    rare = _RARE_LETTERS.findall(text)
    return len(rare) > 0.2 * len(text) and len({ord(char) >> 7 for char in rare}) > 5


def confirms(seen: PrintedPage, layer: PrintedPage) -> bool:
    """Whether the text layer holds most of what OCR read."""
    known, read = _triples(layer), _triples(seen)
    return len(read) < 1.5 * len(known) and len(set(read) & set(known)) >= 0.65 * len(set(read))


def _triples(page: PrintedPage) -> list[str]:
    text = _FILLER.sub("", "".join(piece.text for piece in page.pieces)).lower()
    return [text[start : start + 3] for start in range(len(text))]
