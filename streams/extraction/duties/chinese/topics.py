"""Whom or what a Chinese sentence is about so far. A subject that is left out is that of an earlier clause."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from streams.extraction.duties.chinese import limits, parties
from streams.extraction.duties.chinese.clauses import LISTED, after_opening
from streams.extraction.duties.drafts import Limits
from streams.extraction.patterns.prose import Span

_THING = re.compile(
    r"(?![对在除经未因自]).*(?:订立|签订|作出|制定|提供|收集|出具)的[^的]{0,8}(?:合同|协议|决定|制度|信息|文件|材料"
    r"|数据)"
)
_OUTCOME = re.compile(r"由(?!于)|(?:并?处(?![理分置于在])|给予|没收|责令|吊销).*(?<!的)$")
_ADVERBIAL = re.compile(r"[对向在就因为从于经]|自(?![然治])|未经|依[照据]|根据|按照|.*(?:[时后前内中下]|期间)$")
_ENDS_IN_A_NOUN = re.compile("的.{2,6}(?<![时后前内中下间])$")
_FURTHER = re.compile(
    r"给|造成|情节|逾期|拒不|构成|没?有违法|违法所得|协商不成|调解不成|致使|导致|仍|数额|后果|经.{0,12}[不仍后]"
)
"""A condition that adds to those before the semicolon, where others take their place."""


class Subject(NamedTuple):
    party: Span | None
    thing: Span | None
    limits: Limits = Limits()


class Topics:
    """Give it the clauses of one sentence, in order."""

    def __init__(self, text: str, party: Span | None) -> None:
        self._text = text
        self.party = party
        self.authority: Span | None = None
        """Named after 由: who punishes."""
        self._thing: Span | None = None
        self._first_conditions: tuple[Span, ...] | None = None

    def _is_only_party(self, clause: Span) -> bool:
        """Not 甲方聘请乙方的员工, which tells what a party does."""
        return parties.leading(self._text, *clause) in (None, clause) and parties.is_party(self._text, *clause)

    def note(self, clauses: Sequence[Span]) -> None:
        text = self._text
        for first, end in clauses:
            start = after_opening(text, first, end)
            if text.startswith("由", start):
                self.authority = parties.leading(text, start + 1, end) or self.authority
            elif party := (start, end) if self._is_only_party((start, end)) else parties.leading(text, start, end):
                self.party, self._thing = party, None

    def leading_up(self, clauses: Sequence[Span], opens_part: bool, is_carried: bool = False) -> Limits:
        """Notes the clauses before a modal's, and returns the limits that they set. Semicolons part a sentence."""
        text, earlier = self._text, self.party
        self.note(clauses)
        kept = [each for each in clauses if not self._is_only_party(each) and not _OUTCOME.match(text, *each)]
        if kept and not any(limits.is_condition(text, each) for each in kept):
            if _THING.fullmatch(text, *kept[0]):
                self._thing = kept.pop(0)
            elif is_carried and self.party and self.party[0] == kept[0][0] and self.party[1] < kept[0][1]:
                kept[0] = self.party[1], kept[0][1]  # 协商一致 in 甲方与乙方协商一致，可以….
        found = limits.in_front(text, kept)
        if self._first_conditions is None:
            self._first_conditions = found.conditions
            return found
        return Limits(self._still_holding(kept, self.party == earlier)) + found if opens_part else found

    def _still_holding(self, clauses: Sequence[Span], is_same_party: bool) -> tuple[Span, ...]:
        """Of the conditions of the sentence's first part."""
        text, first = self._text, self._first_conditions or ()
        if not clauses:
            return first if is_same_party else ()
        if (is_same_party and _FURTHER.match(text, clauses[0][0])) or any(LISTED.search(text, *each) for each in first):
            return first
        # In "A，甲同意的，…；甲不同意的，…", A holds for both parts.
        opening = text[clauses[0][0] : clauses[0][0] + 3]
        cuts = ((start, text.find(f"，{opening}", start, end)) for start, end in first)
        return tuple(each for each in cuts if each[1] > 0 and not text.startswith(opening, each[0]))

    def subject(self, start: int, end: int) -> Subject:
        """What the words between a comma and a modal name, and the limits among them."""
        text = self._text
        if start >= end:
            return Subject(None if self._thing else self.party, self._thing)
        if parties.is_party(text, start, end):
            self.party, self._thing = (start, end), None
            return Subject(self.party, None)
        party = parties.leading(text, start, end)
        rest = party[1] if party else start
        if self._names_a_thing(rest, end, bool(party)):
            self._thing = start, end
            return Subject(None, self._thing)
        self.party, self._thing = party or self.party, None
        return Subject(self.party, None, limits.before_modal(text, rest, end))

    def _names_a_thing(self, start: int, end: int, follows_party: bool) -> bool:
        """As in 甲方支付的费用不得, but not in 甲方在收到通知后应当 or in 甲方转让权利应当."""
        text = self._text
        if _ADVERBIAL.match(text, start, end):
            return follows_party and text[start] != "对" and _ENDS_IN_A_NOUN.search(text, start, end) is not None
        return not follows_party or "的" in text[start:end] or end - start <= 3
