"""What other sentences say of a duty: the exceptions that they make to it, and the penalties for a breach."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.catalog.duties import Penalty, Words
from streams.extraction.duties.document import Document
from streams.extraction.duties.drafts import trimmed
from streams.extraction.duties.english.subjects import subject
from streams.extraction.duties.lists import IN_THAT_CASE, LONGEST_SENTENCE
from streams.extraction.duties.sentences import Sentence, flattened
from streams.structure.provisions.tree import Provision

_EXEMPTS = re.compile(
    r"\b(?:(?:shall|will|does|do) not apply|(?:shall not be|is not|are not) (?:required|applicable))\b"
)
_ZH_EXEMPTS = re.compile(r"不适用(?![^，。]*的，)|不受(?=.{2,30}限制)")
_DEROGATES = re.compile(
    r"(?:By (?:way of )?derogation from|Notwithstanding|Despite|As an exception to) [^;:]{1,120}?, "
)
_THIS = re.compile(
    r"(?i:\b(?:this|the) (?:(?P<clause>article|section|clause)|(?:sub)?paragraph|subsection))$|本(?:(?P<tiao>条)|款)"
)
_JUST_SAID = re.compile(r"(?:This|That|These|Those|Such)(?: (?:obligation|requirement|right|prohibition|dut)\w*)?$")
_BUT = re.compile(r"However,|但是?")

_BREACH = re.compile(r"(?i:infring|contraven|violat|fail(?:s|ure)|non-compliance|breach)|违反|[未不]履行|未按照|未依照")
_PUNISHES = re.compile(
    r"subject to (?:\w+ ){0,2}(?:fine|penalt)|liable (?:on|to)|guilty of|commits an offen[cs]e|punish|be fined"
    r"|(?:may|shall|will) impose|罚款|责令|处罚|处分|刑事责任|有期徒刑|吊销"
)
_PROCEDURE = re.compile(
    r"(?:in ac+ordance with|other than .{0,30}|(?<![未不])(?:依照|按照|根据|依据)(?:本法|本条例)?) ?$"
)


class Note(NamedTuple):
    """It holds for the duties between two places of the given text."""

    start_pos: int
    end_pos: int
    says: Words | Penalty


def _exempted(document: Document, sentence: Sentence, before: Sentence | None) -> Iterator[Provision | Sentence]:
    text, start, end = document.text, sentence.start, min(sentence.end, sentence.start + LONGEST_SENTENCE)
    if before and _BUT.match(text, start):
        yield before
    if derogation := _DEROGATES.match(text, start, end):
        here = document.lineage(start)[-1:]
        within = (each.target for each in document.cited(*derogation.span()))
        yield from (each for each in within if here and here[0].start_pos < each.start_pos < here[0].end_pos)
    if found := _EXEMPTS.search(text, start, end):
        start, end = subject(text, start, found.start()).words
        if " which " in text[start:end]:  # The verb is that of a clause within the subject.
            return
    elif found := _ZH_EXEMPTS.search(text, start, end):
        start = max(text.rfind("，", start, found.start()) + 1, start)
    else:
        return
    lineage = document.lineage(sentence.start)
    if cited := document.cited(start, end):
        yield from (each.target for each in cited)
    elif lineage and (this := _THIS.search(text, start, end)):
        yield lineage[-1] if this["clause"] or this["tiao"] else lineage[max(len(lineage) - 2, 0)]
    elif _JUST_SAID.match(text, start, end):
        yield from [before] if before else _paragraph_before(document, lineage)


def _paragraph_before(document: Document, lineage: list[Provision]) -> Sequence[Provision]:
    if len(lineage) < 2:
        return []
    return [each for each in document.tree.children(lineage[1]) if each.start_pos < lineage[0].start_pos][-1:]


def exceptions(document: Document, paragraph: Sequence[Sentence]) -> Iterator[Note]:
    """Such as "Paragraph 1 shall not apply if…", with its list."""
    for before, sentence in zip([None, *paragraph], paragraph, strict=False):
        case = before if IN_THAT_CASE.match(document.text, sentence.start) else None
        for each in _exempted(document, sentence, before):
            target = document.whole(each) if isinstance(each, Sentence) else each
            yield Note(target.start_pos, target.end_pos, document.whole(sentence, case))
        for item in sentence.items:
            yield from exceptions(document, item)


def penalties(document: Document, paragraph: Sequence[Sentence]) -> Iterator[Note]:
    """A sentence that punishes a breach does so for the provisions that it, or its list, cites."""
    text = document.text
    for sentence in (each for outer in paragraph for each in flattened(outer)):
        own = sentence.start, min(sentence.end, sentence.start + LONGEST_SENTENCE)
        punishing = [span for span in (own, sentence.closing) if span and _PUNISHES.search(text, *span)]
        if not punishing or not _BREACH.search(text, own[0], min(sentence.whole_end, own[0] + LONGEST_SENTENCE)):
            continue
        words, is_procedure, last = document.words(trimmed(text, *punishing[0])), False, 0
        for each in document.cited(sentence.start, sentence.whole_end):
            if each.start - last > 5:  # Otherwise it goes on with the reference before.
                is_procedure = _PROCEDURE.search(text, max(each.start - 45, 0), each.start) is not None
            last = each.end
            if not is_procedure and (lineage := document.lineage(each.start)):
                yield Note(each.target.start_pos, each.target.end_pos, Penalty(lineage[0].pinpoint, words))
