"""Makes the provision tree of a document."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from streams.structure.provisions import roots
from streams.structure.provisions.branches import Ids, branches
from streams.structure.provisions.printing import Printing
from streams.structure.provisions.tree import Provision
from streams.structure.sections import Section
from streams.text.body import Body


class Outline(NamedTuple):
    provisions: list[Provision]
    """In the text's order."""
    divisions: list[Provision]
    """Chapters, parts and numbered headings, each before those that it holds."""


def outline(body: Body, sections: Sequence[Section]) -> Outline:
    text, ids, printing = body.text, Ids(), Printing(body)
    clauses = [roots.clause(text, each, each.clause_id) for each in sections if each.clause_id]
    headed = list(roots.headed(text, sections))
    divisions = [each for each in headed if each.kind == "division"]
    starts = [each.start_pos for each in clauses]
    annexes = [each for each in headed if each.kind == "annex"]
    for annex in annexes:  # Rules that are attached to a notice keep their own clauses.
        inside = starts[bisect_right(starts, annex.start_pos) :][:1]
        annex.end_pos = min([annex.end_pos, *inside])
        annex.text_pos = min(annex.text_pos, annex.end_pos)
    annexes = [each for each in annexes if not clauses or each.start_pos not in starts]
    first = min([each.start_pos for each in (*clauses[:1], *annexes[:1])], default=0)

    provisions = []
    for root in sorted([*roots.recitals(text, first, printing), *clauses, *annexes], key=lambda each: each.start_pos):
        root.provision_id = ids.unique(root.provision_id)
        provisions += branches(text, root, ids, printing)
    for division in divisions:
        division.provision_id = ids.unique(division.provision_id)
    if body.pages:
        for each in (*provisions, *divisions):
            each.page_nums = printing.page_nums(each.start_pos, each.end_pos)
    return Outline(provisions, divisions)
