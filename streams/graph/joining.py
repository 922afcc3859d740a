"""Joins a cited clause of another law to that clause's own node. It is done on reading, as laws come and go."""

from bisect import bisect_left

from msgspec.structs import replace

from streams.documents.provisions.references import Resolver, Target, leading_to
from streams.documents.view import View
from streams.extraction import naming, terms
from streams.records import Term, Triple


class Joiner:
    def __init__(self, view: View) -> None:
        self._resolver = Resolver(view)

    async def joined(self, triple: Triple) -> Triple:
        """With the cited clause's own IRI, if its law is stored. The label still names the law."""
        if terms.kind_of(triple.o) != "citation" or not triple.evidence:
            return triple
        [evidence, *_], head = triple.evidence, terms.parts_of(triple.o)[-1]
        references = await (await self._resolver.sources.structure(evidence.doc_id)).references()
        edges = (evidence.start_pos, evidence.end_pos)
        first, last = (bisect_left(references, at, key=lambda each: each.start_pos) for at in edges)
        for each in references[first:last]:
            is_meant = each.law and each.address and each.address.head == head
            if is_meant and terms.cited_clause(each.law or "", head).value == triple.o.value:
                target = await self._resolver.target(evidence.doc_id, each)
                if target and target.provision:
                    *_, root = target.structure.tree.lineage(target.provision)
                    return replace(triple, o=terms.iri(naming.provision(target.doc_id, root).value, triple.o.label))
        return triple


async def as_others_cite(view: View, term: Term) -> list[Term]:
    """The nodes under which other documents know a document or one of its clauses."""
    if terms.kind_of(term) not in ("document", "clause") or not (parts := terms.parts_of(term)):
        return []
    entry = await view.entry(parts[0])
    if not (entry and entry.live):
        return []
    title = entry.live.title
    if not parts[1:]:
        return [terms.entity(title)] if title else []
    found = [terms.cited_clause(title, parts[1])] if title and parts[1] else []
    resolver = Resolver(view)
    structure = await resolver.targets.structure(parts[0])
    for root in (*structure.tree.children(None), *structure.divisions):
        if root.clause_id in (None, parts[1]) and naming.provision(parts[0], root).value == term.value:
            cited = [each async for _, each, _ in leading_to(resolver, Target(structure, root))]
            found += [terms.cited_clause(each.law, each.address.head) for each in cited if each.law and each.address]
    return [*{each.value: each for each in found}.values()]
