"""Where the subject of an English clause begins and ends."""

import re
from typing import NamedTuple

from streams.extraction.duties.drafts import trimmed
from streams.extraction.patterns.prose import Span
from streams.text.lazy import lazy

AFTER_HEAD = re.compile(
    r" (?:of|that|which|who|whose|to|referred|concerned|in|on|at|for|from|with|under|as|by|within|subject to|other than"
    r"|(?:responsible|competent)(?= (?:for|to|in|under|pursuant)\b)|also|then|hereby|further|itself|themselves|each"
    r"|pursuant|wishing|\w+ly|set|laid|made"
    r"|(?!undertaking)\w{2,}(?:ed|ing)(?= (?:an?|the|to|in|by|on|for|with|under|as|from|its|their|such|any|pursuant"
    r"|out)\b|$)"
    r"|seeking|using|making|providing|receiving|holding|having|offering|requesting|performing)\b|[,(]",
    re.IGNORECASE,
)
_RELATIVE = re.compile(r" (?:that|which|who|whose) ")
_PRONOUN = re.compile(r"(?:it|they|he or she|he|she|the latter)\b(?: \w+ly| also| then)? ?$", re.IGNORECASE)
_PREPOSITION = (
    r"(?:if|where|when|whenever|wherever|unless|except|save|in|on|upon|at|by|for|from|to|with|without|within|under"
    r"|after|before|prior|during|until|following|not\w{4,5}standing|subject|pursuant|as|once|should|while|since"
    r"|although"
    r"|though|because|based|given|having|taking|acting|including|however|moreover|furthermore|nevertheless|otherwise"
    r"|thereafter|then|also|no later|not later|so|insofar|provided|irrespective|regardless|only|among|between|through"
    r"|according|despite|together|every \w+ (?:years|months)|each year|\w+(?<!fami)(?<!supp)(?<!Ita)(?<!semb)ly(?=,"
    r"| \w+ ))"
)
OPENER = re.compile(rf"{_PREPOSITION}\b(?!-)", re.IGNORECASE)
_NO_SUBJECT = lazy(
    rf"(?:{_PREPOSITION}|and|or|but|nor|of|points? \(\w+|\w+ subparagraph|which|who|whether|such as|\w+ing (?:the|an?"
    rf"|to|in|on))\b(?!-)",
    re.I,
)
_NOUN_PHRASE = re.compile(
    r"(?:the|an?|each|every|any|all|no|such|that|this|these|those|both|n?either|it|they|he)\b|[A-Z]"
)
_COMMA = re.compile(r"[,:] (?:then,? )?(?:\(\w{1,4}\) )?|,? then ")
_LAST_PHRASE = re.compile(
    r"(?<= )(?:(?:the|an?|each|such|that) (?:(?!the |an? |is |are |event )[\w'’-]+ ){1,4}|(?:[A-Z][\w-]* ){1,3}|it "
    r"|they )$"
)
_ALONE = re.compile(r", ((?!Inc|Ltd|LL[CP]|PLC|N\.A)(?:(?:the|each) (?:(?!and |or )\w+ ){1,2}|(?:[A-Z][a-z]+ ){1,2}))$")
"""With no "and" or "or", it is not the last of a list of subjects."""
_LONGEST_PARTY = 240
_AND = re.compile(" (?:and|or) ")
_AND_THEN_ASIDE = re.compile(" (?:and|or), [^,]+, $")
_ASIDE = lazy(rf"(?<! or)(?<! and), (?={_PREPOSITION}\b(?!-)|which|who)", re.IGNORECASE)
_STRESS = re.compile(r"(?: (?:hereby|further|also|expressly))+ ?$")
_LINK = re.compile(r"(?:[Bb]ut|And|\(\w{1,4}\)) ")
_GOVERNS = re.compile(r"\b(?:to|in|of|with|by|for|on|from|under)$")


class Subject(NamedTuple):
    front: Span
    """What stands before it, such as a condition."""
    words: Span
    aside: Span
    """What stands between it and the modal."""


def is_pronoun(text: str, words: Span) -> bool:
    return _PRONOUN.match(text, *words) is not None


def _start(text: str, start: int, end: int) -> int:
    """Where the subject begins, in the words before a modal."""
    if not OPENER.match(text, start, end):
        alone = _ALONE.search(text, max(start, end - 60), end)
        return alone.start(1) if alone and not _AND_THEN_ASIDE.search(text, start, alone.start(1)) else start
    pieces = [comma.end() for comma in _COMMA.finditer(text, start, end) if comma.end() < end]
    plain = [at for at in pieces if not _NO_SUBJECT.match(text, at, end)]
    if not plain:
        phrase = _LAST_PHRASE.search(text, max(start, end - 90), end)
        return phrase.start() if phrase else end
    at, phrases = plain[-1], [at for at in plain if _NOUN_PHRASE.match(text, at, end)]
    if phrases and ("," in text[at:end] or _AND.search(text, at, end)):
        at = phrases[-1]
    # The earlier members of "the keeper, the owner and the reader", or of "the keeper or, if away, the owner".
    for before in reversed([each for each in plain if each < at]):
        is_member = len(text[before:at].split()) <= 4 and _AND.search(text, at, end)
        if not (is_member or _AND_THEN_ASIDE.search(text, before, at)):
            break
        at = before
    return at


def subject(text: str, start: int, end: int) -> Subject:
    """Of the clause that starts here and has its modal at `end`."""
    start = trimmed(text, start, end)[0]
    start = link.end() if (link := _LINK.match(text, start, end)) else start
    first = _start(text, start, end)
    aside = _ASIDE.search(text, first, end) if text[first:end].rstrip().endswith(",") else None
    last = found.start() if (found := aside or _STRESS.search(text, max(first, end - 40), end)) else end
    return Subject(trimmed(text, start, first), trimmed(text, first, last), trimmed(text, last, end))


def without_relative(text: str, words: Span) -> tuple[Span, Span | None]:
    """In "a keeper who is away", the last three words are a condition."""
    start, end = words
    relative = _RELATIVE.search(text, start + 5, end)
    if relative and not _GOVERNS.search(text, start, relative.start()):
        return trimmed(text, start, relative.start()), (relative.start() + 1, end)
    if end - start > _LONGEST_PARTY and (after := AFTER_HEAD.search(text, start, end)):
        return (start, after.start()), trimmed(text, after.start(), end)
    return words, None
