"""Warm search over 100,000 chunks in the embedded store.

The store and the search, with the query's real embedding, are the product's. The chunks are synthetic: their words
follow Zipf's law, and their vectors are random, leaning towards the queries so that every search has full candidates.
"""

import argparse
import asyncio
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import count, product
from multiprocessing.synchronize import Event
from pathlib import Path

import msgspec
import numpy as np

from streams.catalog.entries import Collection, DocumentEntry, Run
from streams.documents.view import Selection
from streams.names import digest, now, scope_key
from streams.pipeline import Pipeline, open_pipeline
from streams.records import Box, Metadata, Passage, Scope
from streams.search.hits import search
from streams.search.indexing import passage_terms
from streams.settings import Settings
from streams.stores.vectors import Point, Space

SCOPE = Scope()
CHUNKS_A_DOCUMENT = 100
QUERIES = 100


class Language:
    def __init__(self, words: list[str], space: str, chunk_words: int, query_words: int) -> None:
        self._words = np.array(words, object)
        shares = 1 / (np.arange(len(words)) + 2.7)
        self._cumulative = np.cumsum(shares / shares.sum())
        self._space = space
        self.chunk_words, self.query_words = chunk_words, query_words

    def text(self, random: np.random.Generator, words: int) -> str:
        return self._space.join(self._words[np.searchsorted(self._cumulative[:-1], random.random(words))])


def _english() -> Language:
    syllables = [*map("".join, product("bcdfglmnprstv", "aeiou"))]
    words = [*map("".join, product(syllables, repeat=2)), *map("".join, product(syllables[:36], repeat=3))]
    return Language(np.random.default_rng(0).permutation(words).tolist(), " ", 250, 10)


def _chinese() -> Language:
    characters, random = Language([chr(0x4E00 + at) for at in range(4000)], "", 0, 0), np.random.default_rng(0)
    return Language([characters.text(random, size) for size in random.choice([1, 2, 2, 2, 3], 40_000)], "", 120, 30)


LANGUAGES: dict[str, Callable[[], Language]] = {"English": _english, "Chinese": _chinese}


class Filler:
    def __init__(self, pipeline: Pipeline, language: Language, lean: np.ndarray) -> None:
        self._services = pipeline.services
        self._language = language
        self._lean = lean
        self._model = pipeline.services.settings.embeddings.model

    def _point(self, run: Run, index: int, random: np.random.Generator) -> Point:
        content, doc_id = self._language.text(random, self._language.chunk_words), run.metadata.id
        passage = Passage(
            chunk_id=f"{doc_id}/p1/c{index}",
            doc_id=doc_id,
            doc_name=run.doc_name,
            title=doc_id,
            run_id=run.id,
            chunk_index=index,
            content=content,
            clause_id=f"Article {index + 1}",
            start_pos=0,
            end_pos=len(content),
            page_nums=[1],
            boxes=[Box(1, 0.1234, 0.2345, 0.8765, 0.2567)] * 15,
        )
        vector = random.normal(size=len(self._lean)) + 8 * self._lean
        vector /= np.linalg.norm(vector)
        payload = msgspec.json.encode(passage).decode()
        return Point(passage.chunk_id, run.id, doc_id, vector, passage_terms(passage), payload, passage.clause_id)

    async def add(self, number: int, pause: float | None = None) -> None:
        """One document, live once all its chunks are written. With a pause, chunk by chunk as ingest does."""
        catalog, random = self._services.catalog, np.random.default_rng(number)
        run = Run(
            metadata=Metadata(f"doc{number}", SCOPE.user, SCOPE.collection, digest(number)),
            doc_name=f"doc{number}.pdf",
            source=None,
            flow_name="search-only",
            flow_digest="",
            branches=(),
            embedding_model=self._model,
            created_at=now(),
            state="done",
        )
        points = [self._point(run, index, random) for index in range(CHUNKS_A_DOCUMENT)]
        for batch in [[point] for point in points] if pause else [points]:
            await self._services.stores.vectors.upsert(Space(SCOPE, "chunks", self._model), batch)
            await asyncio.sleep(pause or 0)
        await catalog.collections.put_if_absent(SCOPE.user, SCOPE.collection, Collection(SCOPE.collection, self._model))
        await catalog.documents.swap(
            scope_key(SCOPE), run.metadata.id, None, DocumentEntry(wanted=run, live=run, requested_at=0)
        )


def keep_adding(home: Path, name: str, lean: np.ndarray, first: int, started: Event) -> None:
    """About 100 chunks a second, which is more than ingest manages on two cores."""

    async def add() -> None:
        async with open_pipeline(Settings(home=home)) as pipeline:
            filler = Filler(pipeline, LANGUAGES[name](), lean)
            for number in count(first):
                await filler.add(number, pause=0.01)
                started.set()

    asyncio.run(add())


async def time_searches(
    pipeline: Pipeline, what: str, queries: list[str], doc_id: str | None = None, clause_id: str | None = None
) -> None:
    times, began_cpu = [], time.process_time()
    for query in queries:
        began = time.perf_counter()
        hits = await search(
            pipeline.view(SCOPE, Selection(frozenset([doc_id]) if doc_id else None)), query, 10, clause_id
        )
        times.append(1000 * (time.perf_counter() - began))
        assert len(hits) == 10, f"{query!r} found {len(hits)} hits"
    p50, p95 = np.percentile(times, [50, 95])
    cpu = 1000 * (time.process_time() - began_cpu) / len(queries)
    print(f"  {what:<28} p50 {p50:5.1f} ms  p95 {p95:5.1f} ms  max {max(times):6.1f} ms  CPU {cpu:5.1f} ms", flush=True)


async def measure(home: Path, name: str, chunks: int) -> None:
    language, random, documents = LANGUAGES[name](), np.random.default_rng(2**32), chunks // CHUNKS_A_DOCUMENT
    queries = [language.text(random, language.query_words) for _ in range(QUERIES)]
    async with open_pipeline(Settings(home=home)) as pipeline:
        lean = np.mean([await pipeline.services.embedder.embed_query(query) for query in queries[:10]], axis=0)
        filler = Filler(pipeline, language, lean)
        for number in range(documents):
            await filler.add(number)
        print(f"{name}: {chunks:,} synthetic chunks, queries of {sum(map(len, queries)) / QUERIES:.0f} characters")

        await time_searches(pipeline, "first search (loads all)", queries[:1])
        await time_searches(pipeline, "no filter", queries)
        await time_searches(pipeline, "one document", queries, doc_id="doc0")
        await time_searches(pipeline, "one clause id", queries, clause_id="Article 7")
        await time_searches(pipeline, "naming a clause", [f"Article 7 {query}" for query in queries])

        processes = multiprocessing.get_context("spawn")
        started = processes.Event()
        writer = processes.Process(target=keep_adding, args=(home, name, lean, documents, started), daemon=True)
        writer.start()
        try:
            assert started.wait(120), "The writer did not start."
            await time_searches(pipeline, "while documents are added", 2 * queries)
        finally:
            writer.terminate()
            writer.join()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunks", type=int, default=100_000)
    parser.add_argument("--language", choices=LANGUAGES, action="append", help="By default, both in turn.")
    options = parser.parse_args()
    for each in options.language or LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(Path(folder), each, options.chunks))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
