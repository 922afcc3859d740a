"""Names, and whether a text has them."""

import re

from streams.extraction.evidence import fold
from streams.text.keywords import content_terms, keywords
from streams.text.lazy import lazy

_CAPITALISED = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][^\W\d_]+")
_ANY_NAME = re.compile(r"the|an?|inc|ltd|limited|llc|plc|corp|corporation|co|company|mrs?|ms|dr", re.IGNORECASE)
_POINTS_BACK = lazy(
    r"\b(?:it|its|they|their|them|he|his|him|she|her|we|our|you|your|this|these|those|such|said|above|aforesaid"
    r"|the (?:former"
    r"|latter))\b"
    r"|^\W*(?:that\b|the (?:company|firm|group|organi[sz]ation)\b|\w{1,4}[)）.、]|(?-i:[a-z]))"
    r"|[其该本此他她它]|(?:^|[，,；;])[并还也]?(?:应当|不得|可以|有权|必须)|^\s*[-•|]",
    re.IGNORECASE,
)


def missing_proper_noun(words: str, text: str, is_name: bool) -> str | None:
    """A word with a capital that the text lacks. A phrase may open with a capital of its own."""
    folded, present = fold(text), set(keywords(text))
    for word in _CAPITALISED.finditer(words):
        opens = not is_name and not words[: word.start()].rstrip().rpartition(".")[2]
        if not (opens or _ANY_NAME.fullmatch(word[0]) or fold(word[0]) in folded or present & set(keywords(word[0]))):
            return word[0]
    return None


def has(text: str, name: str) -> bool:
    """As it is spelt, or with most of its words and all of its proper nouns."""
    if fold(name) in fold(text):
        return True
    terms = {term for term in content_terms(name) if not _ANY_NAME.fullmatch(term)} or set(keywords(name))
    shared = len(terms.intersection(keywords(text)))
    return 2 * shared >= len(terms) > 0 and not missing_proper_noun(name, text, is_name=True)


def points_back(sentence: str) -> bool:
    """Whether it leaves a name to the words before it: by a pronoun, or as an item of a list."""
    return _POINTS_BACK.search(sentence) is not None
