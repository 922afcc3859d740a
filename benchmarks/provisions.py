"""How exactly provisions and references are found in the corpus's labelled laws, and what finding them costs.

python -m benchmarks.provisions
"""

import csv
import re
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks import ingest, measure
from benchmarks.accuracy import body_of
from streams.flows import Chunker
from streams.structure.analysis import Structure, analyse
from streams.structure.citations.names import known_as, name_key
from streams.structure.sections import sections
from streams.structure.titles import title_of

Cited = tuple[str, str, str]
"""A pinpoint, a law that is empty for the same one, and a target."""


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [*csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]


def structure(path: Path) -> Structure:
    return analyse(body_of(path.name, path.read_bytes()), Chunker())


def shares(found: Iterable[object], labelled: Iterable[object]) -> str:
    ours, theirs = Counter(found), Counter(labelled)
    right = (ours & theirs).total()
    return f"{right / max(ours.total(), 1):.3f} and {right / theirs.total():.3f} of {theirs.total()}"


def clause_of(pinpoint: str) -> str:
    return re.split(r"\(|(?<=条)第", pinpoint)[0]


def between_clauses(found: Structure) -> set[Cited]:
    """Only these references are labelled. An unnumbered definition counts as its clause."""
    inside = {each.provision_id: each.pinpoint.partition(" “")[0] for each in found.provisions if each.clause_id}
    return {
        (inside[each.provision_id], name_key(each.law or ""), inside.get(each.target_id or "", each.address.pinpoint))
        for each in found.references
        if each.provision_id in inside and each.address and each.address.word in ("article", "§", "条")
    }


def report_law(path: Path, labels: Path) -> None:
    found = structure(path)
    pinpoints = [each.pinpoint for each in found.provisions if each.clause_id and "“" not in each.pinpoint]
    print(path.name, "\n  tree:", shares(pinpoints, [row["pinpoint"] for row in table(labels / "tree.tsv")]))
    labelled = {(row["from"], name_key(row["to law"]), row["to"]) for row in table(labels / "references.tsv")}
    sides = (between_clauses(found), labelled)
    print("  within:", shares(*[{(a, b) for a, law, b in side if not law and a != b} for side in sides]))
    if any(law for _, law, _ in labelled):
        print(
            "  across:", shares(*[{(clause_of(a), law, clause_of(b)) for a, law, b in side if law} for side in sides])
        )


def report_rulebooks(folder: Path) -> None:
    books = {path.name: structure(path) for path in sorted((folder / "documents").iterdir())}
    names = sorted(
        (fit, key, name) for name, e in books.items() for key, fit in known_as(e.title, name, e.names).items()
    )
    named = {key: name for _, key, name in reversed(names)}
    found = {
        (name, next((named[key] for key in each.law_keys if key in named), None) if each.law else name, number)
        for name, book in books.items()
        for each in book.references
        if each.address and (number := each.address.number)
    }
    rows = table(folder / "references.tsv")
    labelled = {(row["from file"], row["to file"], clause_of(row["to"]).lower()) for row in rows}
    for label, is_within in (("within", True), ("across", False)):
        some = {each for each in labelled if (each[0] == each[1]) == is_within}
        print(f"ADGM rulebooks, recall {label}: {len(some & found) / len(some):.3f} of {len(some)}")


def report_cost(corpus: Path) -> None:
    """All of the analysis, less what finds clauses and titles."""
    spent = 0.0
    for name in ingest.FILES:
        body = body_of(name, (corpus / "pdf" / name).read_bytes())
        began = time.process_time()
        analyse(body, Chunker())
        middle = time.process_time()
        sections(body)
        title_of(body)
        spent += (middle - began) - (time.process_time() - middle)
    print(f"The tree, references and chunks of the 301 pages: {spent:.2f} s of CPU")


if __name__ == "__main__":
    corpus = measure.corpus()
    print("Precision and recall")
    for row in table(corpus / "gold/structure/renderings.tsv"):
        file = corpus / row["file"].removeprefix("corpus:") if ":" in row["file"] else corpus / "gold" / row["file"]
        report_law(file, corpus / "gold/structure" / row["law"])
    report_rulebooks(corpus / "gold/adgm")
    report_cost(corpus)
