"""How well and how fast versions are compared. Reads text only: no page is rendered and nothing is embedded.

python -m benchmarks.versions
"""

import csv
import random
import time
from pathlib import Path

from benchmarks import measure
from benchmarks.accuracy import TWINS, body_of
from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.comparison.differences import Comparison, Source
from streams.structure.provisions.tree import Provision


def source(path: Path) -> Source:
    body = body_of(path.name, path.read_bytes())
    return Source(path.name, body.text, analyse(body, Chunker()).provisions)


def links(folder: Path) -> tuple[int, int, int, int]:
    """Of the links found, how many are right; and of the sure ones, how many were found."""
    differences = Comparison(*(source(next(folder.glob(f"{side}.*"))) for side in ("old", "new"))).differences
    found = {(each.old, each.new) for each in differences if each.old and each.new}
    with (folder / "links.tsv").open(encoding="utf-8") as file:
        gold = {(row["old"], row["new"]): row["strength"] for row in csv.DictReader(file, delimiter="\t")}
    sure = {link for link, strength in gold.items() if all(link) and strength == "sure"}
    return len(found & gold.keys()), len(found), len(found & sure), len(sure)


def numbered(articles: list[str]) -> Source:
    lines, provisions, start = [], [], 0
    for number, words in enumerate(articles, 1):
        lines.append(f"第{number}条 {words}\n")
        span = {"start_pos": start, "text_pos": start, "end_pos": (start := start + len(lines[-1]))}
        provisions.append(Provision(provision_id=str(number), pinpoint=f"第{number}条", kind="clause", **span))
    return Source("law", "".join(lines), provisions)


def amended(articles: list[str], reworded: float) -> list[str]:
    """With one article in fifty deleted, one in fifty inserted, and a share of them reworded."""
    chance, new = random.Random(1), []
    for words in articles:
        if (draw := chance.random()) < 0.02:
            continue
        if draw < 0.04:
            new.append("".join(chance.sample(words, len(words))))
        at = chance.randrange(len(words))
        new.append(f"{words[:at]}或者不得{words[at + 3 :]}" if chance.random() < reworded else words)
    return new


def seconds(articles: list[str], reworded: float) -> float:
    old, new = numbered(articles), numbered(amended(articles, reworded))
    began = time.process_time()
    Comparison(old, new)
    return time.process_time() - began


def main() -> None:
    corpus = measure.corpus()
    counts = {folder.name: links(folder) for folder in sorted((corpus / "gold" / "versions").iterdir())}
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    for name, (right, found, met, sure) in counts.items():
        print(f"{name:<24} precision {right / found:.3f} ({right}/{found})  recall {met / sure:.3f} ({met}/{sure})")

    for name, twin in TWINS.items():
        differences = Comparison(source(corpus / name), source(corpus / twin)).differences
        clauses = [each for each in differences if each.kind == "clause"]
        print(f"{name}: {sum(each.change != 'unchanged' for each in clauses)} of {len(clauses)} clauses differ")

    code = source(corpus / "pdf" / "zh_civil_code_2020.pdf")
    articles = [code.text[each.text_pos : each.end_pos] for each in code.version.provisions if each.kind == "clause"]
    for reworded in (0.2, 1):
        once, tenfold = seconds(articles, reworded), seconds(10 * articles, reworded)
        print(f"{len(articles):,} articles, {reworded:.0%} reworded: {once:.2f} s of CPU; ten times: {tenfold:.1f} s")


if __name__ == "__main__":
    main()
