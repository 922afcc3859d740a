"""The duties of a sentence together with its list: a lead-in governs each item."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from streams.extraction.duties.document import LONGEST_QUOTE
from streams.extraction.duties.drafts import Context, Draft, Grammar, Limits, ListRole, trimmed
from streams.extraction.duties.sentences import Sentence
from streams.extraction.patterns.prose import Span

LONGEST_SENTENCE = 4000
"""A longer one gives no duty, and is listed for review."""
_DEFINES = re.compile(r"(?<!by )\bmeans\b(?! of)|是指")
IN_THAT_CASE = re.compile(
    r"In (?:such(?: an?)?|that|those|this) (?:case|event|circumstance)|在?(?:此|这种|该)情[况形]下"
)


class Reader:
    def __init__(self, text: str, grammar_for: Callable[[Span], Grammar]) -> None:
        self._text, self._grammar_for = text, grammar_for

    def read(self, sentences: Sequence[Sentence], context: Context) -> Iterator[Draft]:
        """Of the sentences of one paragraph. Each may carry the party of the one before."""
        for at, sentence in enumerate(sentences):
            case = Limits()
            if at and IN_THAT_CASE.match(self._text, sentence.start):
                case = Limits(conditions=(trimmed(self._text, *self._bounded(sentences[at - 1])),))
            drafts = self._sentence(sentence, context._replace(limits=context.limits + case))
            found = [each for each in drafts if each.action[1] > each.action[0] or each.lead_in]
            if found and found[0].party:
                context = context._replace(party=found[0].party)
            yield from found

    def _own(self, words: Span, context: Context) -> list[Draft]:
        if not 0 < words[1] - words[0] <= LONGEST_SENTENCE:
            return []
        return [each.limited(context.limits) for each in self._grammar_for(words).duties(words, context)]

    def _sentence(self, sentence: Sentence, context: Context) -> Iterator[Draft]:
        drafts = self._own(sentence.span, context)
        if not sentence.items:
            yield from drafts
        elif not drafts:
            yield from self._under_no_duty(sentence, context)
        else:
            yield from self._with_list(drafts, sentence)

    def _under_no_duty(self, sentence: Sentence, outer: Context) -> Iterator[Draft]:
        """The duties are in the items ("A keeper— (a) may not…"), or after them ("Where— (a)…, the keeper shall")."""
        grammar, words = self._grammar_for(sentence.span), self._bounded(sentence)
        given = grammar.context(words)
        party = given.party or outer.party
        if sentence.closing:
            listed = Limits(conditions=(self._through(sentence.start, sentence),))
            for each in self._own(sentence.closing, Context(party, outer.limits + listed)):
                yield replace(each, span=(sentence.start, each.span[1]))
        role = grammar.role(words, given.limits)
        is_condition = role.limit and role.limit[0] > sentence.start
        if sentence.closing or is_condition or _DEFINES.search(self._text, *words):
            yield from self._later_sentences(sentence, Context(party, outer.limits))
            return
        for item in sentence.items:
            yield from self.read(item, Context(party, outer.limits + given.limits))

    def _with_list(self, drafts: list[Draft], sentence: Sentence) -> Iterator[Draft]:
        grammar, last = self._grammar_for(sentence.span), drafts[-1]
        if sentence.closing:
            last = last.limited(grammar.item(sentence.closing)[1])
        role = grammar.role(sentence.span, last.limits)
        for each in drafts[:-1]:
            shares = role.limit in (*each.limits.conditions, *each.limits.exceptions)
            yield self._limited_by_list(each, role, sentence) if shares else each
        yield from self._spread(last, sentence)

    def _spread(self, draft: Draft, sentence: Sentence) -> Iterator[Draft]:
        """`draft` is what the sentence says up to its list."""
        grammar, words = self._grammar_for(sentence.span), self._bounded(sentence)
        role, inherited = grammar.role(words, draft.limits), Context(draft.party, draft.limits)
        firsts = [(item[0].start, item[0].whole_end) for item in sentence.items]
        if role.part != "action":
            yield self._limited_by_list(draft, role, sentence)
            yield from self._later_sentences(sentence, Context(draft.party))
        elif draft.kind == "must" and grammar.is_choice(words, firsts):
            action = self._through(draft.action[0], sentence)
            due = [each for item in sentence.items for each in grammar.item(self._bounded(item[0]))[1].deadlines]
            yield replace(draft, action=action, span=(draft.span[0], action[1])).limited(Limits(deadlines=tuple(due)))
            yield from self._later_sentences(sentence, inherited)
        else:
            for first, *rest in sentence.items:
                yield from self._item(draft, first)
                yield from self.read(rest, Context(draft.party, replace(draft.limits, deadlines=())))

    def _item(self, lead_in: Draft, item: Sentence) -> Iterator[Draft]:
        words, context = self._bounded(item), Context(lead_in.party, lead_in.limits)
        action, limits, own_from = self._grammar_for(words).item(words)
        if own_from == item.start:
            yield from self._sentence(item, context)
            return
        before = (lead_in.action,) if lead_in.action[1] > lead_in.action[0] else ()
        span = trimmed(self._text, item.start, own_from)
        draft = replace(lead_in.limited(limits), action=action, span=span, lead_in=lead_in.lead_in + before)
        if item.items and own_from == item.end:
            yield from self._spread(draft, item)
            return
        yield draft
        if own_from < item.end:
            yield from self._sentence(replace(item, start=own_from), context)

    def _limited_by_list(self, draft: Draft, role: ListRole, sentence: Sentence) -> Draft:
        """The list goes with the words that announce it: as one span if they stand right before it."""
        assert role.limit
        own: tuple[Span, ...] = getattr(draft.limits, role.part)
        if role.limit[1] >= trimmed(self._text, *sentence.span)[1]:
            spans = tuple(self._through(each[0], sentence) if each == role.limit else each for each in own)
        else:
            spans = (*own, self._through(sentence.end, sentence))
        limits = replace(draft.limits, **{role.part: spans})
        return replace(draft, limits=limits, span=self._through(draft.span[0], sentence))

    def _later_sentences(self, sentence: Sentence, context: Context) -> Iterator[Draft]:
        """An item's first sentence is part of the lead-in's, but those after it stand alone, under its terms."""
        for first, *rest in sentence.items:
            within = Limits(conditions=(trimmed(self._text, *self._bounded(first)),))
            yield from self.read(rest, context._replace(limits=context.limits + within))

    def _through(self, start: int, sentence: Sentence) -> Span:
        return trimmed(self._text, start, min(sentence.list_end, start + LONGEST_QUOTE))

    @staticmethod
    def _bounded(sentence: Sentence) -> Span:
        return sentence.start, min(sentence.end, sentence.start + LONGEST_SENTENCE)
