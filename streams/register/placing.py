"""Finds words in a document's text, whatever their spacing and quotation marks."""

import re
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from streams.catalog.duties import FoundDuty, Kind, Words
from streams.extraction.duties.deadlines import deadline
from streams.extraction.duties.document import in_its_provision
from streams.structure.provisions.tree import Span, Tree

_QUOTES = "'\"‘’“”"
_MOST = 200
"""How many occurrences are weighed."""


def occurrences(text: str, words: str, within: Span | None = None) -> list[Words]:
    letters = [f"[{_QUOTES}]" if each in _QUOTES else re.escape(each) for each in words if not each.isspace()]
    found = re.compile(r"\s*+".join(letters)).finditer(text, *(within or (0, len(text)))) if letters else ()
    return [Words(each[0], *each.span()) for each in islice(found, _MOST)]


def nearest(text: str, words: str, near: int, spans: Sequence[Span] | None = None) -> Words | None:
    found = (each for span in ([None] if spans is None else spans) for each in occurrences(text, words, span))
    return min(found, key=lambda each: abs(each.start_pos - near), default=None)


def placed_anew(duty: FoundDuty, text: str, tree: Tree, spans: Sequence[Span] | None) -> FoundDuty | None:
    """The duty where all its words stand in this text, if they do. Its action must stand within `spans`."""
    if not (action := nearest(text, duty.action.text, duty.action.start_pos, spans)):
        return None
    shift = action.start_pos - duty.action.start_pos

    def moved(words: Words) -> Words:
        start, end = words.start_pos + shift, words.end_pos + shift
        if start >= 0 and text[start:end] == words.text:
            return Words(words.text, start, end)
        margin = len(words.text) + 2 * abs(words.start_pos - duty.action.start_pos) + 100
        if found := nearest(text, words.text, start, [(max(action.start_pos - margin, 0), action.end_pos + margin)]):
            return found
        raise LookupError

    try:
        found = replace(
            duty,
            action=action,
            modal=moved(duty.modal),
            party=duty.party and moved(duty.party),
            lead_in=tuple(map(moved, duty.lead_in)),
            conditions=tuple(map(moved, duty.conditions)),
            exceptions=tuple(map(moved, duty.exceptions)),
            deadlines=tuple(deadline(moved(each.words)) for each in duty.deadlines),
            penalties=() if shift else duty.penalties,
            start_pos=max(duty.start_pos + shift, 0),
            end_pos=min(duty.end_pos - duty.action.end_pos + action.end_pos, len(text)),
        )
    except LookupError:
        return None
    return in_its_provision(found, tree)


def whole(words: Words, kind: Kind) -> FoundDuty:
    """A duty that is these words and no more, as one that a person adds."""
    start, end = words.start_pos, words.end_pos
    return FoundDuty(
        kind=kind, modal=Words("", start, start), action=words, start_pos=start, end_pos=end, origin="person"
    )
