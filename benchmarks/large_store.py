"""Fills an embedded store with any number of chunks, without embedding each.

A chunk is made of real sentences, and its vector of theirs. So terms are as common, and vectors as close together, as
in real laws. The chunks of a document draw on the same few sentences, which makes them a cluster.
"""

import asyncio
import json
import re
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.measure import corpus
from streams.catalog.entries import Collection, DocumentEntry, Run
from streams.names import digest, now, scope_key
from streams.pipeline import Pipeline, open_pipeline
from streams.records import Box, Metadata, Passage, Scope
from streams.settings import Settings
from streams.stores.vectors import Point, Space
from streams.text.keywords import keywords

SCOPE = Scope()
SPACE = Space(SCOPE, "chunks", Settings().embeddings.model)
CHUNKS_A_DOCUMENT = 100
LANGUAGES = {"English": "obliqa", "Chinese": "stard"}

_SENTENCES = 3000
_SENTENCES_A_DOCUMENT = 60
_SENTENCES_A_CHUNK = 7
"""About 220 words, or 330 Chinese characters."""


def _texts(language: str, file: str) -> list[str]:
    lines = (corpus() / "gold" / LANGUAGES[language] / file).read_bytes().splitlines()
    return [" ".join(json.loads(line)["text"].split()) for line in lines]


def questions(language: str, count: int) -> list[str]:
    return _texts(language, "queries.jsonl")[:count]


class Sentences:
    def __init__(self, language: str) -> None:
        found = [each for text in _texts(language, "corpus.jsonl") for each in re.split(r"(?<=\. )|(?<=[。；])", text)]
        found = [each for each in dict.fromkeys(found) if 60 <= len(each.encode()) <= 500]
        self.texts = [found[at] for at in np.linspace(0, len(found) - 1, _SENTENCES, dtype=int)]

    def of_document(self, number: int) -> np.ndarray:
        """Which sentences each of its chunks has."""
        random = np.random.default_rng(number)
        own = random.choice(len(self.texts), _SENTENCES_A_DOCUMENT, replace=False)
        return random.permuted(np.tile(own, (CHUNKS_A_DOCUMENT, 1)), axis=1)[:, :_SENTENCES_A_CHUNK]

    def joined(self, chosen: np.ndarray) -> str:
        return "".join([self.texts[at] for at in chosen])


class Filler:
    def __init__(self, pipeline: Pipeline, sentences: Sentences, vectors: np.ndarray) -> None:
        self._services = pipeline.services
        self._sentences = sentences
        self._terms = [*map(keywords, sentences.texts)]
        self._centre = vectors.mean(0)
        self._offsets = vectors - self._centre

    @classmethod
    async def of(cls, pipeline: Pipeline, language: str) -> "Filler":
        sentences, kept = Sentences(language), pipeline.services.settings.home / "sentences.npy"
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            np.save(kept, np.float32(await asyncio.gather(*map(pipeline.services.embedder.embed, sentences.texts))))
        return cls(pipeline, sentences, np.load(kept))

    def vectors(self, number: int) -> np.ndarray:
        """Of a document's chunks. Divided by the root, a sum is spread as widely as the sentences are."""
        vectors = self._centre + self._offsets[self._sentences.of_document(number)].sum(1) / _SENTENCES_A_CHUNK**0.5
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _point(self, run: Run, index: int, chosen: np.ndarray, vector: np.ndarray) -> Point:
        content, doc_id = self._sentences.joined(chosen), run.metadata.id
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
        terms = ["articl", str(index + 1)]
        for at in chosen:
            terms += self._terms[at]
        payload = msgspec.json.encode(passage).decode()
        return Point(passage.chunk_id, run.id, doc_id, vector, terms, payload, passage.clause_id)

    async def add(self, number: int, pause: float | None = None) -> None:
        """One document, unless it is there. With a pause, chunk by chunk as ingest does."""
        catalog, doc_id = self._services.catalog, f"doc{number}"
        if await catalog.document(SCOPE, doc_id):
            return
        run = Run(
            metadata=Metadata(doc_id, SCOPE.user, SCOPE.collection, digest(number)),
            doc_name=f"{doc_id}.pdf",
            source=None,
            flow_name="search-only",
            flow_digest="",
            branches=(),
            embedding_model=SPACE.model,
            created_at=now(),
            state="done",
        )
        made = zip(self._sentences.of_document(number).tolist(), self.vectors(number), strict=True)
        points = [self._point(run, index, *each) for index, each in enumerate(made)]
        for batch in [[point] for point in points] if pause else [points]:
            await self._services.stores.vectors.upsert(SPACE, batch)
            await asyncio.sleep(pause or 0)
        await catalog.collections.put_if_absent(SCOPE.user, SCOPE.collection, Collection(SCOPE.collection, SPACE.model))
        await catalog.documents.swap(
            scope_key(SCOPE), doc_id, None, DocumentEntry(wanted=run, live=run, requested_at=0)
        )


async def fill(home: Path, language: str, chunks: int) -> None:
    """Carries on from what the folder holds."""
    async with open_pipeline(Settings(home=home)) as pipeline:
        filler = await Filler.of(pipeline, language)
        for number in range(chunks // CHUNKS_A_DOCUMENT):
            await filler.add(number)
