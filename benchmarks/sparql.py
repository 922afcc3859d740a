"""What one SPARQL query costs on the graph of some files: `python -m benchmarks.sparql FILE...`."""

import os
import sys
import tempfile

import psutil

import pagetrail

COUNT = "SELECT (COUNT(*) AS ?n) { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"


def _cpu_seconds() -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(), *psutil.Process().children()))


def main(files: list[str]) -> None:
    # The example plug-in's model is quick, and the graph does not depend on the model.
    os.environ.update(PAGETRAIL_PLUGINS="example", PAGETRAIL_EMBEDDINGS__MODEL="plugin:trigrams-1")
    with tempfile.TemporaryDirectory() as home:
        with pagetrail.open(home) as library:
            for file in files:
                library.collection().add(file)
        with pagetrail.open(home) as library:
            laws = library.collection()
            size = sum(map(len, laws.export()))
            before = _cpu_seconds()
            (found,) = laws.sparql(COUNT)
            seconds = _cpu_seconds() - before
            memory = max(each.memory_info().rss for each in psutil.Process().children())
    print(f"{found['n']} statements, {size / 2**20:.1f} MiB: {seconds:.1f} s of CPU, {memory / 2**20:.0f} MiB held")


if __name__ == "__main__":
    main(sys.argv[1:])
