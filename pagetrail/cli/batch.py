"""Sees a batch of documents through, with a progress bar and a closing summary."""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress

from pagetrail.cli.output import console, count, say, show_status
from streams.documents.status import Status, describe, status
from streams.errors import NotFound
from streams.names import now
from streams.operations.monitor.heartbeats import Reporter
from streams.pipeline import Pipeline
from streams.records import Scope

STARTING_AT_ONCE = 4

RULES_NOTE = (
    "Facts were found by rules. To use a language model, set PAGETRAIL_LLM__BASE_URL and PAGETRAIL_LLM__MODEL "
    "(and PAGETRAIL_LLM__API_KEY if the server needs one)."
)


def _share_done(status: Status) -> float:
    chunks = [
        done / status.chunks if status.chunks else 0 for name, done in status.progress.items() if name != "decoded"
    ]
    through = sum(chunks) / len(chunks) if chunks else 1
    return (through + status.progress.get("decoded", status.pages) / status.pages) / 2 if status.pages else through


class Batch:
    def __init__(self, library: Pipeline, scope: Scope, as_json: bool, wait: bool = True) -> None:
        self._library = library
        self._scope = scope
        self._as_json = as_json
        self._wait = wait
        self._under_way: dict[str, None] = {}
        self._results: list[Status] = []

    async def run(self, starts: Sequence[Callable[[], Awaitable[Status]]]) -> list[Status]:
        """Each start submits one document. Prints each status as it becomes final."""
        began, pending = now(), iter(starts)

        async def feed() -> None:
            for start in pending:
                started = await start()
                if self._wait and started.state in ("queued", "processing"):
                    self._under_way[started.doc_id] = None
                else:
                    self._report(started)

        async with AsyncExitStack() as stack:
            if self._wait and not self._library.runner.has_workers:
                await stack.enter_async_context(self._library.processing())
                await stack.enter_async_context(Reporter(self._library, "ingest").reporting())
            feeders = [asyncio.create_task(feed()) for _ in range(STARTING_AT_ONCE)]
            try:
                await self._follow(asyncio.gather(*feeders), len(starts))
            finally:
                for feeder in feeders:
                    feeder.cancel()
        self._summarise(began)
        return self._results

    def _report(self, result: Status) -> None:
        self._results.append(result)
        show_status(result, self._as_json)

    async def _follow(self, feeding: asyncio.Future, total: int) -> None:
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = (
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
        )
        shown = sys.stderr.isatty()
        with Progress(
            *columns,
            console=console(stderr=True),
            transient=True,
            disable=not shown,
            redirect_stdout=sys.stdout.isatty(),
        ) as bar:
            task, drawn_at, logged_at = bar.add_task("", total=total), 0.0, time.monotonic()
            warn_at = logged_at + 5
            while not feeding.done() or self._under_way:
                if feeding.done():
                    feeding.result()
                looked_at = time.monotonic()
                await self._collect()
                if looked_at > warn_at:
                    warn_at = looked_at + 60
                    if note := await self._library.runner.warning():
                        say(note, "yellow", stderr=True)
                if looked_at - (drawn_at if shown else logged_at) > (0.5 if shown else 10):
                    done, words = await self._measure(total)
                    bar.update(task, completed=done, description=words)
                    drawn_at = logged_at = looked_at
                    if not shown:
                        say(f"{done / total:.0%}: {words}", stderr=True)
                # However many documents are under way, watching them takes a small share of the time.
                await asyncio.sleep(max(0.03, min(2.0, len(self._under_way) / 500)))
            feeding.result()

    async def _collect(self) -> None:
        services = self._library.services
        for doc_id in [*self._under_way]:
            entry = await services.catalog.document(self._scope, doc_id)
            if not (entry and entry.wanted):
                del self._under_way[doc_id]
                say(f"{doc_id} was deleted before it was finished.", stderr=True)
            elif entry.wanted.finished:
                del self._under_way[doc_id]
                self._report(await describe(services, entry))

    async def _measure(self, total: int) -> tuple[float, str]:
        some = []
        for doc_id in [*self._under_way][:20]:
            with suppress(NotFound):
                some.append(await status(self._library.services, self._scope, doc_id))
        words = f"{len(self._results):,} of {count(total, 'document')}"
        if some and (largest := max(some, key=lambda each: each.pages)).pages:
            words += (
                f", {largest.doc_name}: page {largest.progress.get('decoded', largest.pages):,} of {largest.pages:,}"
            )
        return len(self._results) + sum(map(_share_done, some)), words

    def _summarise(self, began: int) -> None:
        results = self._results
        states = Counter(
            "unchanged" if each.state == "done" and (each.finished_at or 0) < began else each.state for each in results
        )
        totals = [count(sum(getattr(each, f"{noun}s") for each in results), noun) for noun in ("page", "chunk", "fact")]
        outcome = ", ".join(f"{number:,} {state}" for state, number in states.items()) or "nothing to do"
        say(
            f"{count(len(results), 'document')} in {(now() - began) / 1e6:.1f} s: {outcome}. {', '.join(totals)}.",
            "bold",
            True,
        )
        if tokens := sum(each.usage.prompt_tokens + each.usage.completion_tokens for each in results):
            say(f"The language model took {count(tokens, 'token')}.", "dim", stderr=True)
        if rejected := sum(each.usage.rejected for each in results):
            say(f"{rejected:,} rejected as unsupported: see `pagetrail rejected DOC_ID`.", "dim", stderr=True)
        if any(each.extractor == "rules" and each.state != "failed" for each in results):
            say(RULES_NOTE, "dim", stderr=True)
        if states["queued"] and not self._library.runner.has_workers:
            say("Queued documents are processed by `pagetrail worker`, `serve` or `retry`.", "dim", stderr=True)
