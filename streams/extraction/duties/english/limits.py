"""The conditions and exceptions in English words."""

import re

from streams.extraction.duties.drafts import Limits, trimmed
from streams.extraction.duties.english import times
from streams.extraction.duties.english.modals import LIFTED
from streams.extraction.patterns.prose import Span
from streams.text.lazy import lazy

_EXCEPTION = r"unless|except(?! that)|save (?:where|as|for|in|to|when|if)|with the exception of|excepting"
_EXCEPTION += rf"|(?<=; ){LIFTED}"
_CONDITION = (
    r"(?:but )?(?:only )?(?:if|where|when|whenever|in the event|in (?:the )?cases? (?:of|where|that|in which|referred)"
    r"|to the extent|in ?so ?far as|(?:for )?(?:as|so) long as|on (?:the )?condition that|provided(?:,? \w+,?)? that)"
    r"|(?:(?<=, )|(?<=^))subject to|only (?:after|with|upon|on)|in the absence of"
    r"|(?:(?:up)?on|at) (?:the |its |their |a )?(?:\w+ )?request(?! (?:under|for|to|referred))"
)
_MARKER = re.compile(rf"(?<![\w-])(?=[abefiopstuw])(?:(?P<exception>{_EXCEPTION})|{_CONDITION})\b", re.IGNORECASE)
_NO_CONDITION = re.compile(
    r"\b(?:even|as|including|particular|especially|and,?|or,?|or, where \w+,|initiative,) \w+$"
    r"|\b(?:of|from|on|about|determine|specify|indicate|decide|assess|verify|check|ascertain) (?:if|where|when)$"
    r"|\bact on$|\b(?:place|point|States?|country|location|area|premises|territory|address) where$|\b(?:time|date"
    r"|day) when$"
)
"""Ends with the marker's first word. After "or", a condition is that of one branch, and stays in the action."""
_HEDGE = re.compile(
    r"(?:if|where|when|to the extent) (?:\w+ly )?(?:applicable|appropriate|necessary|possible|feasible|relevant|any"
    r"|available|required|practicable|needed|known)\b(?! (?:to|for|by|under|in order|law)\b)",
    re.IGNORECASE,
)
_SHORT = re.compile(r"(?:up)?on |at ", re.IGNORECASE)
_REQUEST_END = re.compile(r"request(?: (?:of|by|from) (?:(?:the|an?|any) )?[^,;]{1,50}?(?=[,;]| to | with |$))?", re.I)
_GOES_ON = re.compile(r", (?:and|or|but|including|in particular|such as|which|\w+,|\w+ (?:and|or) )")
_ONLY_A_SUBJECT = re.compile(r" (?:the|an?) \w+(?: \w+)?")
_LONGEST_ASIDE = 12
_ITEM = re.compile(r"\(\w{1,4}\)")
_CONNECTIVE = lazy(
    r"(?:however|moreover|furthermore|nevertheless|in addition|additionally|in particular|also|then|thereafter"
    r"|similarly"
    r"|accordingly|alternatively|finally|therefore|(?:for|to) (?:that|this) (?:purpose|end|effect)|in any (?:case"
    r"|event)|in no \w+"
    r"|under no circumstances|at no time|in (?:so doing|doing so)|in (?:this|that) (?:regard|respect|context)"
    r"|(?:without (?:prejudice|limiting)|notwithstanding|nothwithstanding|in accordance with|pursuant to"
    r"|taking (?:into|account)"
    r"|having regard|by (?:way of )?derogation|in order to|with a view to|in addition to|for the avoidance|as part of"
    r"|to (?!the)"
    r"|on the basis of|based on|acting|including|together with|irrespective|regardless|at its|in its|on behalf).*)$",
    re.IGNORECASE | re.DOTALL,
)


