"""Cuts an English sentence into its main clauses, one for each modal that is not in a clause within another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.extraction.duties.english.modals import ADVERBS, Modal, modals

_DETERMINER = r"(?:the|an?|each|every|any|all|no|such|that|this|these|those|both|n?either|it|they|he|she|its|their)"
_WITHIN = (
    r"(?:that|which|who|whom|whose|as|if|where|when|whenever|whether|unless|until|how|what|whichever|than|because"
    r"|after|before)"
)
_RIGHT_BEFORE = re.compile(
    rf"\b(?:that|which|who|whom|as|what|whichever) {ADVERBS}$|\b(?:which|who|that), [^,]+, $", re.I
)
_OWN_SUBJECT = re.compile(rf"\b(?i:{_WITHIN}),? (?:(?i:{_DETERMINER})\b|[A-Z]|\w+s )[^,;]{{0,70}}$")
_PLAINLY_WITHIN = re.compile(
    r"\bsuch [^,;]{1,60} as (?:the|an?|[A-Z])[^,;]{1,40}$|\bwhich (?:(?:the|an?) \w+|[A-Z]\w+) $"
)
_HAS_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|does|do|fails?|referred|laid|set out|provided for)\b")
_SHARED = re.compile(
    rf"(?:,? (?:and/or|and|or|but|nor)|,)(?:,? (?:(?:if|where|when|unless|in|at|on|upon|as|to|for|with\w*) [^,;]+,"
    rf"|[^,;]{{1,60}},))? "
    rf"{ADVERBS}$",
    re.IGNORECASE,
)
_STRONG_LINK = re.compile(
    r"[;:] (?:(?:and|or|but) )?(?:\(\w{1,4}\) )?(?:provided(?:,? (?:however|further|always),?)? that,? )?"
    r"|,? (?:provided(?:,? (?:however|further|always),?)?|except|save) that,? |,? (?:in which (?:case|event)"
    r"|(?:failing|following|after) which|whereupon),? |, (?:and|but|or|nor),? (?:\(\w{1,4}\) )?",
    re.IGNORECASE,
)
_WEAK_LINK = re.compile(rf" (?i:and|but|or|nor),? (?=(?i:{_DETERMINER}|if|where|when|in|upon)\b|[A-Z])")
_REPORTING = re.compile(
    r"\b(?:agrees?|agreed|acknowledges?|covenants?|understood|understands?|undertakes?|warrants?|clarified"
    r"|declares?)(?: \w+)? that,? "
    r"(?:\(\w{1,4}\) )?|\bas follows: |(?<=[a-z0-9)])\.? (?=(?:The|It|Where|When|If|Each"
    r"|An?(?= [a-z]{3})) (?-i:[a-zA-Z]))"
)
_SECOND_SUBJECT = re.compile(r",? and ((?:the )?[A-Z]\w+(?: [A-Z]\w+)?) (?:hereby |further |also )?$")
_STATES = re.compile(r"(?<!that )(?<!which )\b(?:hereby|represents|warrants|acknowledges|waives|accepts|agrees)\b")
_INLINE_LIST = re.compile(r":|\b(?:If|Where|When)\b[^;]{0,80} \((?:a|i|1)\) ")
_OPEN_CLAUSE = re.compile(r"\b(?:that|which|who|whether|if|where|unless)\b", re.IGNORECASE)
_CONDITION = re.compile(
    r"(?:\(\w{1,4}\) )?(?:if|unless|where|when(?:ever)?|should|to the extent|in the event|in case|[as][so] long as)\b",
    re.I,
)
_NEW_SUBJECT = re.compile(rf", (?:then,? )?(?:{_DETERMINER}\b|[A-Z])")
_MOST_MODALS = 16


class Clause(NamedTuple):
    start: int
    modal: Modal
    end: int
    link: str
    """The words that join it to the clause before, in small letters."""
    shares_subject: bool


def _is_within(text: str, start: int, modal: Modal, is_last: bool) -> bool:
    """A sentence's last modal is its main one, unless a word such as "which" stands right before it."""
    near = max(start, modal.start - 90)
    if _RIGHT_BEFORE.search(text, near, modal.start):
        return True
    if is_last:
        return _PLAINLY_WITHIN.search(text, near, modal.start) is not None
    opened = _OWN_SUBJECT.search(text, near, modal.start)
    return opened is not None and not _HAS_VERB.search(text, opened.start(), modal.start)


