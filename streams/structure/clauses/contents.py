"""Finds the contents lists that have no dots to give them away: titles whose numbers come again with more text."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from streams.structure.clauses.candidates import Candidate
from streams.structure.wording import is_title

_LONGEST_ENTRY = 600
"""With the chapter headings that may stand before the next."""

_PLAINLY_A_LIST = 8
"""So many titles in a row are a list even where the numbers go on behind them."""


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
        if len(titles) >= max(2 if starts_over else _PLAINLY_A_LIST, 0.7 * len(run)):
            listed.update(entry.candidate.start_pos for entry in run)
    listed.update(each.start_pos for each in _index(text, entries))
    return [each for each in candidates if each.start_pos not in listed]


def _index(text: str, entries: Sequence[_Entry]) -> list[Candidate]:
    """A web page may list the titles again behind the text, each with less text than it had there."""
    longest: dict[str, int] = {}
    index: list[Candidate] = []
    for entry in entries:
        each, length = entry
        is_shorter = longest.get(each.id.text, 0) > 2 * (len(each.id.text) + len(each.rest) + 6)
        if is_shorter and (entry is entries[-1] or length < _LONGEST_ENTRY) and _is_title(text, entry, entries[-1]):
            index.append(each)
        else:
            index = []
        longest[each.id.text] = max(length, longest.get(each.id.text, 0))
    return index if len(index) > 2 else []


def _runs(entries: Sequence[_Entry]) -> Iterator[tuple[list[_Entry], Candidate]]:
    """Each rising run of short entries, and the candidate behind it."""
    run: list[_Entry] = []
    for entry, (after, _) in pairwise(entries):
        run.append(entry)
        if after.id.order <= entry.candidate.id.order or entry.length > _LONGEST_ENTRY:
            yield run, after
            run = []


def _is_title(text: str, entry: _Entry, last: _Entry) -> bool:
    """A preamble may follow the last entry, so only its own line counts."""
    start = entry.candidate.start_pos
    return all(
        map(is_title, [entry.candidate.rest] if entry is last else text[start : start + entry.length].split("\n"))
    )
