"""Warm searches of a large embedded store, with real questions: their time, memory and recall against exact search."""

import argparse
import asyncio
import logging
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable, Coroutine
from itertools import count
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.large_store import CHUNKS_A_DOCUMENT, LANGUAGES, SPACE, Filler, fill, questions
from pagetrail import AsyncCollection, open_async
from streams.pipeline import open_pipeline
from streams.settings import Settings
from streams.stores.vectors import Where

QUERIES = 200
_WARM_UP = 5
_PROCESSES = multiprocessing.get_context("spawn")

Step = Callable[..., Coroutine[Any, Any, None]]


def _run(step: Step, *arguments: object) -> None:
    asyncio.run(step(*arguments))


def apart(step: Step, *arguments: object) -> None:
    """In a process of its own, so that no other step's memory counts."""
    process = _PROCESSES.Process(target=_run, args=(step, *arguments))
    process.start()
    process.join()
    if process.exitcode:
        raise SystemExit(process.exitcode)


async def time_searches(laws: AsyncCollection, what: str, queries: list[str], **options: Any) -> None:
    times, began_cpu = [], time.process_time()
    for query in queries:
        began = time.perf_counter()
        hits = await laws.search(query, **options)
        times.append(1000 * (time.perf_counter() - began))
        assert hits, f"{query!r} found nothing"
    p50, p95 = np.percentile(times, [50, 95])
    cpu = 1000 * (time.process_time() - began_cpu) / len(queries)
    print(f"  {what:<28} p50 {p50:5.1f} ms  p95 {p95:5.1f} ms  max {max(times):6.1f} ms  CPU {cpu:5.1f} ms", flush=True)


async def searches(home: Path, language: str) -> None:
    logging.disable()  # Warnings about laws that the questions name.
    queries = questions(language, QUERIES + _WARM_UP)
    async with open_async(home) as library:
        laws = library.collection()
        await time_searches(laws, f"the first {_WARM_UP}", queries[QUERIES:])
        await time_searches(laws, "no filter", queries[:QUERIES])
        await time_searches(laws, "one document", queries[:50], doc="doc0")
        await time_searches(laws, "one clause id", queries[:50], clause="Article 7")
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"  peak memory, with the mapped files: {peak / 1e9:.2f} GB")


async def recall(home: Path, language: str, chunks: int) -> None:
    """The share of the store's ten nearest that are as near as the tenth of all vectors, compared in 32 bits."""
    async with open_pipeline(Settings(home=home)) as pipeline:
        filler, services = await Filler.of(pipeline, language), pipeline.services
        queries = np.float32([await services.embedder.embed_query(each) for each in questions(language, QUERIES)])
        best, numbers = np.zeros((QUERIES, 10), np.float32), range(chunks // CHUNKS_A_DOCUMENT)
        for at in numbers[::100]:
            vectors = np.concatenate([filler.vectors(number) for number in numbers[at : at + 100]])
            best = np.partition(np.hstack([best, queries @ vectors.T]), -10)[:, -10:]
        right = 0
        for query, tenth in zip(queries, best.min(1), strict=True):
            found = await services.stores.vectors.nearest(SPACE, query, 10, Where())
            right += sum(np.dot(match.vector, query) >= tenth - 1e-6 for match in found)
    print(f"  recall@10 against exact search: {right / best.size:.3f}")


async def keep_adding(home: Path, language: str, first: int, started: Event) -> None:
    """About 100 chunks a second, which is more than ingest manages on two cores."""
    async with open_pipeline(Settings(home=home)) as pipeline:
        filler = await Filler.of(pipeline, language)
        for number in count(first):
            await filler.add(number, pause=0.01)
            started.set()


async def searches_beside_writes(home: Path, language: str, chunks: int) -> None:
    started, queries = _PROCESSES.Event(), questions(language, QUERIES)
    writer = _PROCESSES.Process(target=_run, args=(keep_adding, home, language, chunks // CHUNKS_A_DOCUMENT, started))
    writer.start()
    try:
        assert started.wait(120), "The writer did not start."
        async with open_async(home) as library:
            await library.collection().search(queries[0])
            await time_searches(library.collection(), "while documents are added", queries)
    finally:
        writer.terminate()
        writer.join()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=100_000)
    parser.add_argument("--language", choices=LANGUAGES, action="append", help="By default, both in turn.")
    kept = parser.add_mutually_exclusive_group()
    kept.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the stores here, and reuse those found.")
    kept.add_argument("--writing", action="store_true", help="Also while another process adds documents.")
    options = parser.parse_args()
    for name in options.language or LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            store = (options.keep or Path(folder)) / f"{name}-{options.chunks}"
            print(f"{name}: {options.chunks:,} chunks", flush=True)
            apart(fill, store, name, options.chunks)
            apart(searches, store, name)
            apart(recall, store, name, options.chunks)
            if options.writing:
                apart(searches_beside_writes, store, name, options.chunks)
