"""Whether laws and contracts of many makers get exactly their top-level clauses, and what titles and warnings they get.

python -m benchmarks.laws [LIST]

LIST is a file like the corpus's laws.tsv: a line of column names, then a file, its count, and its first and last id.
"""

import csv
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import accuracy, measure
from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.clause_ids import id_at


class Law(NamedTuple):
    path: Path
    clauses: int
    first: str
    last: str

    def is_cut_into(self, ids: Sequence[str]) -> bool:
        """A list may give "12" for "Section 12". Subclauses count as the clause that they stand in."""
        if "." not in self.first:
            ids = _top_level(ids)
        ends = [_number(each) for each in (*ids[:1], *ids[-1:])]
        return len(ids) == self.clauses and ends == [_number(self.first), _number(self.last)]


def listed(path: Path) -> list[Law]:
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [Law(path.parent / name, int(count), first, last) for name, count, first, last, *_ in rows]


def _number(clause_id: str) -> str:
    found = id_at(clause_id)
    return found.id.key if found else clause_id


def _top_level(ids: Sequence[str]) -> list[str]:
    """6.4 stands in 6, but "Section 6.4" is a section of its own."""
    tops: list[str] = []
    for each in ids:
        top = each.partition(".")[0] if each[0].isdecimal() else each
        if top == each or tops[-1:] != [top]:
            tops.append(top)
    return tops


def main(path: Path) -> None:
    laws, right = listed(path), 0
    print("| File | Clauses | Title | Warnings |\n|---|---|---|---|")
    for law in laws:
        body = accuracy.body_of(law.path.name, law.path.read_bytes())
        structure = analyse(body, Chunker())
        is_right = law.is_cut_into(accuracy.clause_ids(accuracy.passages_of(body, Chunker())))
        right += is_right
        warnings = " ".join(each for each in structure.warnings if each not in body.warnings)
        print(f"| {law.path.name} | {'right' if is_right else 'WRONG'} | {structure.title} | {warnings} |")
    print(f"\n{right} of {len(laws)} have exactly their top-level clauses.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else measure.corpus() / "laws.tsv")
