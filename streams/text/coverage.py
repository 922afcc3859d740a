"""Which writing systems a model can read, and whether a text is written in them."""

import unicodedata
from collections import Counter
from collections.abc import Sequence, Set
from functools import lru_cache

ENTRIES_TO_READ = 1000
"""An English vocabulary has the letters of other alphabets and a few hundred Chinese characters. That is too few."""

_NAMES = {"cjk": "han", "ideographic": "han", "hiragana": "kana", "katakana": "kana", "katakana-hiragana": "kana"}
_LETTERS_WORTH = {"han": 3, "hangul": 2, "kana": 2}
_SAMPLE = 100


@lru_cache(20_000)
def script_of(char: str) -> str | None:
    """As "latin", "han" or "arabic". None for all but letters."""
    plain = unicodedata.normalize("NFKC", char)[0]
    if not plain.isalpha():
        return None
    name = unicodedata.name(plain, "").partition(" ")[0].lower()
    return _NAMES.get(name, name)


def scripts_in(sample: Sequence[str], vocabulary_size: int) -> frozenset[str]:
    """Those that a model reads, judged from an even sample of its vocabulary."""
    counts = Counter(next(filter(None, map(script_of, entry)), None) for entry in sample)
    needed = ENTRIES_TO_READ * len(sample) / vocabulary_size
    return frozenset(script for script, count in counts.items() if script and count >= needed)


@lru_cache(512)
def _letters(text: str) -> Counter[str]:
    """By script, from a sample."""
    sample = text[:: len(text) // _SAMPLE | 1]  # An odd step, as letters may alternate with spaces.
    if sample.isascii():
        return Counter(latin=letters) if (letters := sum(map(str.isalpha, sample))) else Counter()
    counts = Counter(map(script_of, sample))
    return Counter({script: count * _LETTERS_WORTH.get(script, 1) for script, count in counts.items() if script})


def main_script(text: str) -> str | None:
    """None for a text with no letters."""
    return next((script for script, _ in _letters(text).most_common(1)), None)


def is_written_in(text: str, scripts: Set[str] | None) -> bool:
    """Whether most of the text is. None stands for every script. Text with no letters is written in none."""
    return (
        sum(count if scripts is None or script in scripts else -count for script, count in _letters(text).items()) > 0
    )
