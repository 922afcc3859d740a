"""Facts, each with all the evidence for it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from itertools import product
from typing import NamedTuple

from msgspec import Struct

from streams.documents.view import View
from streams.errors import UsageError
from streams.extraction import terms
from streams.graph import lookup
from streams.graph.joining import Joiner
from streams.records import Evidence, Term, Triple
from streams.stores.graph import Pattern, QuadFinder, Statement, quad_key


class Fact(Struct, kw_only=True):
    subject: str
    predicate: str
    object: str
    subject_iri: str | None
    predicate_iri: str | None
    object_iri: str | None
    """None for a literal."""
    graph: str | None
    evidence: list[Evidence]


class Filter(NamedTuple):
    """Each term is a name or an IRI."""

    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    graph: str | None = None


class Place(NamedTuple):
    """Where a fact stands in a listing: under the first document that states it, in the order of that text."""

    doc_id: str = ""
    number: int = 0


def shown(term: Term) -> str:
    return f"<< {' '.join(map(shown, term.quoted))} >>" if term.quoted else term.label or term.value


def as_fact(triple: Triple) -> Fact:
    s, p, o = (term.value if term.kind == "iri" else None for term in (triple.s, triple.p, triple.o))
    return Fact(
        subject=shown(triple.s),
        predicate=shown(triple.p),
        object=shown(triple.o),
        subject_iri=s,
        predicate_iri=p,
        object_iri=o,
        graph=triple.g,
        evidence=triple.evidence,
    )


def _distinct(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Chunks overlap, so two may quote the same words. A quote that lies within another is left out."""
    kept: list[Evidence] = []
    for each in sorted(evidence, key=lambda each: (each.doc_id, each.start_pos, -each.end_pos, each.chunk_id)):
        if not kept or kept[-1].doc_id != each.doc_id or kept[-1].end_pos < each.end_pos:
            kept.append(each)
    return kept


def joined(statements: Iterable[Statement]) -> list[Statement]:
    """One statement a quad, with all its evidence, in the order of documents and then of their texts."""

    def order(each: Statement) -> tuple[object, ...]:
        return each.doc_id, [evidence.start_pos for evidence in each.triple.evidence[:1]], quad_key(each.triple)

    found: dict[object, Statement] = {}
    for each in sorted(statements, key=order):
        if (first := found.setdefault(quad_key(each.triple), each)) is not each:
            first.triple.evidence += each.triple.evidence
    for each in found.values():
        each.triple.evidence = _distinct(each.triple.evidence)
    return [*found.values()]


async def live(view: View, statements: AsyncIterator[Statement]) -> list[Statement]:
    return [each async for each in statements if await view.shows(each.doc_id, each.run_id)]


async def _patterns(view: View, wanted: Filter) -> list[Pattern]:
    view = View(view.services, view.scope)  # A name may be explained in a document that is not selected.
    subjects = [None] if wanted.subject is None else await lookup.nodes(view, wanted.subject)
    predicates = [None] if wanted.predicate is None else await lookup.predicates(view, wanted.predicate)
    objects = [None] if wanted.object is None else await lookup.objects(view, wanted.object)
    graph = lookup.graph_named(wanted.graph)
    return [Pattern(s, p, o, graph) for s, p, o in product(subjects, predicates, objects)]


def _listed(statement: Statement) -> bool:
    """The default graph also holds labels, which are no facts."""
    return bool(statement.triple.evidence or statement.triple.g)


async def _of_run(view: View, run_id: str, patterns: list[Pattern]) -> list[Statement]:
    match = view.services.stores.graph.match
    found = [each for pattern in patterns async for each in match(view.scope, pattern._replace(run_id=run_id))]
    return joined(filter(_listed, found))


async def _elsewhere(view: View, finder: QuadFinder, statement: Statement) -> list[Statement]:
    """What other documents state of the same quad."""
    triple = statement.triple
    if {terms.kind_of(triple.s), terms.kind_of(triple.o)} & {"clause", "document", "run"}:
        return []
    stated = [each for each in await finder.stating(triple) if each.doc_id != statement.doc_id and _listed(each)]
    return [each for each in stated if await view.shows(each.doc_id, each.run_id)]


async def _of_entities(view: View, patterns: list[Pattern]) -> list[Statement]:
    match = view.services.stores.graph.match
    found = [each for pattern in patterns for each in await live(view, match(view.scope, pattern))]
    return joined(filter(_listed, found))


async def triples(view: View, wanted: Filter, after: Place | None = None) -> AsyncIterator[tuple[Place, Triple]]:
    """Holds only one document's statements at a time, or those of the subject or object that was asked for."""
    joiner = Joiner(view)
    async for place, triple in _stated(view, wanted, after or Place()):
        yield place, await joiner.joined(triple)


async def _stated(view: View, wanted: Filter, after: Place) -> AsyncIterator[tuple[Place, Triple]]:
    patterns = await _patterns(view, wanted)
    selected = await view.selected()
    several = selected.all_but or len(selected.ids) > 1
    if several and (wanted.subject is not None or wanted.object is not None):
        for number, each in enumerate(await _of_entities(view, patterns), 1):
            if (place := Place(each.doc_id, number)) > after:
                yield place, each.triple
        return
    # What was listed under an earlier document is noted, not inferred, since documents may come and go meanwhile.
    listed: defaultdict[str, set[object]] = defaultdict(set)
    finder = QuadFinder(view.services.stores.graph, view.scope)
    async for run in view.shown_runs(after.doc_id):
        already = listed.pop(run.run_id, ())
        for number, each in enumerate(await _of_run(view, run.run_id, patterns), 1):
            key = quad_key(each.triple)
            if (place := Place(each.doc_id, number)) <= after or key in already:
                continue
            others = await _elsewhere(view, finder, each) if several else []
            if any(other.doc_id < each.doc_id and other.doc_id <= after.doc_id for other in others):
                continue  # It was on an earlier page.
            later = [other for other in others if other.doc_id > each.doc_id]
            for other in later:
                listed[other.run_id].add(key)
            yield place, (joined([each, *later])[0] if later else each).triple


async def facts(view: View, wanted: Filter | None = None) -> list[Fact]:
    """All at once. For a large collection, use `page` or `triples`."""
    return [as_fact(triple) async for _, triple in triples(view, wanted or Filter())]


def _place(cursor: str) -> Place:
    doc_id, _, number = cursor.rpartition("/")
    if not (number.isascii() and number.isdigit() and len(number) < 20):
        raise UsageError(f"{cursor[:80]!r} is not a place that a page of facts gave.")
    return Place(doc_id, int(number))


async def page(view: View, wanted: Filter, limit: int | None, after: str | None) -> tuple[list[Fact], str | None]:
    """Some facts, and the `after` that gives the next."""
    found: list[Fact] = []
    last = Place()
    async for place, triple in triples(view, wanted, _place(after) if after else None):
        if len(found) == limit:
            return found, f"{last.doc_id}/{last.number}"
        found.append(as_fact(triple))
        last = place
    return found, None
