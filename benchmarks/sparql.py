"""What one SPARQL query costs as the graph grows: `python -m benchmarks.sparql [--home FOLDER] FILE...`."""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path

import psutil

import pagetrail
from pagetrail.errors import BadInput

COUNT = "SELECT (COUNT(*) AS ?n) { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"


def _cpu_seconds() -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(), *psutil.Process().children()))


def _peak_mib(process: psutil.Process) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]) // 1024


def _measured(home: str, doc_ids: list[str]) -> str:
    with pagetrail.open(home) as library:
        laws = library.collection()
        size = f"{len(doc_ids)} documents, {sum(map(len, laws.export(doc=doc_ids))) / 2**20:.0f} MiB of N-Quads"
        cpu, start = _cpu_seconds(), time.monotonic()
        try:
            (found,) = laws.sparql(COUNT, doc=doc_ids)
        except BadInput as error:
            return f"{size}: {error}"
        cost = f"{time.monotonic() - start:.1f} s, {_cpu_seconds() - cpu:.1f} s of CPU"
        return (
            f"{size}, {found['n']} statements: {cost}, {max(map(_peak_mib, psutil.Process().children()))} MiB at most"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--home", help="A data folder to keep, so that another run adds nothing again.")
    arguments = parser.parse_args()
    # The example plug-in's model is quick, and the graph does not depend on the model.
    os.environ.update(PAGETRAIL_PLUGINS="example", PAGETRAIL_EMBEDDINGS__MODEL="plugin:trigrams-1")
    with tempfile.TemporaryDirectory() as temporary:
        with pagetrail.open(home := arguments.home or temporary) as library:
            doc_ids = [library.collection().add(file).doc_id for file in arguments.files]
        for count in sorted({1, len(doc_ids) // 3 or 1, len(doc_ids)}):
            print(_measured(home, doc_ids[:count]), flush=True)


if __name__ == "__main__":
    main()
