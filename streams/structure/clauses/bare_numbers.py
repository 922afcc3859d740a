"""Tells the numbers of a text's own outline from those of its lists."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from streams.structure.clauses.candidates import FILLS_A_GAP, Candidate
from streams.structure.clauses.sequences import Breaks, best_sequence, follows, is_regular

_SHORTEST_CLAUSE = 150
"""On average. The entries of a contents list are shorter."""


def bare_sequence(candidates: Sequence[Candidate], breaks: Breaks) -> list[Candidate]:
    """Either 6, 6.1, 6.1.1, where a whole number has a title, or else 1., 2., 3."""
    worded = [each for each in candidates if not _may_be_a_page(each)]
    listed = {each.start_pos for items in _lists_in_subclauses(worded) for each in items}
    weighed = [
        each._replace(score=each.score - (4 if each.start_pos in listed else 0 if each.has_caption else 3.5))
        if _is_whole(each)
        else each
        for each in candidates
    ]
    dotted = [] if all(map(_is_whole, candidates)) else _without_detours(best_sequence(weighed, breaks))
    whole = best_sequence(_doubting_lists(_outside_lists([*filter(_is_whole, candidates)])), breaks)
    if len(whole) > 2 and not follows(whole[-2].id, whole[-1].id) and whole[-1].has_caption > whole[-2].has_caption:
        whole.pop()  # A page's number and its running header, behind the last section.
    subclauses = sum(not _is_whole(each) for each in dotted)
    unlisted = sum(each.start_pos not in listed for each in whole)
    return dotted if subclauses > 1 and is_regular(dotted) and 2 * len(dotted) >= unlisted else whole


def _is_whole(candidate: Candidate) -> bool:
    return not candidate.is_subclause


def _may_be_a_page(candidate: Candidate) -> bool:
    return not candidate.rest and candidate.score <= FILLS_A_GAP + 1


def _lists_in_subclauses(candidates: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    """Each run 1, 2, 3 of one look that follows a dotted number, unless 3.1 goes on from it."""
    items: list[Candidate] = []
    for before, each in pairwise(candidates):
        if items and each.id.number == (len(items) + 1,) and each.separator.strip() == before.separator.strip():
            items.append(each)
            continue
        if _is_whole(each) or each.id.number[0] != len(items):
            yield items
        items = [each] if each.id.number == (1,) and not _is_whole(before) and not each.opening.stands_out else []
    yield items


def _without_detours(sequence: Sequence[Candidate]) -> list[Candidate]:
    """In 2.1, 3, 4, 5, 2.2 the whole numbers are a list. In 1, 2, 3, 1.1 they are the contents."""
    kept: list[Candidate] = []
    for each in sequence:
        if kept and each.id.order < kept[-1].id.order:
            start = len(kept)
            while start and _is_whole(kept[start - 1]):
                start -= 1
            kept[start:] = [other for other in kept[start:] if start and other.id.order < each.id.order]
        kept.append(each)
    return kept


def _outside_lists(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Under captioned clauses, drops each list that is set further in or lighter. It may count further than they do."""
    nested: set[int] = set()
    for outer, items in _outlines(candidates):
        if len(outer) > 2 and outer[-1].start_pos - outer[0].start_pos > _SHORTEST_CLAUSE * len(outer):
            nested.update(each.start_pos for each in items)
    return [each for each in candidates if each.start_pos not in nested]


def _outlines(candidates: Sequence[Candidate]) -> Iterator[tuple[list[Candidate], list[Candidate]]]:
    """Each run of captioned numbers from 1, with the items of the lists below them."""
    outer: list[Candidate] = []
    items: list[Candidate] = []
    for each in candidates:
        number = each.id.number[0]
        if outer and _is_below(each, outer[-1]):
            if number == 1 or (items and number == items[-1].id.number[0] + 1):
                items.append(each)
        elif each.has_caption and number == len(outer) + 1:
            outer.append(each)
        elif each.has_caption and number == 1:
            yield outer, items
            outer, items = [each], []
    yield outer, items


def _is_below(item: Candidate, clause: Candidate) -> bool:
    return item.indent >= clause.indent + 2 or clause.opening.stands_out > item.opening.stands_out


def _doubting_lists(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Where a list inside section 2 reaches 3., section 3 is the other "3."."""
    weighed, expected = [], None
    for index, each in enumerate(candidates):
        if _may_be_a_page(each):
            weighed.append(each)
            continue
        in_list = index > 0 and each.id.number[0] in (1, expected)
        expected = each.id.number[0] + 1 if in_list else None
        weighed.append(each._replace(score=each.score - 0.25 * in_list))
    return weighed
