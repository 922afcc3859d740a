"""Finds the contents lists that have no dots to give them away: titles whose numbers come again with more text."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from streams.structure.clauses.candidates import Candidate
from streams.structure.wording import is_title

_LONGEST_ENTRY = 600
"""With the chapter headings that may stand before the next."""


class _Entry(NamedTuple):
    candidate: Candidate
    length: int
    """Up to the next candidate."""


def without_contents(text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates are of one style."""
    likely = [each for each in candidates if each.score > 0]
    spans = pairwise([*[each.start_pos for each in likely], len(text)])
    entries = [_Entry(each, end - start) for each, (start, end) in zip(likely, spans, strict=True)]
    longest_later: dict[str, int] = {}
    returning: set[int] = set()
    for each, length in reversed(entries):
        if longest_later.get(each.id.text, 0) > len(each.id.text) + len(each.rest) + 6:
            returning.add(each.start_pos)
        longest_later[each.id.text] = max(length, longest_later.get(each.id.text, 0))

    listed: set[int] = set()
    for whole_run, after in _runs(entries):
        run = [*dropwhile(lambda entry: entry.candidate.start_pos not in returning, whole_run)]
        titles = [entry for entry in run if entry.candidate.start_pos in returning and _is_title(text, entry, run[-1])]
        # The text may print its first headings in another style, as "Chapter 1" for "1".
        starts_over = bool(run) and after.id.order <= run[len(run) // 8].candidate.id.order
        if len(titles) > 1 and len(titles) >= 0.7 * len(run) and starts_over:
            listed.update(entry.candidate.start_pos for entry in run)
    return [each for each in candidates if each.start_pos not in listed]


def _runs(entries: Sequence[_Entry]) -> Iterator[tuple[list[_Entry], Candidate]]:
    """Each rising run of short entries that ends where the numbers start again, and the candidate that does so."""
    run: list[_Entry] = []
    for entry, (after, _) in pairwise(entries):
        run.append(entry)
        if after.id.order <= entry.candidate.id.order:
            yield run, after
            run = []
        elif entry.length > _LONGEST_ENTRY:
            run = []


def _is_title(text: str, entry: _Entry, last: _Entry) -> bool:
    """A preamble may follow the last entry, so only its own line counts."""
    start = entry.candidate.start_pos
    return all(
        map(is_title, [entry.candidate.rest] if entry is last else text[start : start + entry.length].split("\n"))
    )
