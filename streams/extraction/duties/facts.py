"""Duties as facts of the graph. The object holds the conditions and exceptions, so they go wherever it goes."""

import re
from collections.abc import Iterator, Sequence

from streams.catalog.duties import FoundDuty, Kind, Words
from streams.extraction import naming, terms
from streams.extraction.duties.chinese import parties as chinese
from streams.extraction.duties.english import parties as english
from streams.extraction.findings import Finding
from streams.extraction.glossary import Glossary
from streams.extraction.patterns.prose import is_chinese
from streams.extraction.spelling import tidy
from streams.records import Passage, Term
from streams.structure.wording import TAG
from streams.text.scripts import TIGHT_SPACE

_PREDICATES: dict[Kind, tuple[str, str]] = {
    "must": ("must", "应当"),
    "must_not": ("must not", "不得"),
    "may": ("may", "可以"),
    "right": ("has the right to", "有权"),
}
_OF_A_DUTY = re.compile(
    r"(?i:\b(?:shall|must|may|cannot|required|obliged|prohibited|entitled|right)\b)|应|不得|必须|可以|有权|禁止"
)


def one_line(text: str) -> str:
    """Without line breaks, or the tags that a Markdown file may have."""
    text = TAG.sub("", text)
    return TIGHT_SPACE.sub("", tidy(text)) if "\n" in text else text


def _limited(action: str, conditions: Sequence[Words], exceptions: Sequence[Words], due: Sequence[Words] = ()) -> str:
    labels = ("条件：", "例外：", "期限：") if is_chinese(action) else ("condition: ", "exception: ", "deadline: ")
    labelled = zip(labels, (conditions, exceptions, due), strict=True)
    limits = [(label, one_line(each.text)) for label, words in labelled for each in words]
    return " ".join([action, *[f"[{label}{words}]" for label, words in limits if words not in action]])


def _predicate(duty: FoundDuty) -> Term:
    """In the text's own word, where that alone tells the kind."""
    own, usual = (
        terms.predicate(duty.modal.text.lower()),
        terms.predicate(_PREDICATES[duty.kind][is_chinese(duty.modal.text)]),
    )
    if own.value == usual.value:
        return own
    return terms.predicate(f"{own.label} not") if duty.kind == "must_not" and own.label in ("shall", "may") else usual


def _subjects(duty: FoundDuty, passage: Passage, glossary: Glossary) -> list[Term]:
    """A duty that names no party belongs to its clause."""
    if not duty.party:
        return [naming.here(passage)]
    party = one_line(duty.party.text)
    names = chinese.each_of(party) if is_chinese(party) else english.each_of(party, glossary.is_actor)
    return [naming.entity(name, passage, glossary) for name in names]


def stated(duties: Sequence[FoundDuty], passage: Passage, glossary: Glossary) -> Iterator[Finding]:
    """A duty that is cut between chunks is one fact, and each chunk is evidence for its own part."""
    for duty in duties:
        action = ": ".join(one_line(each.text) for each in (*duty.lead_in, duty.action))
        value = terms.literal(
            _limited(action, duty.conditions, duty.exceptions, [each.words for each in duty.deadlines])
        )
        start, end = max(duty.start_pos, passage.start_pos), min(duty.end_pos, passage.end_pos)
        for subject in _subjects(duty, passage, glossary):
            yield Finding(subject, _predicate(duty), value, start - passage.start_pos, end - passage.start_pos)


def limited(finding: Finding, duties: Sequence[FoundDuty], passage: Passage) -> Finding:
    """A model's fact that states a duty, with the conditions and exceptions of the duties that it quotes."""
    start, end = passage.start_pos + finding.start, passage.start_pos + finding.end
    quoted = [each for each in duties if each.start_pos < end and start < each.end_pos]
    if not quoted or not _OF_A_DUTY.search(finding.p.label or ""):
        return finding
    value = finding.o.label or finding.o.value
    quoted = [each for each in quoted if value in each.action.text] or quoted
    conditions = dict.fromkeys(words for each in quoted for words in each.conditions)
    exceptions = dict.fromkeys(words for each in quoted for words in each.exceptions)
    whole = _limited(value, [*conditions], [*exceptions])
    return finding if whole == value else finding._replace(o=terms.literal(whole))
