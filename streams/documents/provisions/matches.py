"""The smallest provision that holds what a query matched in a chunk."""

from collections.abc import Iterator
from functools import cache

from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.records import Passage
from streams.structure.provisions.tree import Provision, Tree
from streams.text.keywords import keywords, query_terms


async def matched(view: View, passage: Passage, query: str) -> Provision | None:
    """None where the chunk is in no provision, or its run has just been replaced."""
    entry = await view.entry(passage.doc_id)
    if not (entry and (run := entry.run(passage.run_id))):
        return None
    structure = await structure_of(view.services, run)
    inside = structure.tree.overlapping(passage.start_pos, passage.end_pos)
    if inside[1:] and ("第" in query or any(map(str.isdigit, query))):
        from streams.structure.citations.typed import parse

        named = [each for address in parse(query).addresses[:1] for each in structure.locator.find_all(address)]
        if held := [each for each in named if each in inside]:
            return held[0]
    return smallest(structure.tree, passage, query)


def smallest(tree: Tree, passage: Passage, query: str) -> Provision | None:
    """The one whose own words, read with its lead-in, have most of the query's terms. Of equals, what holds them."""
    inside, wanted = tree.overlapping(passage.start_pos, passage.end_pos), set(query_terms(query))
    if not inside[1:]:
        return inside[0] if inside else None

    @cache  # The items of a list share their lead-in.
    def terms(start: int, end: int) -> set[str]:
        offset = passage.start_pos
        return wanted.intersection(keywords(passage.content[max(start - offset, 0) : max(end - offset, 0)]))

    def own_terms(provision: Provision) -> Iterator[set[str]]:
        yield terms(provision.start_pos, provision.text_pos)
        yield from (terms(*span) for span in tree.own_spans(provision))

    counts = []
    for each in inside:
        own, before = set().union(*own_terms(each)), set().union(*[terms(*span) for span in tree.lead_ins(each)])
        counts.append(len(own | before) if own - before else 0)
    if not (most := max(counts)):  # It was found by its meaning alone.
        return tree.holding(passage.start_pos, passage.end_pos)
    best = [each for each, count in zip(inside, counts, strict=True) if count == most]
    return tree.holding(best[0].start_pos, max(each.end_pos for each in best)) or best[0]
