"""Writing systems that put no space between words, or that run from right to left."""

import re

from streams.text.lazy import lazy

HAN = "\u2e80-\u2fdf\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
"""For use inside a character class."""

UNSPACED = f"{HAN}\u3040-\u30ff"

_TIGHT = lazy(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
TIGHT_SPACE = lazy(f"(?<={_TIGHT.pattern}) | (?={_TIGHT.pattern})")
TIGHT_WRAP = lazy(f"(?<={_TIGHT.pattern})[ \\t]*\\n[ \\t\\n]*(?={_TIGHT.pattern})")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LATIN = re.compile("[A-Za-z]")


def is_tight(char: str) -> bool:
    """Whether no space belongs beside this character."""
    return _TIGHT.match(char) is not None


def is_right_to_left(text: str) -> bool:
    """Whether Arabic or Hebrew letters outweigh the Latin ones."""
    if text.isascii():
        return False
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(_LATIN.findall(text))
