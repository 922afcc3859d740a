"""Definitions and relationships by rules, with no language model."""

import re
from collections.abc import Iterator

from streams.extraction import naming, terms
from streams.extraction.duties import facts
from streams.extraction.findings import Finding
from streams.extraction.glossary import Glossary
from streams.extraction.patterns.laws import laws
from streams.extraction.patterns.prose import Prose
from streams.extraction.patterns.references import Reference, references
from streams.records import Passage, Term

_PRECEDING_CLAUSE = re.compile(
    r"(?<![目提以之])前条(?![件例款约])|\bthe (?:preceding|previous) (?:Article|[Ss]ection|[Cc]lause)\b"
)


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


def citations(passage: Passage, glossary: Glossary) -> list[Finding]:
    """Only the references to clauses and laws."""
    return [*_cited(Prose(passage.content), passage, glossary)]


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


def _targets(reference: Reference, passage: Passage, glossary: Glossary) -> list[Term]:
    """A clause that the document lacks, cited without a law, is most likely some other law's."""
    held = glossary.clause(reference.id)
    if not (held or reference.law) or not (target := naming.cited(reference, passage, glossary)):
        return []
    since = reference.since and glossary.clause(reference.since)
    within = glossary.between(since, held) if since and held and terms.kind_of(target) == "clause" else []
    return [*[terms.clause(passage.doc_id, clause_id) for clause_id in within], target]


def _cited(prose: Prose, passage: Passage, glossary: Glossary) -> Iterator[Finding]:
    found = [
        (target, reference.start, reference.end)
        for reference in references(prose.text)
        for target in _targets(reference, passage, glossary)
    ]
    for name, start, end in laws(prose.text):
        if (law := naming.law(name, passage, glossary)) and terms.kind_of(law) == "entity":
            found.append((law, start, end))
    if before := passage.clause_id and glossary.before(passage.clause_id):
        found += [
            (terms.clause(passage.doc_id, before), *each.span()) for each in _PRECEDING_CLAUSE.finditer(prose.text)
        ]
    here = naming.here(passage)
    for target, start, end in found:
        if target.value != here.value:
            yield Finding(here, terms.REFERS_TO, target, *prose.original(*prose.phrase(start, end)))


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
