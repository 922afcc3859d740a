"""A few numbers from which two texts can be told to share much of their wording."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

SIZE = 96
ALIKE = 0.2
"""From this share on, one text looks like a version of the other."""

_PHRASE = 24
"""Bytes: eight Chinese characters, or about five English words."""
_LONGEST = 1_000_000
_NO_LETTER = re.compile(r"[\W_]+")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def signature(text: str) -> list[int]:
    """The smallest hashes of its phrases, in rising order. They are stored, so a change here is a change of format."""
    letters = _NO_LETTER.sub("", unicodedata.normalize("NFKC", text[:_LONGEST]).casefold()).encode()
    if (count := len(letters) - _PHRASE + 1) < SIZE:
        return []
    hashes = np.zeros(count, np.uint64)
    for offset in range(0, _PHRASE, 8):
        hashes ^= np.ndarray(count, "<u8", letters, offset, (1,))
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    hashes = np.sort(hashes * _MIXER >> np.uint64(16))
    return hashes[np.append(True, hashes[1:] != hashes[:-1])][:SIZE].tolist()


def shared(ours: Sequence[int], theirs: Sequence[int]) -> float:
    """An estimate, from 0 to 1, of the share of their phrases that two texts have in common."""
    if not (ours and theirs):
        return 0.0
    limit = min(ours[-1], theirs[-1])
    a, b = ({each for each in side if each <= limit} for side in (ours, theirs))
    return 2 * len(a & b) / (len(a) + len(b))
