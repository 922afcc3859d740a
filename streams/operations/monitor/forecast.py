"""How long the unfinished documents will take. A backlog cannot tell: most of their messages are not yet made."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from streams.catalog import Catalog
from streams.catalog.entries import Run
from streams.catalog.table import ALL
from streams.documents.receipts import Receipts
from streams.names import SECOND

PAGE_BYTES = 3000
"""So much of a file without pages counts as one page."""
WINDOW = 30 * SECOND
"""The pace is that of so long a time."""


class Progress(NamedTuple):
    pages: float
    done: float
    """As many of them as the slowest branch is through."""


async def _progress(catalog: Catalog, run: Run) -> Progress:
    pages = run.stored.page_count or max(1, run.stored.size / PAGE_BYTES)
    if not run.chunks:
        return Progress(pages, 0)
    receipts = Receipts(catalog, run)
    return Progress(pages, pages * min([len(await receipts.of(branch)) for branch in run.branches]) / run.chunks)


async def unfinished_runs(catalog: Catalog) -> dict[str, Progress]:
    runs = [await catalog.run(entry.run.metadata) for entry in await catalog.open_runs.values(ALL)]
    return {run.id: await _progress(catalog, run) for run in runs if run and not run.finished}


class Forecast:
    def __init__(self) -> None:
        self.runs: Mapping[str, Progress] = {}
        self._done: deque[tuple[int, float]] = deque()
        """By time, the pages done since work began."""

    def add(self, at: int, runs: Mapping[str, Progress]) -> None:
        if not (self.runs and runs):
            self._done.clear()
        ended = sum(each.pages for run_id, each in self.runs.items() if run_id not in runs)
        gain = ended + sum(each.done for each in runs.values()) - sum(each.done for each in self.runs.values())
        done = self._done[-1][1] + gain if self._done else 0
        if not done:  # The wait for a first result, as while a model loads, is no part of the pace.
            self._done.clear()
        self._done.append((at, done))
        while len(self._done) > 2 and at - self._done[1][0] >= WINDOW:
            self._done.popleft()
        self.runs = runs

    @property
    def seconds_left(self) -> int | None:
        """None while nothing moves, or there is nothing to do."""
        if not self._done or self._done[-1][1] <= self._done[0][1]:
            return None
        (began, before), (at, done) = self._done[0], self._done[-1]
        left = sum(each.pages - each.done for each in self.runs.values())
        return round(left * (at - began) / (done - before) / SECOND)
