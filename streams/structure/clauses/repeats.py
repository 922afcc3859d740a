"""Drops the numbers that are printed again within their own clause."""

import re
from collections.abc import Sequence
from itertools import pairwise

from streams.structure.clauses.candidates import FILLS_A_GAP, Candidate

_LONGER_LABEL = re.compile(r"\(\w{1,4}\)|[A-Za-z]")
_FEWEST_PAIRS = 3


def without_repeats(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates are of one style."""
    return _without_translations(_without_parts(candidates))


def _without_parts(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A rulebook may label the parts of 8.3.2 as "8.3.2.(1)" and "8.3.2.Guidance"."""
    kept = []
    last_by_depth: dict[int, str] = {}
    for each in candidates:
        is_part = each.separator in ("", ".") and _LONGER_LABEL.match(each.rest)
        depth = each.id.text.count(".")
        if not (is_part and last_by_depth.get(depth) == each.id.text):
            kept.append(each)
        if each.score > 0:
            last_by_depth[depth] = each.id.text
    return kept


def _without_translations(candidates: list[Candidate]) -> list[Candidate]:
    """A law in two languages that write numbers alike has each twice in a row."""
    likely = [each for each in candidates if each.score > FILLS_A_GAP + 1]
    seconds = {after.start_pos for before, after in pairwise(likely) if before.id == after.id}
    is_bilingual = len(seconds) >= max(_FEWEST_PAIRS, 0.3 * len(likely))
    if not is_bilingual:
        return candidates
    # Two short clauses may share a turn.
    seconds |= {after.start_pos for before, after in zip(likely, likely[2:], strict=False) if before.id == after.id}
    return [each for each in candidates if each.start_pos not in seconds]
