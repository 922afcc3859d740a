"""The terms that keyword search indexes: stems of words, and single characters and pairs where words have no spaces.

Stored points hold these terms, so a change to how they are made is a change of format.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import Stemmer

from streams.text.lazy import lazy
from streams.text.scripts import UNSPACED
from streams.text.simplified import simplified

# Thai, Lao, Burmese and Khmer have no spaces, and Korean joins particles to its words.
_PAIRED = rf"{UNSPACED}\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\uac00-\ud7a3"
_IS_PAIRED = lazy(f"[{_PAIRED}]")
_INDIC = r"\u0900-\u0963\u0971-\u0df3"  # To `re`, their vowel signs are no letters.
_TOKEN = re.compile(rf"(?P<paired>[{_PAIRED}]+)|(\d+(?:\.\d+)+)|([{_INDIC}]+|[^\W_{_PAIRED}{_INDIC}]+)")
_UNWRITTEN = re.compile(
    r"(?<=[a-zα-ω])[\u0300-\u036f]+"  # Accents. In Cyrillic they make other letters.
    r"|[\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640]"  # Hebrew and Arabic vowels, and the stretching stroke.
    r"|[\u00ad\u200b-\u200f\u2060\ufeff]"
)
_SAME_LETTER = {
    **dict(zip("øłđıæœیکٱ", ("o", "l", "d", "i", "ae", "oe", "ي", "ك", "ا"), strict=True)),
    **dict.fromkeys("・゠", " "),  # Punctuation that stands among the kana.
    **{chr(zero + digit): str(digit) for zero in (0x0660, 0x06F0, 0x0966, 0x0E50) for digit in range(10)},
}
_VARIANT = re.compile(f"[{''.join(_SAME_LETTER)}]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_WRAPPED = lazy(rf"\n(?<=[{UNSPACED}]\n)(?=[{UNSPACED}])")
_STEMMERS = {"CYRILLIC": "russian", "ARABIC": "arabic", "GREEK": "greek"}
_LONGEST_WORD = 64
_ASCII_WORD = re.compile(rf"([a-z0-9]{{1,{_LONGEST_WORD}}})[a-z0-9]*")
_DOTTED = re.compile(r"\.(?<=\d\.)\d")

_STOP_WORDS = frozenset(
    """a an the and or but if of to in on at by for from with as into about is are was were be been being am do does did
    has have had can could would will should must may shall it its this that these those there their they them he she
    his her we our you your i me my what which who whom whose when where why how any some such so than then also not no
    s t""".split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """Without the differences that a reader passes over: width, case, accents, digit groups, traditional characters."""
    return simplified(_plain(text))


def _plain(text: str) -> str:
    if not text.isascii():
        text = _UNWRITTEN.sub("", unicodedata.normalize("NFKD", text).casefold())
        text = _WRAPPED.sub("", unicodedata.normalize("NFC", _VARIANT.sub(lambda match: _SAME_LETTER[match[0]], text)))
    return _THOUSANDS.sub("", text.lower())


@lru_cache(len(_STEMMERS) + 1)
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)


@lru_cache(50_000)
def _stem(word: str) -> str:
    script = unicodedata.name(word[0], "").partition(" ")[0]
    return _stemmer(_STEMMERS.get(script, "english")).stemWord(word) or word


def _terms(folded: str, left_out: frozenset[str]) -> list[str]:
    if folded.isascii() and not _DOTTED.search(folded):  # The same, in a third of the time.
        return [_stem(word) for word in _ASCII_WORD.findall(folded) if word not in left_out]
    terms: list[str] = []
    for paired, dotted, word in _TOKEN.findall(folded):
        if paired:
            terms += paired
            terms += map(str.__add__, paired, paired[1:])
        elif dotted:  # 164.502 is found by its parts too, but it is not 502.164.
            terms += [term[:_LONGEST_WORD] for term in (*dotted.split("."), dotted.replace(".", "d"))]
        elif word not in left_out:
            terms.append(_stem(word[:_LONGEST_WORD]))
    return terms


def keywords(text: str) -> list[str]:
    """Every term of a text, with repeats."""
    return _terms(fold(text), frozenset())


def content_terms(text: str) -> list[str]:
    """Without English function words. One in capitals, as WHO or IT, is taken for a name."""
    names = () if text.isupper() else re.findall(r"\b[A-Z]{2,5}\b", text)
    return _terms(fold(text), _STOP_WORDS.difference(map(str.lower, names)))


def query_terms(query: str) -> list[str]:
    """The content terms, or all terms of a query that has no other."""
    terms = content_terms(query) or keywords(query)
    # Until they are upgraded, documents from the first release are indexed under traditional characters as written.
    return terms + [term for term in _terms(_plain(query), frozenset()) if simplified(term) != term]


@cache
def _stop_terms() -> frozenset[str]:
    return frozenset(map(_stem, _STOP_WORDS))


def telling(terms: Iterable[str]) -> frozenset[str]:
    """Those that are no English function words."""
    return frozenset(terms) - _stop_terms()


def is_word(term: str) -> bool:
    """Whether it is a whole word or number, and not a character or pair from a script without spaces."""
    return not _IS_PAIRED.match(term)


def phrase(query: str) -> Callable[[str], bool]:
    """Whether a text has the query word for word, whatever spaces and punctuation stand between the words."""
    if not (words := [*_TOKEN.finditer(fold(query))]):
        return lambda _: False
    before = "" if words[0]["paired"] else r"(?<![a-z\d])"
    after = "" if words[-1]["paired"] else r"(?![a-z\d])"
    pattern = lazy(before + r"[\W_]{0,12}".join(re.escape(word[0]) for word in words) + after)

    def is_in(text: str) -> bool:
        folded = fold(text)
        return all(word[0] in folded for word in words) and pattern.search(folded) is not None

    return is_in
