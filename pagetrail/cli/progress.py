"""Shows how a batch of documents goes: a line for each as it ends, a progress bar, and a closing summary."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from pagetrail import Listener
from pagetrail.cli.output import console, count, say, show_deleted, show_status

if TYPE_CHECKING:
    import rich.progress

    from pagetrail.results import Progress, Status

RULES_NOTE = (
    "Facts were found by rules. To use a language model, set PAGETRAIL_LLM__BASE_URL and PAGETRAIL_LLM__MODEL "
    "(and PAGETRAIL_LLM__API_KEY if the server needs one)."
)
_LOG_SECONDS = 10
"""Between two lines of progress, where there is no terminal for a bar."""


def _bar() -> "rich.progress.Progress":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
    bar.add_task("")
    bar.start()
    return bar


class Display(Listener):
    def __init__(self, as_json: bool, is_embedded: bool) -> None:
        self._as_json = as_json
        self._is_embedded = is_embedded
        self._bar: rich.progress.Progress | None = None
        self._logged_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def ended(self, document: "Status") -> None:
        show_status(document, self._as_json)

    def deleted(self, doc_id: str) -> None:
        show_deleted(doc_id, self._as_json)

    def progress(self, progress: "Progress") -> None:
        words = f"{progress.ended:,} of {count(progress.total, 'document')}"
        if (largest := progress.largest) and largest.pages:
            page = largest.progress.get("decoded", largest.pages)
            words += f", {largest.doc_name}: page {page:,} of {largest.pages:,}"
        if sys.stderr.isatty():
            self._bar = self._bar or _bar()
            self._bar.update(self._bar.task_ids[0], total=progress.total, completed=progress.done, description=words)
        elif time.monotonic() > self._logged_at + _LOG_SECONDS:
            self._logged_at = time.monotonic()
            say(f"{progress.done / progress.total:.0%}: {words}", stderr=True)

    def finished(self, documents: "Sequence[Status]", began: int) -> None:
        self.__exit__()
        states = Counter(
            "unchanged" if each.state == "done" and (each.finished_at or 0) < began else each.state
            for each in documents
        )
        nouns = ("page", "chunk", "fact")
        totals = [count(sum(getattr(each, f"{noun}s") for each in documents), noun) for noun in nouns]
        outcome = ", ".join(f"{number:,} {state}" for state, number in states.items()) or "nothing to do"
        seconds = time.time() - began / 1e6
        say(f"{count(len(documents), 'document')} in {seconds:.1f} s: {outcome}. {', '.join(totals)}.", "bold", True)
        if tokens := sum(each.usage.prompt_tokens + each.usage.completion_tokens for each in documents):
            say(f"The language model took {count(tokens, 'token')}.", "dim", stderr=True)
        if rejected := sum(each.usage.rejected for each in documents):
            say(f"{rejected:,} rejected as unsupported: see `pagetrail rejected DOC_ID`.", "dim", stderr=True)
        if any(each.extractor == "rules" and each.state != "failed" for each in documents):
            say(RULES_NOTE, "dim", stderr=True)
        if states["queued"] and self._is_embedded:
            say("Queued documents are processed by `pagetrail worker`, `serve` or `retry`.", "dim", stderr=True)


class QuietDisplay(Display):
    """For a command that prints lines of its own at the end."""

    def ended(self, document: "Status") -> None:
        pass
