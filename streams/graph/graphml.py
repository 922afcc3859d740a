"""Facts as GraphML, for Gephi, yEd, Cytoscape, Neo4j and NetworkX."""

import re
from collections.abc import AsyncIterator, Mapping
from xml.sax.saxutils import escape, quoteattr

import msgspec

from streams.extraction import terms
from streams.graph.facts import shown
from streams.names import digest
from streams.records import Term, Triple
from streams.stores.graph import term_key

_KEYS = {"node": ("label", "kind"), "edge": ("label", "predicate", "quote", "doc_id", "clause_id", "pages", "evidence")}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _node_id(term: Term) -> str:
    return term.value if term.kind == "iri" else f"{term.kind}:{digest(term_key(term))}"


def _element(tag: str, attributes: Mapping[str, str], data: Mapping[str, str | None]) -> str:
    named = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
    texts = {key: escape(value, {"\r": "&#13;"}) for key, value in data.items() if value}
    inner = "".join(f'<data key="{tag}_{key}">{text}</data>' for key, text in texts.items())
    return _NOT_XML.sub("\ufffd", f"<{tag} {named}>{inner}</{tag}>\n")


def _edge(triple: Triple) -> str:
    """The first evidence has columns of its own; `evidence` holds all of it, as JSON."""
    data: dict[str, str | None] = {"label": shown(triple.p), "predicate": triple.p.value}
    if triple.evidence:
        first = triple.evidence[0]
        data |= {
            "quote": first.quote,
            "doc_id": first.doc_id,
            "clause_id": first.clause_id,
            "pages": " ".join(map(str, first.page_nums)),
            "evidence": msgspec.json.encode(triple.evidence).decode(),
        }
    return _element("edge", {"source": _node_id(triple.s), "target": _node_id(triple.o)}, data)


async def graphml(triples: AsyncIterator[Triple]) -> AsyncIterator[str]:
    """A node may be declared only once, so this keeps the ids that it has written."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for tag, keys in _KEYS.items():
        for key in keys:
            yield f'<key id="{tag}_{key}" for="{tag}" attr.name="{key}" attr.type="string"/>\n'
    yield '<graph edgedefault="directed">\n'
    declared: set[str] = set()
    async for triple in triples:
        for term in (triple.s, triple.o):
            if (node_id := _node_id(term)) not in declared:
                declared.add(node_id)
                yield _element("node", {"id": node_id}, {"label": shown(term), "kind": terms.kind_of(term)})
        yield _edge(triple)
    yield "</graph>\n</graphml>\n"
