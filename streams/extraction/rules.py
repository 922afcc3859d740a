"""Definitions and relationships by rules, alone or beside a language model's."""

from collections.abc import Iterator

from streams.extraction import naming, terms
from streams.extraction.duties import facts
from streams.extraction.findings import Finding
from streams.extraction.glossary import Glossary
from streams.extraction.patterns.prose import Prose
from streams.extraction.task import Task
from streams.records import Passage, Term
from streams.structure.citations.addresses import Reference
from streams.structure.citations.laws import laws


async def extract(task: Task) -> None:
    extraction, processors, glossary = task.extraction, task.processors, task.glossary
    passage = extraction.chunk.passage
    if not task.model:
        extraction.findings += find(passage, glossary, bool(processors.definitions), bool(processors.relationships))
        return
    extraction.findings = [facts.limited(each, extraction.duties, passage) for each in extraction.findings]
    if processors.relationships or processors.agent:  # Rules find references between clauses better than a model.
        extraction.findings += _cited(Prose(passage.content), passage, glossary)
    if processors.duties:
        extraction.findings += facts.stated(extraction.duties, passage, glossary)


def find(passage: Passage, glossary: Glossary, definitions: bool = True, relationships: bool = True) -> list[Finding]:
    found = [*_defined(passage, glossary)] if definitions else []
    if relationships:
        prose = Prose(passage.content)
        found += [
            *_cited(prose, passage, glossary),
            *facts.stated(glossary.duties_in(passage), passage, glossary),
            *_uses(prose, passage, glossary),
        ]
    return found


def _defined(passage: Passage, glossary: Glossary) -> Iterator[Finding]:
    """A definition that is cut between chunks is one fact, and each chunk is evidence for its own part."""
    span = passage.start_pos, passage.end_pos

    def within(start: int, end: int) -> tuple[int, int]:
        return max(start - passage.start_pos, 0), min(end, passage.end_pos) - passage.start_pos

    for term, meaning, start, end, *_ in glossary.definitions.overlapping(*span):
        subject = terms.iri(terms.entity(glossary.long_form(term)).value, term)
        yield Finding(subject, terms.DEFINITION, terms.literal(meaning), *within(start, end))
    for long, short, start, end in glossary.short_forms.overlapping(*span):
        joined = glossary.long_form(short)
        name = long if joined == short else joined
        yield Finding(terms.entity(name), terms.SHORT_FORM, terms.literal(short), *within(start, end))


def _targets(reference: Reference, passage: Passage, glossary: Glossary) -> Iterator[Term]:
    """The clause, and the law too where the words give its full name."""
    if not reference.law:
        if held := glossary.citations.target(reference):
            yield naming.provision(passage.doc_id, held)
        return
    law = naming.law(reference.law, passage, glossary)
    if reference.address and (clause := naming.cited(reference.law, reference.address, passage, glossary)):
        yield clause
    words = passage.content[reference.start_pos - passage.start_pos : reference.end_pos - passage.start_pos]
    if law and terms.kind_of(law) == "entity" and (not reference.address or any(laws(words))):
        yield law


def _cited(prose: Prose, passage: Passage, glossary: Glossary) -> Iterator[Finding]:
    here, offset = naming.here(passage), passage.start_pos
    found = [
        (target, reference.start_pos - offset, min(reference.end_pos, passage.end_pos) - offset)
        for reference in glossary.citations.within(passage)
        for target in _targets(reference, passage, glossary)
    ]
    for target, start, end in sorted(found, key=lambda each: terms.kind_of(each[0]) == "entity"):
        if target.value != here.value:
            words = prose.phrase(prose.position(start), prose.position(end - 1) + 1)
            yield Finding(here, terms.REFERS_TO, target, *prose.original(*words))


def _uses(prose: Prose, passage: Passage, glossary: Glossary) -> Iterator[Finding]:
    """The first use of each term in a clause, other than in the words that define it."""
    span = passage.start_pos, passage.end_pos
    seen = {each.term for each in glossary.definitions.overlapping(*span)}
    seen |= {each.short for each in glossary.short_forms.overlapping(*span)}
    if not (passage.clause_id or glossary.lays_down_rules):
        return
    for term, start, end in glossary.uses(prose.text):
        if term not in seen and (glossary.lays_down_rules or glossary.meaning(term)):
            seen.add(term)
            used = terms.entity(glossary.long_form(term))
            yield Finding(naming.here(passage), terms.USES_TERM, used, *prose.original(*prose.phrase(start, end, 40)))
