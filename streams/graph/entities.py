"""Entities by their meaning, and what surrounds one in the graph."""

from collections import defaultdict
from contextlib import suppress
from itertools import chain, islice, zip_longest

import msgspec
from msgspec import Struct

from streams.documents.view import View
from streams.errors import NotFound
from streams.extraction import terms
from streams.graph import facts as graph
from streams.graph import lookup
from streams.graph.facts import Fact
from streams.graph.joining import Joiner, as_others_cite
from streams.records import EntityContext, Term, Triple
from streams.search.hits import MOST_HITS, hybrid
from streams.stores.graph import quad_key


class EntityHit(Struct, kw_only=True):
    name: str
    iri: str
    context: str
    """Its name, with its definition if the chunk gives one."""
    doc_id: str
    chunk_id: str
    score: float


class Node(Struct, kw_only=True):
    name: str
    iri: str
    kind: str
    """entity, clause, document, citation (a clause of another law), or iri (a term of an ontology)."""
    distance: int
    """How many facts away from the name that was asked for."""
    law: str | None = None
    """The title of a clause's document."""


class Neighbourhood(Struct, kw_only=True):
    nodes: list[Node]
    facts: list[Fact]
    truncated: bool


async def search(view: View, query: str, k: int = 10) -> list[EntityHit]:
    """Best first, each entity once."""
    limit = max(k, min(8 * k, MOST_HITS))  # An entity has a point in each chunk that names it.
    while True:
        matches = await hybrid(view, "entities", query, limit)
        found: dict[str, EntityHit] = {}
        for match in matches:
            point = msgspec.json.decode(match.payload, type=EntityContext)
            hit = EntityHit(
                name=graph.shown(point.entity),
                iri=point.entity.value,
                context=point.context,
                doc_id=match.doc_id,
                chunk_id=point.chunk_id,
                score=match.score,
            )
            best = found.setdefault(hit.iri, hit)
            if best.context == best.name and hit.context != hit.name:  # Show it where it is defined.
                found[hit.iri] = msgspec.structs.replace(hit, score=best.score)
        if len(found) >= k or len(matches) < limit or limit == MOST_HITS:
            return [*found.values()][:k]
        limit = min(4 * limit, MOST_HITS)


async def about(view: View, term: Term) -> list[Triple]:
    """The facts that have the term at either end. Predicates take turns, so any first few are varied."""
    stated = await graph.live(view, view.services.stores.graph.about(view.scope, term))
    by_predicate: dict[str, list[Triple]] = defaultdict(list)
    for each in graph.joined(each for each in stated if each.triple.evidence and not each.triple.g):
        by_predicate[each.triple.p.value].append(each.triple)
    groups = sorted(by_predicate.values(), key=lambda group: group[0].p.value != terms.DEFINITION.value)
    return [*filter(None, chain.from_iterable(zip_longest(*groups)))]


async def _law(view: View, term: Term) -> str | None:
    if terms.kind_of(term) == "clause":
        with suppress(NotFound):
            return await view.title(terms.parts_of(term)[0])
    return None


async def neighbourhood(view: View, name: str, depth: int = 1, limit: int = 100) -> Neighbourhood:
    """Up to `limit` facts within `depth` steps of a name or IRI, nearest first. Raises NotFound."""
    frontier = await lookup.nodes(view, name)
    joiner, distances = Joiner(view), {term.value: 0 for term in frontier}
    found: dict[object, Triple] = {}
    for distance in range(1, depth + 1):
        reached = []
        for term in frontier:
            if len(found) > limit:
                break
            names = [term, *await as_others_cite(view, term)]
            distances |= {name.value: distances[term.value] for name in names if name.value not in distances}
            for triple in [await joiner.joined(each) for name in names for each in await about(view, name)]:
                found.setdefault(quad_key(triple), triple)
                for end in (triple.s, triple.o):
                    if end.kind == "iri" and end.value not in distances:
                        distances[end.value] = distance
                        reached.append(end)
        frontier = reached
    if not found:
        raise NotFound(f"No fact in the collection {view.scope.collection!r} names {name!r}.")
    kept = [*islice(found.values(), limit)]
    ends = {end.value: end for triple in reversed(kept) for end in (triple.s, triple.o) if end.kind == "iri"}
    nodes = [
        Node(
            name=graph.shown(end), iri=iri, kind=terms.kind_of(end), distance=distances[iri], law=await _law(view, end)
        )
        for iri, end in sorted(ends.items(), key=lambda item: (distances[item[0]], item[0]))
    ]
    return Neighbourhood(nodes=nodes, facts=[*map(graph.as_fact, kept)], truncated=len(found) > limit)
