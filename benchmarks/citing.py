"""Warm `cite` and `references --to` among 1,000 laws in the embedded store.

python -m benchmarks.citing [LAWS]

The laws are made up. Each has 30 articles, which cite one another, a neighbouring law and one law that all cite.
Their structure parts are made and stored as ingest does it; nothing is embedded.
"""

import asyncio
import logging
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Sized
from pathlib import Path

from pagetrail import AsyncLibrary
from streams.catalog.entries import Collection, DocumentEntry, Run
from streams.documents.artifacts import Artifacts, ByteOffsets
from streams.documents.provisions.storing import StructureWriter
from streams.flows import Chunker
from streams.names import digest, now, scope_key
from streams.pipeline import open_pipeline
from streams.records import Metadata, Scope
from streams.services import Services
from streams.settings import Settings
from streams.structure.analysis import analyse
from streams.structure.chunking import chunks
from streams.text.body import Body

SCOPE = Scope()
ARTICLES = 30
REPEATS = 40


def name(number: int) -> str:
    return f"Regulation (EU) 2020/{number + 1}"


def law(number: int, count: int) -> str:
    articles = [
        f"Article {each}\nRecords\n1. A keeper shall hold:\n(a) papers;\n(b) maps.\n"
        f"2. Paragraph 1 applies with Article {each % ARTICLES + 1}(1), and with point (b) of Article {each}(1) of "
        f"{name((number + each) % count)}."
        for each in range(1, ARTICLES + 1)
    ]
    common = f"\n3. So does Article {number % ARTICLES + 1} of {name(0)}."
    return f"{name(number).upper()} OF THE COUNCIL\n\n" + "\n\n".join(articles) + common


async def add(services: Services, number: int, count: int) -> None:
    body, model = Body(law(number, count)), services.settings.embeddings.model
    structure, offsets = analyse(body, Chunker()), ByteOffsets(body.text)
    run = Run(
        metadata=Metadata(f"law{number}", SCOPE.user, SCOPE.collection, digest(number)),
        doc_name=f"law{number}.txt",
        source=None,
        flow_name="search-only",
        flow_digest="",
        branches=(),
        embedding_model=model,
        created_at=now(),
        state="done",
        title=name(number),
        chunks=len(structure.pieces),
    )
    made = [*chunks(body, structure.pieces, run.metadata, run.doc_name, name(number))]
    artifacts, writer = Artifacts(services, run), StructureWriter(body.text, structure)
    await artifacts.put_body(body, offsets)
    await artifacts.put_block(made, offsets)
    writer.place(made)
    await writer.store(services, run)
    await services.catalog.collections.put_if_absent(SCOPE.user, SCOPE.collection, Collection(SCOPE.collection, model))
    entry = DocumentEntry(wanted=run, live=run, requested_at=0)
    await services.catalog.documents.swap(scope_key(SCOPE), run.metadata.id, None, entry)


async def report(label: str, read: Callable[[int], Awaitable[Sized]]) -> None:
    await read(REPEATS)
    walls, cpus, found = [], [], 0
    for turn in range(REPEATS):
        wall, cpu = time.perf_counter(), time.process_time()
        found += len(await read(turn))
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    high = [statistics.quantiles(each, n=20)[-1] for each in (walls, cpus)]
    print(f"{label}: {found / REPEATS:.0f} results; 95th percentile {high[0]:.0f} ms, of CPU {high[1]:.0f} ms")


async def main(home: Path, count: int) -> None:
    async with open_pipeline(Settings(home=home)) as pipeline:
        for number in range(count):
            await add(pipeline.services, number, count)
        laws = AsyncLibrary(pipeline, SCOPE.user).collection()

        def other(turn: int) -> str:
            """A law that no earlier turn has read."""
            return name((1 + 23 * turn) % count)

        await report("cite", lambda turn: laws.cite(f"Art 7(1)(b) {other(turn)}"))
        await report("cite, naming no law", lambda turn: laws.cite(f"Art {turn % ARTICLES + 1}(1)(b)"))
        await report("references --to", lambda turn: laws.references(to=f"Article 7 {other(turn)}"))
        await report(
            "the same, of the law that all cite", lambda turn: laws.references(to=f"Art {turn % 9 + 1} {name(0)}")
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Each citation that names no law would warn that there are more.
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 1000))
