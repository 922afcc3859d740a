"""Numbers whose digits behind the dot are a fraction, and so name a clause that was put in later."""

from collections.abc import Sequence
from itertools import pairwise

from streams.structure.clauses.candidates import Candidate

_PLACES = 5


def with_inserted_sections(candidates: Sequence[Candidate]) -> list[Candidate]:
    """For the bare numbers of a statute. In Canada 10.01 and 10.1 are sections that stand between 10 and 11."""
    sections = [each for each in candidates if len(each.id.number) == 1 and each.score > 0]
    if 2 * sum(not (each.rest or each.separator) for each in sections) > len(sections):
        # The numbers stand alone, so 10.1 is how this edition writes subsection (1).
        return [each for each in candidates if not each.is_subclause]
    divided = {each.id.number[0] for each in candidates if _fraction(each) and each.score > 0}
    if 2 * len(divided) > len({each.id.number for each in sections}):
        return [*candidates]
    return [_inserted(each, 0) for each in candidates]


def in_decimal_order(candidates: Sequence[Candidate]) -> list[Candidate]:
    """For those of one style. A state code has 1.02, 1.025, 1.03, where a contract has 1.9, 1.10."""
    dotted = [each for each in candidates if _fraction(each) and each.score > 0]
    steps = [(_fraction(a), _fraction(b)) for a, b in pairwise(dotted) if a.id.number[0] == b.id.number[0]]
    mixed = [(before, after) for before, after in steps if len(before) != len(after)]
    width = min((len(each) for pair in mixed for each in pair), default=0)
    if width < 2 or sum(a < b for a, b in mixed) <= sum(int(a) < int(b) for a, b in mixed):
        return [*candidates]
    return [_inserted(each, width) for each in candidates]


def _fraction(candidate: Candidate) -> str:
    found = candidate.id
    digits = found.text.rpartition(".")[2]
    return digits if len(found.number) == 2 and digits.isdecimal() and not found.insert else ""


def _inserted(candidate: Candidate, width: int) -> Candidate:
    """The first `width` digits behind the dot still count."""
    digits = _fraction(candidate)
    if len(digits) <= width:
        return candidate
    number = (candidate.id.number[0], int(digits[:width])) if width else candidate.id.number[:1]
    return candidate._replace(id=candidate.id._replace(number=number, insert=int(digits[width:].ljust(_PLACES, "0"))))
