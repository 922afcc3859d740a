"""Figures on the servers of `make up`. Name some of `ingest`, `delay`, `extraction` and `scaling` to run only those."""

import asyncio
import os
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.ingest import FILES
from benchmarks.measure import PAGETRAIL, corpus, measure
from scripts.servers import Cluster, Ports
from streams.pipeline import open_pipeline
from streams.search.hits import search
from tests.support.cluster import clear
from tests.support.documents import SCOPE, pdf
from tests.support.model_server import MODEL, ModelServer, one_fact
from tests.support.workers import Site, drained, eventually, produce

SERVERS = ("kafka", "cassandra", "s3", "milvus")
WARM_UP = "zh_cybersecurity_law_2016.pdf"
"""None of those that are timed, since a worker remembers the vectors of its last texts."""
DELAYS = 15
ANSWER_SECONDS = 0.5
CLAUSES_A_FILE = 80


def _site(folder: Path, **changes: object) -> Site:
    """With the product's defaults in place of the small ones that tests use."""
    return Site(Ports(), Path(tempfile.mkdtemp(dir=folder)), quick=False, **changes)


def _busy_seconds(processes: dict[str, psutil.Process]) -> Counter[str]:
    """The CPU time so far of each, with its children."""
    busy = Counter[str]()
    for name, process in processes.items():
        busy[name] = sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))
    return busy


def _servers() -> dict[str, psutil.Process]:
    listening = {each.laddr.port: each.pid for each in psutil.net_connections() if each.status == "LISTEN"}
    return {name: psutil.Process(listening[getattr(Ports(), name)]) for name in SERVERS}


async def ingest(folder: Path) -> None:
    files = [corpus() / "pdf" / name for name in FILES]
    command = [*PAGETRAIL, "ingest", "--flow", "search-only"]
    with _site(folder) as site:
        watched = _servers() | {"worker": psutil.Process(site.worker().process.pid)}
        await site.staffed()
        on_kafka = ["env", f"PAGETRAIL_CONFIG={site.file}", *command]
        measure([*on_kafka, "--collection", "warm-up", corpus() / "pdf" / WARM_UP], folder / "kafka")
        before = _busy_seconds(watched)
        seconds = measure([*on_kafka, *files], folder / "kafka").seconds
        busy = _busy_seconds(watched) - before
    embedded = measure([*command, *files], folder / "embedded").seconds
    print(f"ingest: {embedded:.1f} s embedded, {seconds:.1f} s on Kafka, {embedded / seconds:.0%} of the embedded rate")
    share = sum(busy[name] for name in SERVERS) / seconds / len(os.sched_getaffinity(0))
    print(f"  the servers take {share:.0%} of the cores. CPU seconds:", *(f"{k} {v:.1f}" for k, v in busy.items()))


async def delay(folder: Path) -> None:
    delays = []
    with _site(folder) as site:
        site.worker()
        async with open_pipeline(site.settings) as pipeline:
            for number in range(DELAYS + 3):
                name, content = f"{number}.pdf", pdf(f"The lamp of tower T{number}X is lit at dusk.")
                began = time.perf_counter()
                await produce(pipeline, SCOPE, name, content)
                while name not in [hit.doc_id for hit in await search(pipeline.view(SCOPE), f"tower T{number}X", k=50)]:
                    await asyncio.sleep(0.05)
                delays.append(time.perf_counter() - began)
    warm = delays[-DELAYS:]
    print(f"delay: median {statistics.median(warm):.2f} s, at worst {max(warm):.2f} s, from producing a page to a hit")


async def _chunks_a_second(folder: Path, workers: int, calls: int, files: int) -> float:
    """The model holds its first answers until the topic is full. The clock runs from then until its last."""
    gate, chunks = threading.Event(), files * CLAUSES_A_FILE
    model = ModelServer(lambda call: gate.wait() and one_fact(call), delay=ANSWER_SECONDS, limit=16)
    with model, _site(folder, llm={"base_url": model.url, "model": MODEL, "concurrency": calls}) as site:
        feeder = site.worker("librarian", "chunker")
        for _ in range(workers):
            site.worker("extractor")
        await site.staffed(workers, "extractor")
        async with open_pipeline(site.settings) as pipeline:
            for number in range(files):
                clauses = (f"Article {n}\nKeeper {number} files record {n}." for n in range(1, CLAUSES_A_FILE + 1))
                await produce(pipeline, SCOPE, f"{number}.txt", "\n\n".join(clauses).encode())
            await drained(pipeline, "librarian", "chunker")
            await eventually(lambda: len(model.calls) >= workers * calls)
            feeder.stop()
            began = time.monotonic()
            gate.set()
            await eventually(lambda: len(model.answered) >= chunks)
            await drained(pipeline, "extractor")
    return chunks / (model.answered[-1].at + ANSWER_SECONDS - began)


async def extraction(folder: Path) -> None:
    rate = await _chunks_a_second(folder, workers=1, calls=16, files=8)
    print(f"extraction: {rate:.1f} chunks a second, {rate * ANSWER_SECONDS / 16:.0%} of what 16 calls allow")


async def scaling(folder: Path) -> None:
    one, two = [await _chunks_a_second(folder, workers, calls=8, files=4 * workers) for workers in (1, 2)]
    print(f"scaling: {one:.1f} chunks a second with one worker of 8 calls, {two:.1f} with two: {two / one:.2f} times")


async def main(names: list[str]) -> None:
    parts = {part.__name__: part for part in (ingest, delay, extraction, scaling)}
    cluster = Cluster()
    started = cluster.up(*SERVERS)
    try:
        with tempfile.TemporaryDirectory() as folder:
            for name in names or parts:
                await parts[name](Path(folder))
    finally:
        await clear(cluster)
        for server in started:
            server.stop()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
