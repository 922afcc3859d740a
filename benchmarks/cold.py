"""Whole commands from a cold start, in turns with the first release. Both search the same 100,000 chunks."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.large_store import CHUNKS_A_DOCUMENT, Sentences, fill, questions

CHUNKS = 100_000
TURNS = 5

_FILL_RELEASED = """
import asyncio, json, sys, types
from benchmarks.latency import CHUNKS_A_DOCUMENT, Filler, Settings, np, open_library

async def fill(texts):
    source = iter(texts)
    language = types.SimpleNamespace(chunk_words=0, text=lambda *_: next(source))
    async with open_library(Settings()) as library:
        filler = Filler(library, language, np.array(await library.services.embedder.embed_query(texts[0])))
        for number in range(len(texts) // CHUNKS_A_DOCUMENT):
            await filler.add(number)

asyncio.run(fill(json.load(sys.stdin)))
"""


def seconds(arguments: list[str | Path], checkout: Path, home: Path, given: str = "") -> tuple[float, float]:
    """Of Python with these arguments: by the clock, and of CPU."""
    environment = {**os.environ, "PYTHONPATH": str(checkout), "PAGETRAIL_HOME": str(home)}
    command, began, began_cpu = [sys.executable, *arguments], time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, cwd=checkout, env=environment, input=given, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - began, sum(os.times()[2:4]) - began_cpu


def main(released: Path, stores: Path, scratch: Path) -> None:
    sides = {"released": (released, "streams"), "now": (Path(__file__).parents[1], "pagetrail")}
    asyncio.run(fill(stores / "now", "English", CHUNKS))
    if not (stores / "released").exists():
        sentences, documents = Sentences("English"), range(CHUNKS // CHUNKS_A_DOCUMENT)
        texts = [sentences.joined(chunk) for number in documents for chunk in sentences.of_document(number)]
        seconds(["-c", _FILL_RELEASED], released, stores / "released", json.dumps(texts))

    times = defaultdict(list)
    for turn, question in enumerate(questions("English", 1 + TURNS)):
        (file := scratch / f"{turn}.txt").write_text(f"The tenant shall pay the rent within {turn + 2} days.")
        for side, (checkout, module) in sides.items():
            for command in (["search", question], ["ingest", file], ["status"]):
                home = (stores if command[0] == "search" else scratch) / side
                times[command[0], side].append(seconds(["-m", module, *command], checkout, home))
    for name in ("search", "status", "ingest"):
        before, now = (np.median(times[name, side][1:], axis=0) for side in sides)  # The first turn fills the caches.
        for clock, then, today in zip(("wall", "CPU"), before, now, strict=True):
            print(f"{name:<7} {clock:<5} released {then:5.2f} s  now {today:5.2f} s  ratio {today / then:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("released", type=Path, help="A checkout of b013eff.")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the stores here, and reuse those found.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.released.absolute(), (options.keep or Path(folder, "stores")).absolute(), Path(folder))
