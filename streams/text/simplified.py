"""Chinese in simplified characters, for comparing texts."""

import re
from collections.abc import Callable
from functools import cache

from streams.text.scripts import HAN

_RUN = re.compile(f"[{HAN}]+")


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


@cache
def _simplest(char: str) -> str:
    return _converter()(_converter()(char))  # A few characters lead to one that has a simpler form still.


def simplified(text: str) -> str:
    """One character for one, whatever stands beside it, so that a part of a text comes out as it does in the whole."""
    return text if text.isascii() else _RUN.sub(lambda run: "".join(map(_simplest, run[0])), text)
