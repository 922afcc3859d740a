"""Which duty of a text each review belongs to, after a new run or in a new version. Pure."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from streams.catalog.duties import FoundDuty, Unread
from streams.extraction.duties.document import in_its_provision
from streams.register import placing
from streams.register.keys import content, parts
from streams.structure.comparison.differences import Difference
from streams.structure.comparison.words import wording
from streams.structure.provisions.tree import Span, Tree
from streams.text.keywords import content_terms
from streams.text.numerals import CHINESE

_ALIKE, _ALIKE_ANYWHERE = 0.4, 0.6
"""How many of their terms two duties share if one is the other reworded: in paired clauses, and with no such guide."""
_NUMBER = re.compile(rf"\d+|[{CHINESE}]+|\([a-z]{{1,4}}\)")


class Text(NamedTuple):
    """The document that reviews are matched to."""

    text: str
    tree: Tree
    duties: Mapping[str, FoundDuty]
    unread: Sequence[Unread]


class Match(NamedTuple):
    key: str | None
    """None if the text has the duty's words, but the run did not read a duty from them."""
    duty: FoundDuty
    is_same: bool


def _terms(duty: FoundDuty) -> frozenset[str]:
    """The action counts twice, since the duties of one sentence share all else."""
    own = content_terms(duty.action.text)
    return frozenset([*content_terms(" ".join(each.text for each in parts(duty))), *[f"{term}!" for term in own]])


def _likeness(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _unnumbered(duty: FoundDuty) -> list[str]:
    return [duty.kind, *[wording(_NUMBER.sub("0", each.text)) for each in parts(duty)]]


class Matcher:
    """With `pairs`, from the comparison of two versions, a duty is looked for only where its clause went."""

    def __init__(self, new: Text, pairs: Sequence[Difference] | None = None) -> None:
        self._new, self._pairs = new, pairs
        self._free = dict(new.duties)
        self._by_content: defaultdict[str, list[str]] = defaultdict(list)
        for key in new.duties:
            self._by_content[key.partition("-")[0]].append(key)
        self._terms: dict[str, frozenset[str]] = {}

    def match(self, old: Mapping[str, FoundDuty], wanted: Sequence[str]) -> dict[str, Match]:
        """For those of `wanted` that are still there. The others of `old` keep their own successors from them."""
        found = {name: match for name, duty in old.items() if (match := self._same(duty) or self._renumbered(duty))}
        left = [name for name in wanted if name not in found]
        found |= {name: match for name in left if (match := self._as_added(old[name]))}
        scored = [(*each, name) for name in left if name not in found for each in self._alike(old[name])]
        for _, key, name in sorted(scored, reverse=True):
            if name not in found and key in self._free:
                found[name] = Match(key, self._free.pop(key), False)
        found |= {name: match for name in left if name not in found and (match := self._unread(old[name]))}
        return {name: found[name] for name in wanted if name in found}

    def _spans(self, duty: FoundDuty) -> list[Span] | None:
        """Where its clause went. None for anywhere."""
        if self._pairs is None:
            return None
        places = ((each.old_place, each.new_place) for each in self._pairs)
        paired = (new for old, new in places if old and new and old.start_pos <= duty.start_pos < old.end_pos)
        return [(each.start_pos, each.end_pos) for each in paired]

    def _candidates(self, duty: FoundDuty, keys: Sequence[str]) -> list[str]:
        spans, free = self._spans(duty), [key for key in keys if key in self._free]
        if spans is None:
            return free
        return [key for key in free if any(start <= self._free[key].start_pos < end for start, end in spans)]

    def _same(self, duty: FoundDuty) -> Match | None:
        def distance(key: str) -> tuple[bool, int]:
            other = self._free[key]
            is_elsewhere = self._pairs is None and other.pinpoint != duty.pinpoint
            return is_elsewhere, abs(other.start_pos - duty.start_pos) if self._pairs is None else other.start_pos

        key = min(self._candidates(duty, self._by_content.get(content(duty), ())), key=distance, default=None)
        return Match(key, self._free.pop(key), True) if key else None

    def _renumbered(self, duty: FoundDuty) -> Match | None:
        """The same but for the numbers of the provisions that it cites."""
        pairs = self._pairs or ()
        edits = (edit.old_place for pair in pairs for edit in pair.edits if edit.kind != "reference")
        spans = [(each.start_pos, each.end_pos) for each in parts(duty)]
        if not pairs or any(at.start_pos < end and start < at.end_pos for at in edits if at for start, end in spans):
            return None
        own = _unnumbered(duty)
        key = next((key for key in self._candidates(duty, [*self._free]) if _unnumbered(self._free[key]) == own), None)
        return Match(key, self._free.pop(key), True) if key else None

    def _as_added(self, duty: FoundDuty) -> Match | None:
        return self._in_the_text(duty) if duty.origin == "person" else None

    def _in_the_text(self, duty: FoundDuty) -> Match | None:
        placed = placing.placed_anew(duty, self._new.text, self._new.tree, self._spans(duty))
        return Match(None, placed, True) if placed else None

    def _alike(self, duty: FoundDuty) -> list[tuple[float, str]]:
        own, least = _terms(duty), _ALIKE_ANYWHERE if self._pairs is None else _ALIKE
        keys = self._candidates(duty, [*self._free])
        self._terms |= {key: _terms(self._free[key]) for key in keys if key not in self._terms}
        return [(score, key) for key in keys if (score := _likeness(own, self._terms[key])) >= least]

    def _unread(self, duty: FoundDuty) -> Match | None:
        """The run found no such duty. Its words may be there all the same, or reworded in a sentence that gave none."""
        if (self._pairs is None or not self._new.duties) and (match := self._in_the_text(duty)):
            return match
        own, spans = _terms(duty), self._spans(duty)
        sentences = [
            placing.whole(each.sentence, duty.kind)
            for each in self._new.unread
            if spans is None or any(start <= each.sentence.start_pos < end for start, end in spans)
        ]
        best = max(sentences, key=lambda each: _likeness(own, _terms(each)), default=None)
        if best and _likeness(own, _terms(best)) >= _ALIKE_ANYWHERE:
            return Match(None, in_its_provision(best, self._new.tree), False)
        return None
