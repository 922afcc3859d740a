"""All the duties of a document, and the sentences that may hold more."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from streams.catalog.duties import Found, FoundDuty, Penalty, Unread
from streams.extraction.duties import elsewhere
from streams.extraction.duties.chinese.grammar import Chinese
from streams.extraction.duties.deadlines import deadline
from streams.extraction.duties.document import Document, in_its_provision
from streams.extraction.duties.drafts import Context, Draft, Grammar, IsActor, trimmed
from streams.extraction.duties.english.grammar import English
from streams.extraction.duties.lists import LONGEST_SENTENCE, Reader
from streams.extraction.duties.sentences import Sentence, flattened
from streams.extraction.patterns.prose import Span, is_chinese

_MOST_NOTES = 50
"""Exceptions, or penalties, of one duty. It keeps a register's size in step with its text's."""


def _duty(document: Document, draft: Draft) -> FoundDuty:
    span, limits = document.words(draft.span), draft.limits
    lead_in, action = draft.lead_in, draft.action
    if action[1] <= action[0]:  # An item that is only a condition.
        lead_in, action = lead_in[:-1], lead_in[-1]
    found = FoundDuty(
        kind=draft.kind,
        modal=document.words(draft.modal),
        party=document.words(draft.party) if draft.party else None,
        lead_in=document.each(lead_in),
        action=document.words(action),
        conditions=document.each(limits.conditions),
        exceptions=document.each(limits.exceptions),
        deadlines=tuple(map(deadline, document.each(limits.deadlines))),
        start_pos=span.start_pos,
        end_pos=span.end_pos,
    )
    return in_its_provision(found, document.tree)


def _unread(
    document: Document, grammar: Callable[[Span], Grammar], paragraph: list[Sentence], drafts: list[Draft]
) -> Iterator[Unread]:
    used = sorted(edge for each in drafts for edge in (each.modal[0], each.span[0]))
    sentences = (each for outer in paragraph for each in flattened(outer))
    for first, end in sorted(span for each in sentences for span in (each.span, each.closing) if span):
        at = bisect_left(used, first)
        if (at < len(used) and used[at] < end) or not (modal := grammar((first, end)).modal((first, end))):
            continue
        start = max(first, modal[0] - LONGEST_SENTENCE // 2)
        words = document.words(trimmed(document.text, start, min(end, start + LONGEST_SENTENCE)))
        pinpoint = next((each.pinpoint for each in document.lineage(first)), None)
        yield Unread(words, document.text[slice(*modal)], pinpoint)


def _note(duties: list[FoundDuty], notes: Iterable[elsewhere.Note]) -> None:
    for start, end, says in notes:
        first, last = (bisect_left(duties, at, key=lambda each: each.start_pos) for at in (start, end))
        # The provision may be one of the listed conditions of the duty before.
        for duty in duties[first - (first > 0 and duties[first - 1].end_pos > start) : last]:
            if isinstance(says, Penalty):
                if duty.kind != "may" and says not in duty.penalties:
                    duty.penalties = (*duty.penalties, says)[:_MOST_NOTES]
            elif not says.start_pos <= duty.start_pos < says.end_pos and says not in duty.exceptions:
                duty.exceptions = (*duty.exceptions, says)[:_MOST_NOTES]


def find(document: Document, is_actor: IsActor, lays_down_rules: bool) -> Found:
    """In the text's order."""
    text, found = document.text, Found()
    lays_down_rules = lays_down_rules or any(each.kind == "clause" for each in document.tree.provisions)
    english, chinese = English(text, is_actor, lays_down_rules), Chinese(text, lays_down_rules)

    def grammar(words: Span) -> Grammar:
        return chinese if is_chinese(text[words[0] : min(words[1], words[0] + 80)]) else english

    reader = Reader(text, grammar)
    read = [(paragraph, [*reader.read(paragraph, Context())]) for paragraph in document.paragraphs()]
    binding = {scope for _, drafts in read for each in drafts if each.party for scope in document.scopes(each.span[0])}
    for paragraph, proposed in read:
        own = (each for each in proposed if not document.is_quoted(each.modal[0]))
        drafts = [each for each in own if not each.needs_party_nearby or document.scopes(each.span[0]) & binding]
        found.duties += [_duty(document, each) for each in drafts]
        found.unread += _unread(document, grammar, paragraph, drafts)
    found.duties.sort(key=lambda each: (each.start_pos, each.action.start_pos))
    for paragraph, _ in read if found.duties else ():
        _note(found.duties, [*elsewhere.exceptions(document, paragraph), *elsewhere.penalties(document, paragraph)])
    return found
