"""Runs a command and measures it whole: wall time, and the peak memory of all its processes together."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PAGETRAIL = [sys.executable, "-m", "pagetrail"]
CORPUS = Path(os.environ.get("PAGETRAIL_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
NO_CORPUS = "The corpus is not here. PAGETRAIL_CORPUS names its folder."


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:7.1f} s {self.peak_bytes / 1e9:6.2f} GB"


def corpus() -> Path:
    if not CORPUS.is_dir():
        sys.exit(NO_CORPUS)
    return CORPUS


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def measure(command: list[str | Path], home: Path, ends_with: int = 0) -> Cost:
    home.mkdir(parents=True, exist_ok=True)
    with (home / "output").open("w+") as output, (home / "errors").open("w+") as errors:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command, env={**os.environ, "PAGETRAIL_HOME": str(home)}, stdout=output, stderr=errors)
        while True:
            try:
                status = process.wait(0.1)
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _resident(process))
        seconds = time.perf_counter() - began
    if status != ends_with:
        sys.exit(f"{command} failed:\n{(home / 'errors').read_text()}{(home / 'output').read_text()}")
    return Cost(seconds, peak, (home / "output").read_text())
