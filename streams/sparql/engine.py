"""Runs a query on Oxigraph. This happens in a process of its own, which is ended if it passes a limit."""

import io
import re
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from streams.errors import BadInput, UsageError

_SOLUTIONS = {
    "application/sparql-results+json": ox.QueryResultsFormat.JSON,
    "application/json": ox.QueryResultsFormat.JSON,
    "application/sparql-results+xml": ox.QueryResultsFormat.XML,
    "text/csv": ox.QueryResultsFormat.CSV,
    "text/tab-separated-values": ox.QueryResultsFormat.TSV,
}
_TRIPLES = {
    "text/turtle": ox.RdfFormat.TURTLE,
    "application/n-triples": ox.RdfFormat.N_TRIPLES,
    "application/rdf+xml": ox.RdfFormat.RDF_XML,
    "application/ld+json": ox.RdfFormat.JSON_LD,
}


def _spelt(letters: str) -> str:
    """SPARQL lets an escape stand for any letter."""
    return "".join(rf"(?:{each}|\\u0{{2,6}}(?:{ord(each):x}|{ord(each.upper()):x}))" for each in letters)


_SERVICE = re.compile(f"{_spelt('serv')}(?={_spelt('ice')})", re.IGNORECASE)
_UPDATE = re.compile(r"(?<![\w?$:])(?:LOAD|INSERT|DELETE|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b", re.IGNORECASE)


class Query(NamedTuple):
    text: str
    prefixes: dict[str, str]
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()


class SparqlFile(NamedTuple):
    data: bytes
    media_type: str


def check(query: Query) -> None:
    """Raises UsageError unless it is a query without SERVICE.

    Oxigraph would fetch a SERVICE's address, and has no switch for that. So its own parser is asked: with letters put
    into every "service", a name, string or comment is still one, but the keyword is a syntax error.
    """
    probe, count = _SERVICE.subn(rf"\g<0>x{secrets.token_hex(8)}", query.text)
    try:
        ox.Store().query(probe, prefixes=query.prefixes)
    except (SyntaxError, ValueError) as error:
        if _UPDATE.search(query.text):
            raise UsageError("This is no query. The graph is read-only: LOAD and all updates are refused.") from None
        if count:
            raise UsageError("The query uses SERVICE, which is refused, or is not valid SPARQL.") from None
        raise UsageError(f"The query is not valid SPARQL: {' '.join(str(error).split())[:300]}") from None
    except RuntimeError as error:
        raise UsageError(f"The query cannot be run: {error}") from None


class _Capped(io.BytesIO):
    def __init__(self, most_bytes: int) -> None:
        super().__init__()
        self._most_bytes = most_bytes

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._most_bytes:
            raise BadInput(f"The result has over {self._most_bytes:,} bytes (sparql.result_bytes). Add a LIMIT.")
        return super().write(data)


def _dataset(query: Query) -> dict[str, Any]:
    if not (query.default_graphs or query.named_graphs):
        return {}
    try:
        default, named = ([*map(ox.NamedNode, each)] for each in (query.default_graphs, query.named_graphs))
    except ValueError as error:
        raise UsageError(f"A graph's name must be an IRI: {error}") from None
    return {"default_graph": default, "named_graphs": named}


def answer(query: Query, nquads: Sequence[bytes], accept: Sequence[str], most_bytes: int) -> SparqlFile:
    """For a query that has passed `check`. In the first accepted type that fits, or else as JSON or Turtle."""
    store, written = ox.Store(), _Capped(most_bytes)
    for piece in nquads:
        store.extend(ox.parse(piece, ox.RdfFormat.N_QUADS))
    try:
        result: Any = store.query(query.text, prefixes=query.prefixes, **_dataset(query))
        formats: dict[str, Any] = _TRIPLES if isinstance(result, ox.QueryTriples) else _SOLUTIONS
        media_type = next(each for each in (*accept, *formats) if each in formats)
        result.serialize(written, formats[media_type])
    except RuntimeError as error:
        raise UsageError(f"The query cannot be run: {error}") from None
    return SparqlFile(written.getvalue(), media_type)
