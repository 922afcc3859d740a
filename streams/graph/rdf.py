"""Statements as plain RDF 1.1, which has no quoted triples and no place for evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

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
TURTLE_HEAD = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())

_PREFIXED = re.compile(f"({'|'.join(map(re.escape, PREFIXES.values()))})([A-Za-z]+)")
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_NOT_IN_IRI = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|^`\\]|\s')
# Beyond what the grammar asks, every character that some reader takes for the end of a line.
_ESCAPES = {code: f"\\u{code:04X}" for code in (*range(0x20), 0x7F, 0x85, 0x2028, 0x2029)} | str.maketrans(
    {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def _statement(quoted: list[Term]) -> Term:
    """The same node for a fact, whichever document states it."""
    return terms.urn("statement", digest(*map(term_key, quoted)))


def _reified(quoted: list[Term], graph: str | None) -> Iterator[Triple]:
    node = _statement(quoted)
    yield Triple(node, terms.TYPE, terms.iri(f"{terms.RDF}Statement"), graph)
    for role, term in zip(("subject", "predicate", "object"), quoted, strict=True):
        yield from _unquoted(Triple(node, terms.iri(terms.RDF + role), term, graph))


def _unquoted(triple: Triple) -> Iterator[Triple]:
    s, o = (_statement(term.quoted) if term.quoted else term for term in (triple.s, triple.o))
    yield Triple(s, triple.p, o, triple.g)
    for term in (triple.s, triple.o):
        if term.quoted:
            yield from _reified(term.quoted, triple.g)


def _evidence(statement: Term, evidence: Evidence, run: Metadata) -> Iterator[Triple]:
    integer = f"{terms.XSD}integer"
    node = terms.urn("evidence", run.run_id, f"{evidence.start_pos}-{evidence.end_pos}")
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
    yield Triple(statement, terms.iri(f"{OURS}evidence"), node, SOURCE_GRAPH)
    yield from (Triple(node, terms.iri(predicate), value, SOURCE_GRAPH) for predicate, value in values)


def plain(triple: Triple, run: Metadata) -> Iterator[Triple]:
    """A quoted triple becomes an rdf:Statement, and so does a fact, to hang its evidence on. May repeat itself."""
    yield from _unquoted(triple)
    if triple.evidence:
        quoted = [triple.s, triple.p, triple.o]
        yield from _reified(quoted, SOURCE_GRAPH)
        for evidence in triple.evidence:
            yield from _evidence(_statement(quoted), evidence, run)


def _iri(value: str, prefixed: bool) -> str:
    if prefixed and (parts := _PREFIXED.fullmatch(value)):
        return f"{_PREFIX_OF[parts[1]]}:{parts[2]}"
    return f"<{_NOT_IN_IRI.sub(terms.percent_encoded, value)}>"


def _written(term: Term, prefixed: bool = False) -> str:
    if term.kind == "iri":
        return _iri(term.value, prefixed)
    if term.kind == "blank":
        return f"_:b{digest(term.value)}"
    text = f'"{term.value.translate(_ESCAPES)}"'
    if term.language:
        return f"{text}@{term.language}"
    return f"{text}^^{_iri(term.datatype, prefixed)}" if term.datatype else text


def nquads(triples: Iterable[Triple]) -> Iterator[str]:
    """One line a distinct quad."""
    lines = (" ".join(map(_written, (t.s, t.p, t.o, *([terms.iri(t.g)] if t.g else [])))) + " .\n" for t in triples)
    return iter(dict.fromkeys(lines))


def turtle(triples: Iterable[Triple]) -> Iterator[str]:
    """One block a subject. Turtle has no named graphs, so they all run together."""
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for triple in triples:
        said[_written(triple.s, True)][f"{_written(triple.p, True)} {_written(triple.o, True)}"] = None
    return (f"\n{subject}\n    " + " ;\n    ".join(lines) + " .\n" for subject, lines in said.items())
