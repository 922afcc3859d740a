"""Quads and their evidence, kept apart by run."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple, Protocol

from cachetools import LRUCache

from streams.records import Metadata, Scope, Term, Triple

DEFAULT_GRAPH = ""
"""Names the default graph in a pattern, where None means any graph."""

_KEPT_SUBJECTS = 1024


class Pattern(NamedTuple):
    s: Term | None = None
    p: Term | None = None
    o: Term | None = None
    g: str | None = None
    run_id: str | None = None


class Statement(NamedTuple):
    """A quad as one chunk of one run states it."""

    doc_id: str
    run_id: str
    triple: Triple


def term_key(term: Term) -> str:
    """Equal for two terms exactly when RDF holds them equal."""
    if term.kind == "iri":
        return f"<{term.value}>"
    parts = [term.kind, term.value, term.datatype, term.language, *map(term_key, term.quoted)]
    return json.dumps(parts, ensure_ascii=False)


def quad_key(triple: Triple) -> tuple[str, str, str, str]:
    return term_key(triple.s), term_key(triple.p), term_key(triple.o), triple.g or DEFAULT_GRAPH


class GraphStore(Protocol):
    finds_quads: bool
    """Whether it can find one quad without reading all that is said of its subject."""

    async def add(self, metadata: Metadata, chunk_index: int, triples: Sequence[Triple]) -> None:
        """Stores distinct quads, keyed by run, quad and chunk. The index is -1 for those about the whole document."""

    def match(self, scope: Scope, pattern: Pattern) -> AsyncIterator[Statement]:
        """The statements of every run, live or not, that fit the pattern, in any order."""

    def about(self, scope: Scope, entity: Term) -> AsyncIterator[Statement]:
        """The statements that have the entity as subject or object."""

    async def count_facts(self, metadata: Metadata) -> int:
        """How many distinct quads with evidence the run states."""

    async def purge(self, metadata: Metadata) -> None:
        """Removes all that the run stated."""


class QuadFinder:
    """For one listing that asks of fact after fact who else states it. It reads no subject again and again."""

    def __init__(self, store: GraphStore, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        self._subjects = LRUCache[str, dict[object, list[Statement]]](_KEPT_SUBJECTS)

    async def stating(self, triple: Triple) -> list[Statement]:
        if self._store.finds_quads:
            pattern = Pattern(triple.s, triple.p, triple.o, triple.g or DEFAULT_GRAPH)
            return [each async for each in self._store.match(self._scope, pattern)]
        if (by_quad := self._subjects.get(subject := term_key(triple.s))) is None:
            by_quad = defaultdict(list)
            async for each in self._store.match(self._scope, Pattern(s=triple.s)):
                by_quad[quad_key(each.triple)].append(each)
            self._subjects[subject] = by_quad
        return by_quad.get(quad_key(triple), [])
