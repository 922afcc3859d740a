"""Runs the rules over a text, chunked as a flow would, with no stores and no models."""

from streams.extraction import findings, rules
from streams.extraction.glossary import Glossary
from streams.flows import Chunker
from streams.records import Metadata
from streams.structure.analysis import analyse
from streams.structure.chunking import chunks
from streams.text.body import Body


def chunked(text, doc_id="law", title="Records Act", **options):
    body = text if isinstance(text, Body) else Body(text)
    structure = analyse(body, Chunker(**options))
    made = [*chunks(body, structure.pieces, Metadata(doc_id, "user", "main", "run"), doc_id, title)]
    return made, Glossary(body.text, structure)


def register(text):
    return chunked(text)[1].register


def duties(text):
    """Each as one line: party | kind | action, and then its limits."""

    def line(duty):
        parts = [duty.party.text if duty.party else "-", duty.kind]
        parts.append(" > ".join(each.text for each in (*duty.lead_in, duty.action)))
        parts += [f"if: {each.text}" for each in duty.conditions]
        parts += [f"not if: {each.text}" for each in duty.exceptions]
        return " | ".join([*parts, *[f"by: {each.words.text}" for each in duty.deadlines]]).replace("\n", " ")

    return [*map(line, register(text).duties)]


def triples(text, **options):
    made, glossary = chunked(text, **options)
    return [fact for chunk in made for fact in findings.facts(chunk, rules.find(chunk.passage, glossary))]


def stated(text, *predicates, **options):
    """Each fact's names, without the predicate if only one is asked for."""
    found = [(fact.s.label, fact.p.label, fact.o.label or fact.o.value) for fact in triples(text, **options)]
    if len(predicates) == 1:
        return [(s, o) for s, p, o in found if p in predicates]
    return [fact for fact in found if fact[1] in predicates or not predicates]
