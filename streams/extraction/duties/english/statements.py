"""The duty that one main clause states, if it states one."""

import re
from typing import NamedTuple

from streams.catalog.duties import Kind
from streams.extraction.duties.drafts import Draft, IsActor, Limits, trimmed
from streams.extraction.duties.english import limits, parties, subjects
from streams.extraction.duties.english.clauses import Clause
from streams.extraction.duties.english.modals import binds_nobody, passive_end
from streams.extraction.duties.english.verbs import is_deed, verb_after_aside
from streams.extraction.patterns.prose import Span

_NOBODY = re.compile(r"(?P<no>no )(?!later)|neither |none of ", re.IGNORECASE)
_INVERTED = re.compile(r"\b(?:in no (?:event|case|circumstances?)|under no circumstances?|at no time|nor),? $", re.I)
_INVERTED_SUBJECT = re.compile(r" ((?:the |any |either )?(?:[A-Z]\w+(?: [A-Z]\w+)?|\w+)) ")
_NO_THING = re.compile(r"(?:there|this|that|I)\b(?! \w)|nothing\b", re.IGNORECASE)
_IT_IS = re.compile(r" be (?!responsible|able|accountable|competent)|(?<=prohibited)|(?<=prohibited to)")
"""After these, "it" stands for nobody."""
_WHEN = re.compile(r"(?:after|before|during|upon|following|having(?! regard))\b")
_DEFINES = re.compile(r"['’\"”] means\b|^[A-Z][\w -]{1,60} means (?!of)")
_FOR_WHOM = re.compile(r" for (.{3,240}?),? to (?=[a-z])")
_WHOSE = re.compile(r" ((?:[^,;]|, (?!with|in |on |at |if |where )){3,160}?)(?:,? to (?=[a-z])| ?(?=[:—]))")
_INFINITIVE = re.compile(r"(?:agree|undertake|covenant)s?, [^,;]+, to ")
_SECOND_VERB = re.compile(r" (?:does|[a-z]+[^s ]s) (?:[^;]* )?and (?:hereby |further )?$")
"""As in "the Tenant accepts the risk and agrees to pay"."""
_NEGATION = re.compile(r"(?:not|never|no longer) (?!only|later)", re.IGNORECASE)
_LAWFUL = re.compile(r"be (?:lawful|competent|permitted|allowed|permissible)\b")
_PLAIN = re.compile(r"(?:shall|must|may|will|cannot)(?!.* (?:be|have)\b).*", re.IGNORECASE)
_DESCRIBES = re.compile(
    r"(?:\w+ly |also )?(?:be|have|include|contain|comprise|consist|cover|exceed|commence|end|take place)\b"
)
_HANDED_OVER = re.compile(
    r"be (?:\w+ly )?(?:informed|notified|reported|transmitted|submitted|sent|forwarded|published|communicated"
    r"|made (?:publicly )?(?:available|public)|paid|consulted)\b"
)
_QUALIFIED = re.compile(
    r"be (?:\w+ly )?(?:certified|registered|licensed|accredited|bound|established|authori[sz]ed|represented"
    r"|composed|qualified|trained)\b"
)
"""One who "shall be informed" is not the one who is bound, but one who "shall be registered" is."""
_PARTY_TO_A_CONTRACT = re.compile(r"[A-Z]|\b(?:party|parties|you|we)$")
_LONGEST_LINK = 8
_LONGEST_UNKNOWN = 6
"""In words, of a subject that only its verb shows to be a party."""


class Actor(NamedTuple):
    """What a clause says before its modal. The next clause may share it."""

    subject: Span
    party: Span | None
    limits: Limits
    is_negative: bool = False


class _Predicate(NamedTuple):
    kind: Kind
    party: Span | None
    """One that is named after the modal."""
    aside: Span
    verb: int