def _is_in_front(text: str, start: int, modal: Modal, last: Modal) -> bool:
    """As the first is in "If a lien shall be filed, the Tenant shall pay it"."""
    is_open = _CONDITION.match(text, start) and not _NEW_SUBJECT.search(text, start, modal.start)
    return bool(is_open and _NEW_SUBJECT.search(text, modal.end, last.start))


def _opening(text: str, start: int, end: int) -> int:
    """Past "the Tenant agrees that", and past a heading that has run into the sentence."""
    frames = [frame.end() for frame in _REPORTING.finditer(text, start, end)]
    joined = _SECOND_SUBJECT.search(text, max(start, end - 50), end)
    if joined and _STATES.search(text, start, joined.start()):
        frames.append(joined.start(1))
    semicolon = text.rfind("; ", start, end)
    parts_clauses = semicolon >= 0 and not _INLINE_LIST.search(text, start, semicolon)
    return max([start, *frames, semicolon + 2 if parts_clauses else start])


def _link(text: str, after: int, modal: Modal) -> re.Match[str] | None:
    """The words that end the clause before and begin this modal's, if it has a subject of its own."""
    strong = [*_STRONG_LINK.finditer(text, after, modal.start)]
    stops = [each for each in strong if each[0].strip(", ").lower() not in ("and", "or", "nor")]
    # In "; if he is ill, or away, the keeper shall", the clause starts at the semicolon.
    if found := stops[-1:] or strong[-1:]:
        return found[0]
    weak = [*_WEAK_LINK.finditer(text, after, modal.start)]
    if not weak or _OPEN_CLAUSE.search(text, after, weak[-1].start()):
        return None
    is_pair = len(weak) > 1 and len(text[weak[-2].end() : weak[-1].start()].split()) <= 2
    return weak[-2] if is_pair else weak[-1]


def _goes_on_within(text: str, main: Modal, modal: Modal, joined: re.Match[str]) -> bool:
    """As "will" does in "shall say that it has been or will be made"."""
    is_other = modal.is_weak != main.is_weak or (modal.kind != main.kind and joined[0].strip() == "or")
    return is_other and _OPEN_CLAUSE.search(text, main.end, modal.start) is not None


def main_clauses(text: str, start: int, end: int) -> Iterator[Clause]:
    found = [*modals(text, start, end)][:_MOST_MODALS]
    shared = [_SHARED.search(text, max(start, each.start - 120), each.start) for each in found]
    last: Clause | None = None
    within = False
    for at, modal in enumerate(found):
        joined = shared[at] if at else None
        if joined and joined[0].startswith(",") and not re.match(r", (?:and|or|but|nor)|, $", joined[0], re.I):
            joined = None  # An aside after a subject of its own.
        if joined and last and _goes_on_within(text, last.modal, modal, joined):
            continue
        if joined and (last or (within and joined[0] != ", ")):
            if last and not (within and modal.kind == found[at - 1].kind != last.modal.kind):
                yield last._replace(end=joined.start())
                last, within = Clause(joined.start(), modal, end, joined[0].lower(), True), False
        elif not last:
            opening = _opening(text, start, modal.start)
            is_last = all(shared[at + 1 :])
            within = _is_within(text, opening, modal, is_last)
            within = within or (not is_last and _is_in_front(text, opening, modal, found[-1]))
            last = None if within else Clause(opening, modal, end, "", False)
        else:
            link = _link(text, last.modal.end, modal)
            within = not link or _is_within(text, link.end(), modal, False)
            if link and not within:
                yield last._replace(end=link.start())
                last = Clause(_opening(text, link.end(), modal.start), modal, end, link[0].lower(), False)
    if last:
        yield last