def _limit_end(text: str, marker: re.Match[str], start: int, end: int) -> int:
    """A limit runs to the end, unless it is set between commas or an exception follows it."""
    if hedge := _HEDGE.match(text, marker.start(), end):
        return hedge.end()
    if _SHORT.match(marker[0]) and (request := _REQUEST_END.search(text, marker.start(), end)):
        return request.end()
    comma = text.find(",", marker.end(), end)
    is_set_off = marker.start() == start or text.endswith(", ", start, marker.start())
    if is_set_off and comma > 0 and not marker[0].lower().endswith("that") and not _GOES_ON.match(text, comma, end):
        words = text[marker.end() : comma].split()
        is_short = len(words) <= _LONGEST_ASIDE and not _ONLY_A_SUBJECT.fullmatch(text, marker.end(), comma)
        if len(words) > 1 and (marker.start() == start or is_short):
            return comma
    later = (each for each in _MARKER.finditer(text, marker.end(), end) if each["exception"])
    stop = end if marker["exception"] else next((each.start() for each in later), end)
    semicolon = text.find(";", marker.end(), stop)
    return semicolon if semicolon > 0 and not re.search(r":|\(\w\) ", text[marker.end() : semicolon]) else stop


def within(text: str, start: int, end: int) -> tuple[Span, Limits]:
    """The limits among these words, and the words without the limits that open and close them."""
    start, end = trimmed(text, start, end)
    conditions, exceptions, hedges, at = list[Span](), list[Span](), list[Span](), start
    while marker := _MARKER.search(text, at, end):
        at = marker.end()
        first_word = marker.start() + len(marker[0].partition(" ")[0])
        if not marker["exception"] and _NO_CONDITION.search(text, max(start, marker.start() - 24), first_word):
            continue
        at = _limit_end(text, marker, start, end)
        kind = exceptions if marker["exception"] else hedges if _HEDGE.match(text, marker.start(), end) else conditions
        kind.append(trimmed(text, marker.start(), at))
    spans = sorted([*conditions, *exceptions])
    edges = [start, *[edge for span in spans for edge in span], end]
    deadlines = [each for gap in zip(edges[::2], edges[1::2], strict=True) for each in times.deadlines(text, *gap)]
    for first, last in sorted([*spans, *hedges]):
        if first == start and last < end:
            conditions += [(first, last)] * ((first, last) in hedges)
            start = trimmed(text, last, end)[0]
    for first, last in reversed(spans):
        if last == end and first >= start:
            end = trimmed(text, start, first)[1]
    return (start, max(start, end)), Limits(tuple(conditions), tuple(exceptions), tuple(deadlines))


def in_front(text: str, start: int, end: int) -> Limits:
    """All that stands before a subject limits its duty, except words that only join sentences or give a reason."""
    start, end = trimmed(text, start, end)
    if start >= end or _ITEM.fullmatch(text, start, end):
        return Limits()
    marker, deadline = _MARKER.match(text, start, end), times.DEADLINE.match(text, start, end)
    later = (
        each for each in _MARKER.finditer(text, start + 1, end) if text.endswith((", ", ", and "), start, each.start())
    )
    if marker and not deadline:
        is_exception = bool(marker["exception"])
        others = (each for each in later if bool(each["exception"]) != is_exception)
        cut = next((each.start() for each in others), end)
        words = (trimmed(text, start, cut),)
        return (Limits(exceptions=words) if is_exception else Limits(conditions=words)) + in_front(text, cut, end)
    cut = next((each.start() for each in later), end)
    if deadline:
        return Limits(deadlines=tuple(times.deadlines(text, start, cut))) + in_front(text, cut, end)
    comma = text.find(", ", start, cut)
    if comma > 0 and comma - start < 24 and _CONNECTIVE.match(text, start, comma):
        return in_front(text, comma, end)
    words = (trimmed(text, start, cut),)
    own = Limits(deadlines=tuple(times.deadlines(text, start, cut)))
    return (own if own.deadlines or _CONNECTIVE.match(text, *words[0]) else Limits(words)) + in_front(text, cut, end)