class Statements:
    def __init__(self, text: str, is_actor: IsActor, lays_down_rules: bool) -> None:
        self._text, self._is_actor, self._lays_down_rules = text, is_actor, lays_down_rules

    def actor(self, clause: Clause, carried: Span | None) -> Actor:
        """`carried` is the party of the clause, sentence or lead-in before."""
        text, modal = self._text, clause.modal
        front, words, aside = subjects.subject(text, clause.start, modal.start)
        between = limits.in_front(text, *aside) if _WHEN.match(text, *aside) else limits.within(text, *aside)[1]
        found = limits.in_front(text, *front) + between
        if words[0] == words[1]:
            is_meant = carried or _INVERTED.search(text, clause.start, modal.start)
            return Actor(words, carried, found) if is_meant else Actor(front, None, Limits())
        if subjects.is_pronoun(text, words):
            named = parties.antecedent(text, front, self._is_actor) or carried
            return Actor(words, None if _IT_IS.match(text, modal.end) else named, found)
        nobody = _NOBODY.match(text, *words)
        party, relative = subjects.without_relative(text, words)
        if not relative and _SECOND_VERB.search(text, words[0], modal.start):
            words = party = parties.leading_actor(text, *words, self._is_actor) or words
        if not parties.names_an_actor(text[slice(*party)], self._is_actor):
            return Actor(words, None, found, bool(nobody))
        if nobody and nobody["no"]:
            party = nobody.end(), party[1]
        return Actor(words, party, found + Limits((relative,) if relative else ()), bool(nobody))

    def _predicate(self, clause: Clause, actor: Actor) -> _Predicate | None:
        text, modal, end = self._text, clause.modal, clause.end
        kind, start, party = modal.kind, modal.end, None
        if _INVERTED.search(text, max(modal.start - 30, 0), modal.start):
            named = _INVERTED_SUBJECT.match(text, start, end)
            if not (named and parties.names_an_actor(named[1], self._is_actor)):
                return None
            kind, start, party = "must_not", named.end(1), named.span(1)
        elif kind == "must_not" and (whom := _FOR_WHOM.match(text, start, end)):
            start, party = whom.end(), whom.span(1)
        elif kind == "must" and text.endswith(" of", modal.start, start):  # It is the duty of the keeper to close.
            whose = _WHOSE.match(text, start, end)
            if not (party := parties.leading_actor(text, start + 1, end, self._is_actor)):
                return None
            start, party = (whose.end(), whose.span(1)) if whose else (party[1], party)
        verb = verb_after_aside(text, start, end) or trimmed(text, start, end)[0]
        if infinitive := _INFINITIVE.match(text, modal.start, end):
            verb = infinitive.end()
        aside = start, verb
        if kind in ("must", "may") and (negation := _NEGATION.match(text, verb, end)):
            kind, verb = "must_not", negation.end()
        elif kind == "must" and _LAWFUL.match(text, verb, end):
            kind = "may"
        return _Predicate("must_not" if actor.is_negative else kind, party, aside, verb) if kind else None

    def duty(self, clause: Clause, actor: Actor, sentence: Span) -> Draft | None:
        text, modal, subject = self._text, clause.modal, actor.subject
        is_no_rule = _NO_THING.match(text, *subject) or _DEFINES.search(text[sentence[0] : modal.start])
        if is_no_rule or not (predicate := self._predicate(clause, actor)):
            return None
        kind, verb, end = predicate.kind, predicate.verb, clause.end
        is_plain = _PLAIN.fullmatch(text, modal.start, modal.end) is not None
        if is_plain and binds_nobody(text, verb, end, kind):
            return None
        action, own = limits.within(text, verb, end)
        aside = limits.within(text, *predicate.aside)[1]
        own = aside + own
        if predicate.aside[1] == verb and verb - predicate.aside[0] - aside.length > _LONGEST_LINK:
            action = trimmed(text, predicate.aside[0], max(action[1], verb))  # It says more than its limits do.
        passive = passive_end(text, verb, end) if is_plain or kind == "must" else None
        acts = not passive and not _DESCRIBES.match(text, verb, end)
        if passive:
            party = parties.agent(text, passive, action[1], self._is_actor)
            party = party or (actor.party if _QUALIFIED.match(text, verb, end) else None)
        else:
            name = text[slice(*subject)]
            is_unknown = 0 < len(name.split()) <= _LONGEST_UNKNOWN and not subjects.is_pronoun(text, subject)
            is_name = (acts and parties.is_proper_name(name)) or (is_unknown and is_deed(text, verb, end))
            party = predicate.party or actor.party or (subject if is_name else None)
        if not self._binds(clause, party):
            return None

        lead_in: tuple[Span, ...] = ()
        is_task = predicate.party and kind == "must" and not subjects.is_pronoun(text, subject)
        if party is None or is_task or (passive and party != actor.party):  # The subject is part of what is to be done.
            last = action[1] if action[1] > action[0] else (predicate.party or modal)[1]
            action = modal.start if clause.shares_subject else subject[0], last
            lead_in = (subject,) if clause.shares_subject else ()
        is_ban = modal.kind == "must_not" and not is_plain
        is_owed = kind == "must" and (own.deadlines or (passive and (actor.party or _HANDED_OVER.match(text, verb))))
        stands_alone = party or is_ban or is_owed or (acts and subjects.is_pronoun(text, subject))
        return Draft(kind, modal[:2], party, action, sentence, actor.limits + own, lead_in, not stands_alone)

    def _binds(self, clause: Clause, party: Span | None) -> bool:
        """Outside a text that lays down rules, "may" tells of what is possible and "will" of what is to come."""
        if party is None:
            return self._lays_down_rules and not clause.modal.is_weak
        modal, name = self._text[slice(*clause.modal[:2])].lower(), parties.head(self._text[slice(*party)])
        if name.lower() in ("you", "we") and not self._is_actor(name):
            return self._lays_down_rules and modal.startswith(("shall", "must", "agree"))
        if not self._lays_down_rules:
            return not (clause.modal.is_weak or modal.startswith("may"))
        return not modal.startswith(("will", "cannot")) or _PARTY_TO_A_CONTRACT.search(name) is not None
