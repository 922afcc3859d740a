"""Statements as plain RDF 1.1, which has no quoted triples and no place for evidence."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from streams.extraction import terms
from streams.names import digest
from streams.records import SOURCE_GRAPH, Evidence, Metadata, Term, Triple
from streams.stores.graph import term_key

OA = "http://www.w3.org/ns/oa#"
OURS = f"{terms.PREFIX}vocabulary:"
PREFIXES = {
    "rdf": terms.RDF,
    "rdfs": terms.RDFS,
    "xsd": terms.XSD,
    "skos": terms.SKOS,
    "prov": terms.PROV,
    "dct": terms.DCT,
    "oa": OA,
    "pt": OURS,
}
_NOT_IN_IRI = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|^`\\]|\s')
# Some readers take these for the end of a line. They can stand only in a literal, where an escape means the same.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def _statement(quoted: list[Term]) -> Term:
    """The same node for a fact, whichever document states it."""
    return terms.urn("statement", digest(*map(term_key, quoted)))


def _reified(name: Term, quoted: list[Term], graph: str | None) -> Iterator[Triple]:
    yield Triple(name, terms.TYPE, terms.iri(f"{terms.RDF}Statement"), graph)
    for role, term in zip(("subject", "predicate", "object"), quoted, strict=True):
        yield from _unquoted(Triple(name, terms.iri(terms.RDF + role), term, graph))


def _unquoted(triple: Triple) -> Iterator[Triple]:
    s, o = (_statement(term.quoted) if term.quoted else term for term in (triple.s, triple.o))
    yield Triple(s, triple.p, o, triple.g)
    for name, term in ((s, triple.s), (o, triple.o)):
        if term.quoted:
            yield from _reified(name, term.quoted, triple.g)


def _evidence(statement: Term, evidence: Evidence, run: Metadata) -> Iterator[Triple]:
    integer = f"{terms.XSD}integer"
    name = terms.urn("evidence", run.run_id, f"{evidence.start_pos}-{evidence.end_pos}")
    values = [
        (f"{OA}exact", terms.literal(evidence.quote)),
        (f"{OA}start", terms.literal(evidence.start_pos, integer)),
        (f"{OA}end", terms.literal(evidence.end_pos, integer)),
        (f"{OURS}document", terms.document(evidence.doc_id)),
        (f"{OURS}chunk", terms.child(run, evidence.chunk_id)),
        *[(f"{OURS}clause", terms.literal(clause_id)) for clause_id in filter(None, [evidence.clause_id])],
        *[(f"{OURS}page", terms.literal(number, integer)) for number in evidence.page_nums],
        *[(f"{OURS}box", terms.literal(f"{b.page_num} {b.x0} {b.y0} {b.x1} {b.y1}")) for b in evidence.boxes],
    ]
    yield Triple(statement, terms.iri(f"{OURS}evidence"), name, SOURCE_GRAPH)
    yield from (Triple(name, terms.iri(predicate), value, SOURCE_GRAPH) for predicate, value in values)


def plain(triple: Triple, run: Metadata) -> Iterator[Triple]:
    """A quoted triple becomes an rdf:Statement, and so does a fact, to hang its evidence on. May repeat itself."""
    yield from _unquoted(triple)
    if triple.evidence:
        quoted = [triple.s, triple.p, triple.o]
        yield from _reified(name := _statement(quoted), quoted, SOURCE_GRAPH)
        for evidence in triple.evidence:
            yield from _evidence(name, evidence, run)


@lru_cache(1024)
def _named(value: str) -> ox.NamedNode:
    try:
        return ox.NamedNode(_NOT_IN_IRI.sub(terms.percent_encoded, value))
    except ValueError:  # Such as an ontology's name with a stray % or bracket.
        return ox.NamedNode(f"{terms.PREFIX}iri:{quote(value, safe='')}")


def node(term: Term) -> Any:
    if term.kind == "iri":
        return _named(term.value)
    if term.kind == "blank":
        return ox.BlankNode(f"b{digest(term.value)}")
    if term.language:
        return ox.Literal(term.value, language=term.language)
    return ox.Literal(term.value, datatype=_named(term.datatype) if term.datatype else None)


def quad(triple: Triple) -> ox.Quad:
    """Of a plain triple."""
    return ox.Quad(node(triple.s), node(triple.p), node(triple.o), _named(triple.g) if triple.g else None)


def nquads(triples: Iterable[Triple]) -> str:
    return _text(ox.serialize(dict.fromkeys(map(quad, triples)), format=ox.RdfFormat.N_QUADS))


def turtle(triples: Iterable[Triple]) -> str:
    """One block a subject. Turtle has no named graphs, so they all run together."""
    distinct = sorted(dict.fromkeys(quad(triple).triple for triple in triples), key=lambda each: str(each.subject))
    return _text(ox.serialize(distinct, format=ox.RdfFormat.TURTLE, prefixes=PREFIXES))


def _text(written: bytes | None) -> str:
    return _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04X}", (written or b"").decode())
