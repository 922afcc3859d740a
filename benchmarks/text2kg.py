"""Ontology mode on Text2KGBench (Mihindukulasooriya, Tiwari, Enguix and Lata), scored as that benchmark scores.

Each sentence is a document. The model is the one that the settings name, or else a local SmolLM2-1.7B-Instruct.
Answers are kept in the user's cache folder, so a run that was stopped goes on where it was.
"""

import argparse
import asyncio
import json
import random
import re
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.measure import corpus
from scripts.local_model import LARGE, local_model
from scripts.servers.tools import CACHE
from streams.documents.sources import Upload
from streams.documents.view import Selection
from streams.extraction import terms, values
from streams.extraction.evidence import locate
from streams.flows import Flow
from streams.graph import facts as graph
from streams.pipeline import Pipeline, open_pipeline
from streams.records import Scope
from streams.settings import Settings, load_settings

SETS = {"company": "webnlg_company", "space": "tekgen_space"}
FIXED_EXAMPLES = 5
NEAREST_EXAMPLES = 3
SEED = 1

Triple = tuple[str, str, str]


class Sentence(NamedTuple):
    id: str
    text: str
    triples: list[Triple]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def read_sentences(path: Path) -> list[Sentence]:
    """One training file has a line for each triple, and the other files a line for each sentence."""
    found: dict[str, Sentence] = {}
    for line in read_lines(path):
        if "triples" in line:
            triples = [(each["sub"], each["rel"], each["obj"]) for each in line["triples"]]
            found[line["id"]] = Sentence(line["id"], line["sent"], triples)
        else:
            sentence = found.setdefault(line["sent"], Sentence(line["id"], line["sent"], []))
            sentence.triples.append((line["sub_label"], line["rel_label"], line["obj_label"]))
    return [*found.values()]


def words_for(value: str, text: str) -> str | None:
    """How the text writes a name, number or date."""
    for match in re.finditer(r"\w+ \d+, \d{4}|\d+ \w+ \d{4}|\$?\d[\d,.-]*\d", text):
        if values.as_number_or_date(match[0]) == value:
            return match[0]
    return text[slice(*span)] if (span := locate(text, value)) else None


def as_example(sentence: Sentence, word_for_word: bool = True) -> dict[str, Any] | None:
    """None unless the sentence names every subject and, word for word, every object too."""
    records = []
    for subject, relation, value in sentence.triples:
        subject, value = subject.replace("_", " "), value.replace("_", " ")
        quote = words_for(value, sentence.text) or (None if word_for_word else subject)
        if not (quote and locate(sentence.text, subject)):
            return None
        records.append({"subject": subject, "property": relation, "object": value, "quote": quote})
    return {"text": sentence.text, "records": records}


def fixed_examples(training: list[Sentence]) -> list[dict[str, Any]]:
    """The same few for every sentence: short ones that between them show the commonest relations."""
    worth = Counter(relation for sentence in training for _, relation, _ in sentence.triples)
    left = [sentence for sentence in training if as_example(sentence)]
    chosen = []
    for _ in range(FIXED_EXAMPLES):
        best = max(
            left, key=lambda each: sum(worth[r] for r in {r for _, r, _ in each.triples}) / (100 + len(each.text))
        )
        left.remove(best)
        chosen.append(as_example(best) or {})
        for _, relation, _ in best.triples:
            worth[relation] = 0
    return chosen


def teaching(name: str, training: list[Sentence]) -> dict[str, Any]:
    """The space set's gold uses Wikidata's names, not the text's, and only a like sentence can show those."""
    if name == "company":
        return {"examples": fixed_examples(training), "max_examples": FIXED_EXAMPLES}
    examples = [example for sentence in training if (example := as_example(sentence, word_for_word=False))]
    return {"examples": examples, "max_examples": NEAREST_EXAMPLES}


