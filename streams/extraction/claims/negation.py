"""A "not" that a claim adds or drops."""

import re

from streams.text.scripts import HAN

_NEGATION = re.compile(
    r"\b(?:not|no(?!\.? ?\d)|never|n?either|nor|none|nothing|cannot|without|non|prohibit\w*|forbid\w*|ban(?:s|ned)?"
    r"|barred|refrain\w*|unlawful|exempt\w*|exclud\w*|lacks?)\b(?<!\beither)|n['’]t\b|[不未无非没勿]|禁止|严禁",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:not(?! (?:only|later|less|more))|never|cannot|prohibited|forbidden)\b|n['’]t\b|不[得应能可准]|禁止|严禁"
    r"|无权",
    re.I,
)
_EMPTY = re.compile(
    r"\b(?:shall|must|may|will|can|should|is|are|was|were|be|been|has|have|had|does|do|did|to|the|an?|not|never|cannot"
    r"|from|required|allowed|permitted|prohibited|forbidden|right|entitled)\b|应当|必须|可以|有权|不[得应能可准]?|禁止",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"(?:\b(?:not(?! (?:only|later|less|more))|never|cannot|no longer|(?:prohibited|forbidden) (?:from|to))|n['’]t)"
    r"(?:, [^,;]{1,80},)?(?: (?:be|been|to|an?|\w+ly|allowed|permitted|required|\w+,? or|\w+,))* $"
    r"|^\W*(?:no|neither) [^,;]{1,80} (?:shall|may|must|can|will)(?: be)? $"
    r"|(?:不[得应能可准]|禁止|严禁|无权)[^，,；;。的]{0,30}$|[不未]$|(?:不是|不属于|并非)$",
    re.IGNORECASE,
)
_AFFIRMED = re.compile(
    r"\b(?:shall|must|may|will)(?: be| \w+ly)? $|(?:(?<!不)应当|必须|可以|有权)[^，,；;。不]{0,30}$", re.I
)
_STATED = re.compile(r"\b(?:is|are|was|were|has|have|shall|must|may|will)(?: (?:be|been|an?|\w+ly))* $", re.I)
_WORD = re.compile(rf"[{HAN}]{{2}}|[^\W\d{HAN}]{{3,}}")


def _before_the_verb(claim: str, sentence: str) -> list[str]:
    """The words before each place where the sentence has the claim's first word of substance."""
    if not (verb := _WORD.search(_EMPTY.sub(" ", claim))):
        return []
    stem = re.sub(r"(?<=\w{3})(?:ies|ied|ing|ed|es|[esy])$", "", verb[0])
    places = re.finditer(rf"(?<![a-z]){re.escape(stem)}(?:ies|ied|ing|ed|es|[esy])?(?![a-z])", sentence, re.IGNORECASE)
    return [sentence[max(each.start() - 160, 0) : each.start()] for each in places]


def added(claim: str, sentence: str) -> str | None:
    if _DENIAL.search(claim) and not _NEGATION.search(sentence):
        return "The record has a negation, and the quote has none."
    return None


def _in_words(claim: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])|_", " ", claim)


def contradicted(name: str, holds: bool, sentence: str) -> str | None:
    """For a class or a boolean. It may follow from other words, so only a sentence that has its own can refute it."""
    name, sentence = _in_words(name), " ".join(sentence.split())
    if _NEGATION.search(name) or not (before := _before_the_verb(name, sentence)):
        return None
    if holds and all(map(_DENIED.search, before)):
        return "The quote denies what the record affirms."
    if not holds and all(map(_STATED.search, before)) and not _NEGATION.search(sentence):
        return "The quote affirms what the record denies."
    return None


def reversed_in(claim: str, sentence: str) -> str | None:
    """`claim` is a predicate and its object. Where the sentence has the verb, both must deny it, or neither."""
    claim, sentence = _in_words(claim), " ".join(sentence.split())
    before = _before_the_verb(claim, sentence)
    denied = [_DENIED.search(each) is not None for each in before]
    if before and all(denied) and not _NEGATION.search(claim):
        return "The quote denies what the record affirms."
    verb = _WORD.search(_EMPTY.sub(lambda word: " " * len(word[0]), claim))
    denies = _DENIAL.search(claim, 0, verb.start() if verb else len(claim))
    if before and denies and not any(denied) and all(map(_AFFIRMED.search, before)):
        return "The quote affirms what the record denies."
    return added(claim, sentence)
