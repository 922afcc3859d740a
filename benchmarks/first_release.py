"""Ingest in turns with the first release, each with its own defaults. Name some of `pages`, `backlog` and `kafka`."""

import asyncio
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.ingest import FILES
from benchmarks.kafka import SERVERS
from benchmarks.measure import corpus, measure
from benchmarks.shares import write_backlog
from scripts.servers import CHECKOUT, Cluster
from tests.released.releases import check_out
from tests.support.cluster import RUN, clear
from tests.support.workers import Site, Worker

TURNS = 3

Command = list[str | Path]


def _compare(label: str, folder: Path, seconds: Callable[[Command, Path], float], turns: int = TURNS) -> None:
    sides = {"released": (check_out(1, folder / "source"), "streams"), "now": (CHECKOUT, "pagetrail")}
    times: dict[str, list[float]] = {side: [] for side in sides}
    for _ in range(turns):
        for side, (source, module) in sides.items():
            program: Command = [f"PYTHONPATH={source}", sys.executable, "-P", "-m", module]
            times[side].append(seconds(program, Path(tempfile.mkdtemp(dir=folder))))
    before, now = (statistics.median(each) for each in times.values())
    print(
        f"{label}: released {before:.1f} s, now {now:.1f} s, {now / before:.2f} times (median of {turns})", flush=True
    )


def _embedded(label: str, folder: Path, files: list[Path], flow: str) -> None:
    def seconds(program: Command, home: Path) -> float:
        return measure(["env", *program, "ingest", "--flow", flow, *files], home).seconds

    _compare(f"{label}, {flow}", folder, seconds)


def pages(folder: Path) -> None:
    for flow in ("search-only", "graphrag"):
        _embedded("301 pages", folder / flow, [corpus() / "pdf" / name for name in FILES], flow)


def backlog(folder: Path) -> None:
    _embedded("backlog", folder, [write_backlog(folder / "files")], "search-only")


def kafka(folder: Path) -> None:
    files, cluster = write_backlog(folder / "files"), Cluster()

    def seconds(program: Command, home: Path) -> float:
        with Site(cluster.ports, home, quick=False, cassandra={"keyspace": f"{RUN}_{program[-1]}"}) as site:
            site.callback(Worker(site.file, ["env", *program, "worker"]).kill)
            asyncio.run(site.staffed())
            ingest: Command = ["env", f"PAGETRAIL_CONFIG={site.file}", *program, "ingest", "--flow", "search-only"]
            measure([*ingest, "--collection", "warm-up", next(files.iterdir())], home)
            return measure([*ingest, files], home).seconds

    started = cluster.up(*SERVERS)
    try:
        _compare("backlog on Kafka", folder, seconds, turns=1)
    finally:
        asyncio.run(clear(cluster))
        for server in started:
            server.stop()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pages, backlog, kafka)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
