"""Quality through `pagetrail ingest` and `pagetrail search -`, one file a corpus entry, beside the baselines."""

import argparse
import asyncio
import json
import math
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.measure import PAGETRAIL, corpus
from benchmarks.retrieval_baselines import bm25, rank_fusion, vectors_alone
from streams.settings import Embeddings, Settings

SETS = ("cranfield", "stard", "obliqa")
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class GoldSet:
    """The ranking was chosen on the first, third, fifth… query of each set. The others are held out."""

    def __init__(self, name: str, scratch: Path) -> None:
        source = corpus() / "gold" / name
        entries, queries = (
            [json.loads(line) for line in (source / file).read_bytes().splitlines()]
            for file in ("corpus.jsonl", "queries.jsonl")
        )
        texts = {f"{entry['_id']}.txt": f"{entry['title']}\n\n{entry['text']}\n" for entry in entries}
        self.documents = {file: text for file, text in texts.items() if text.strip()}
        self.queries = [" ".join(query["text"].split()) for query in queries]
        labels = defaultdict(set)
        for line in (source / "qrels.tsv").read_text().splitlines()[1:]:
            query_id, entry_id, *_ = line.split("\t")
            labels[query_id].add(f"{entry_id}.txt")
        self._relevant = [labels[query["_id"]] for query in queries]
        self.folder = scratch / "files" / name
        self.folder.mkdir(parents=True, exist_ok=True)
        for file, text in self.documents.items():
            (self.folder / file).write_text(text, encoding="utf-8")

    def scores(self, rankings: Sequence[Sequence[str]]) -> np.ndarray:
        """Each query's nDCG@10 and recall@10."""
        scores = []
        for ranking, relevant in zip(rankings, self._relevant, strict=True):
            gains = [1 / math.log2(rank + 2) for rank, file in enumerate(ranking[:10]) if file in relevant]
            ideal = sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))
            scores.append((sum(gains) / ideal, len(gains) / len(relevant)))
        return np.array(scores)


class Product:
    def __init__(self, home: Path, **settings: str) -> None:
        given = {f"PAGETRAIL_{name.upper()}": value for name, value in {"home": str(home), **settings}.items()}
        self._environment = {**os.environ, **given}
        self._home = home

    def _run(self, *arguments: str | Path, given: str = "") -> list[bytes]:
        done = subprocess.run(
            [*PAGETRAIL, *arguments], input=given.encode(), env=self._environment, capture_output=True
        )
        if done.returncode:
            raise SystemExit(done.stderr.decode())
        return done.stdout.splitlines()

    def ingest(self, gold: GoldSet) -> "Product":
        if not (done := self._home / f"{gold.folder.name}.done").exists():
            self._run("ingest", "--flow", "search-only", gold.folder)
            done.touch()
        return self

    def scores(self, gold: GoldSet) -> np.ndarray:
        """A file counts once, at the rank of its best chunk."""
        files: dict[str, dict[str, None]] = defaultdict(dict)
        for hit in map(json.loads, self._run("search", "-", "-k", "30", "--json", given="\n".join(gold.queries))):
            files[hit["query"]][hit["doc_name"]] = None
        return gold.scores([[*files[query]] for query in gold.queries])


def report(name: str, what: str, scores: np.ndarray) -> None:
    parts = {"held out": scores[1::2], "all": scores}
    means = ["{}: nDCG@10 {:.3f}, recall@10 {:.3f}".format(part, *own.mean(0)) for part, own in parts.items()]
    print(f"{name:<10} {what:<38}", *means, sep="   ", flush=True)


def compare(name: str, gold: GoldSet, home: Path, model: str) -> None:
    ours = Product(home, embeddings__model=model).ingest(gold).scores(gold)
    by_words = bm25(gold.documents, gold.queries)
    by_vectors = asyncio.run(vectors_alone(Settings(home=home, embeddings=Embeddings(model=model)), gold.queries))
    report(name, "BM25", gold.scores(by_words))
    report(name, "the model alone", gold.scores(by_vectors))
    report(name, "plain rank fusion", gold.scores([*map(rank_fusion, by_words, by_vectors)]))
    report(name, "Pagetrail", ours)


def main(scratch: Path, options: argparse.Namespace) -> None:
    sets = {name: GoldSet(name, scratch) for name in options.set or SETS}
    for name, gold in sets.items():
        compare(name, gold, scratch / name, options.model)
        if options.reranker:
            product = Product(scratch / name, search__reranker=RERANKER)
            report(name, "Pagetrail with the reranker", product.scores(gold))
    if options.mixed:
        if not (scratch / "mixed").exists() and (scratch / SETS[0]).exists():
            shutil.copytree(scratch / SETS[0], scratch / "mixed")
        mixed = Product(scratch / "mixed", embeddings__model=options.model)
        for name in SETS:
            mixed.ingest(GoldSet(name, scratch))
        for name, gold in sets.items():
            report(name, "Pagetrail, all sets in one collection", mixed.scores(gold))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=SETS, action="append", help="By default, all.")
    parser.add_argument("--mixed", action="store_true", help="Also with all sets in one collection.")
    parser.add_argument("--reranker", action="store_true", help=f"Also with {RERANKER}.")
    parser.add_argument("--model", default=Embeddings().model, help="The embedding model.")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the stores here, and reuse those found.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main((arguments.keep or Path(folder)).absolute(), arguments)
