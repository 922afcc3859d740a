"""Reads the duties of an English sentence, and tells what its list is to them."""

import re
from dataclasses import replace

from streams.extraction.duties.drafts import Context, Draft, IsActor, Limits, ListRole, roles, trimmed
from streams.extraction.duties.english import limits, parties, subjects
from streams.extraction.duties.english.clauses import Clause, main_clauses
from streams.extraction.duties.english.modals import modals
from streams.extraction.duties.english.statements import Statements
from streams.extraction.patterns.prose import Span

_PROVISO = re.compile(r"(?P<condition>provided)|except|save")
_CONSEQUENCE = re.compile(r"which|whereupon")
_THING = re.compile(r"(?:the|an?|any) ", re.IGNORECASE)
_OWN_SUBJECT = re.compile(r"(?i:the|an?|each|it|they|no|any|such)\b|[A-Z]\w+ ?$|$")
_NESTS = re.compile(r"\b(?:that|which|who|whether|where|if|as|to)\b")
_FOLLOWING = re.compile(r"\bfollowing\b(?! (?:the|an?|that|its|receipt)\b)")
_ONE_OF = re.compile(r"\b(?:(?:one|any|either|one or more) of the following|either\W*$)")
_OR = re.compile(r"[;,] or\W*$")
_LONGEST_PARTY = 12
"""In words, of a lead-in that is only a subject."""
_WINDOW = 100_000
"""A longer search would hold up every other thread."""


class English:
    def __init__(self, text: str, is_actor: IsActor, lays_down_rules: bool) -> None:
        self._text, self._is_actor = text, is_actor
        self._statements = Statements(text, is_actor, lays_down_rules)

    def duties(self, sentence: Span, context: Context) -> list[Draft]:
        text, found = self._text, list[Draft]()
        actor, front = None, Limits()
        for clause in main_clauses(text, *sentence):
            own, proviso = Limits(), _PROVISO.search(clause.link)
            if clause.shares_subject and actor:
                own = limits.within(text, clause.start, clause.modal.start)[1]
            else:
                speaker = parties.leading_actor(text, sentence[0], clause.start, self._is_actor)  # Agrees that it will.
                actor = self._statements.actor(clause, (actor and actor.party) or speaker or context.party)
                if not clause.link or actor.limits.conditions or (clause.link.startswith(";") and not proviso):
                    front = actor.limits
                else:  # Where it rains, the keeper shall close and the reader shall leave.
                    own = replace(front, deadlines=())
            if found and proviso:
                words = (trimmed(text, clause.start - len(clause.link), clause.end),)
                found[-1] = found[-1].limited(Limits(words) if proviso["condition"] else Limits(exceptions=words))
            if _CONSEQUENCE.search(clause.link):
                own += Limits((trimmed(text, sentence[0], clause.start),))
            if draft := self._statements.duty(clause, actor, trimmed(text, *sentence)):
                found.append(draft.limited(own))
        return self._sharing_a_list(found, sentence)

    def _sharing_a_list(self, found: list[Draft], sentence: Span) -> list[Draft]:
        """In "A may ask and B shall erase where one of the following applies:", the grounds are those of both."""
        if len(found) < 2 or self._text[sentence[1] - 1] not in ":—":
            return found
        role = self.role(sentence, found[-1].limits)
        if role.part != "conditions" or not role.limit or role.limit in found[0].limits.conditions:
            return found
        return [*[each.limited(Limits((role.limit,))) for each in found[:-1]], found[-1]]

    def item(self, words: Span) -> tuple[Span, Limits, int]:
        text, (start, end) = self._text, words
        for clause in main_clauses(text, start, end):
            if clause.link.startswith(";") or text[start : clause.start].rstrip().endswith(";"):
                end = text.rfind(";", start, clause.start) + 1
                break
            if not clause.link and self._is_a_sentence(clause):
                return (start, start), Limits(), start
        action, found = limits.within(text, start, end)
        # A time within a thing that is listed, such as "the consent given before its withdrawal", is no deadline.
        return action, replace(found, deadlines=()) if _THING.match(text, action[0]) else found, end

    def _is_a_sentence(self, clause: Clause) -> bool:
        """Unlike "the period for which the data may be stored"."""
        text, modal = self._text, clause.modal
        start, end = subjects.subject(text, clause.start, modal.start).words
        return not (modal.is_weak or _NESTS.search(text, start, modal.start)) and bool(
            _OWN_SUBJECT.match(text, start, end)
        )

    def context(self, lead_in: Span) -> Context:
        text, (start, end) = self._text, trimmed(self._text, *lead_in)
        modal = next(modals(text, start, end), None)
        front, words, _ = subjects.subject(text, start, modal.start if modal else end)
        found = limits.in_front(text, *front)
        party, relative = subjects.without_relative(text, words)
        name = text[slice(*party)]
        if not modal and parties.names_an_actor(name, self._is_actor) and len(name.split()) <= _LONGEST_PARTY:
            return Context(party, found + Limits((relative,) if relative else ()))
        return Context(None, found + limits.within(text, modal.end if modal else words[0], end)[1])

    def role(self, lead_in: Span, found: Limits) -> ListRole:
        text, (start, end) = self._text, trimmed(self._text, *lead_in)
        for role, (first, last) in roles(found):
            is_open = last == end and not _FOLLOWING.search(text, start, first)
            if first >= start and (is_open or _FOLLOWING.search(text, first, last)):
                return role
        return ListRole("action")

    def is_choice(self, lead_in: Span, items: list[Span]) -> bool:
        ends = (_OR.search(self._text, max(start, end - 8), end) for start, end in items[:-1])
        return _ONE_OF.search(self._text, *lead_in) is not None or any(ends)

    def modal(self, words: Span) -> Span | None:
        windows = range(words[0], words[1], _WINDOW)
        found = (each for at in windows for each in modals(self._text, at, min(at + _WINDOW + 50, words[1])))
        return next(((each.start, each.end) for each in found if not each.is_weak), None)