def score(found: list[Triple], gold: list[Triple], filtered: bool = True) -> Score:
    """Text2KGBench first drops what was found with a relation that the sentence's gold triples do not have."""

    def keys(triples: list[Triple]) -> set[str]:
        return {re.sub(r"[_\s]", "", "".join(triple)).lower() for triple in triples}

    relations = {relation for _, relation, _ in gold}
    given, wanted = keys([each for each in found if each[1] in relations or not filtered]), keys(gold)
    if not (right := len(given & wanted)):
        return Score(0, 0, 0)
    return Score(right / len(given), right / len(wanted), 2 * right / (len(given) + len(wanted)))


async def extract(pipeline: Pipeline, scope: Scope, flow: Flow, sentence: Sentence) -> list[graph.Fact]:
    await pipeline.ingest(scope, Upload(f"{sentence.id}.txt", sentence.text.encode()), flow, sentence.id)
    await pipeline.wait(scope, sentence.id)
    return await graph.facts(pipeline.view(scope, Selection(frozenset([sentence.id]))))


async def measure(pipeline: Pipeline, name: str, folder: Path, sample: int | None) -> None:
    everything = read_sentences(folder / "ground_truth.jsonl")
    # A larger sample begins with the smaller one, so it reuses its answers.
    sentences = random.Random(SEED).sample(everything, len(everything))[:sample]
    tested = {each.text for each in everything}
    training = [each for each in read_sentences(folder / "train.jsonl") if each.text not in tested]
    mode = {"turtle": (folder / "ontology.ttl").read_text("utf-8"), "classes": "infer", **teaching(name, training)}
    flow = Flow.model_validate({"name": name, "processors": {"ontology": mode}})
    relations = {each["label"] for each in json.loads((folder / "ontology.json").read_bytes())["relations"]}

    scores, strict, conforming, quoted = [], [], [], []
    for sentence in sentences:
        facts = await extract(pipeline, Scope(collection=name), flow, sentence)
        found = [(f.subject, f.predicate, f.object) for f in facts if f.predicate_iri != terms.TYPE.value]
        scores.append(score(found, sentence.triples))
        strict.append(score(found, sentence.triples, filtered=False).f1)
        conforming += [relation in relations for _, relation, _ in found]
        quoted += [each.quote == sentence.text[each.start_pos : each.end_pos] for f in facts for each in f.evidence]
        print(f"{len(scores):>4} F1 {scores[-1].f1:.2f} {found}", file=sys.stderr)

    precision, recall, f1 = map(mean, zip(*scores, strict=True))
    published = read_lines(folder / "baseline_vicuna13b.jsonl")[0]["avg_f1"]
    print(
        f"{name}: {len(sentences)} of {len(everything)} sentences, precision {precision:.2f}, recall {recall:.2f}, "
        f"F1 {f1:.2f} (Vicuna-13B on all: {published}); F1 counting every relation {mean(strict):.2f}; "
        f"in the ontology {sum(conforming)} of {len(conforming)}; quotes in the source {sum(quoted)} of {len(quoted)}",
        flush=True,
    )


async def run(settings: Settings, folder: Path, names: list[str], sample: int | None) -> None:
    print(f"Model: {settings.llm.model}")
    async with open_pipeline(settings) as pipeline, pipeline.processing():
        for name in names:
            await measure(pipeline, name, folder / "gold" / "text2kg" / SETS[name], sample if name == "space" else None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.text2kg", description=__doc__)
    parser.add_argument("--only", choices=SETS)
    parser.add_argument("--sample", type=int, help="how many of the 203 space sentences (default: all)")
    parser.add_argument("--home", type=Path, default=CACHE.parent / "text2kg", help="where the answers are kept")
    given = parser.parse_args()
    folder = corpus()
    llm = load_settings().llm
    with nullcontext(llm) if llm.model else local_model(LARGE) as llm:
        # A small model can fall into repeating itself. The limit ends that, and the whole records before it are kept.
        settings = Settings(home=given.home, llm=llm.model_copy(update={"max_tokens": 256}))
        asyncio.run(run(settings, folder, [given.only] if given.only else [*SETS], given.sample))


if __name__ == "__main__":
    main()
