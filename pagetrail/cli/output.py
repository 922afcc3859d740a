"""Printing, for people and for scripts. Documents' words are never read as markup or terminal codes."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from pagetrail.results import Status

PAGE = 4096
"""How many results a command fetches at a time."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLOURS = {"done": "green", "partial": "yellow", "failed": "red"}


class PlainText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _CONTROL.sub("\ufffd", super().format(record))


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str = "", style: str | None = None, stderr: bool = False) -> None:
    stream, text = sys.stderr if stderr else sys.stdout, _CONTROL.sub("\ufffd", text)
    if style and stream.isatty():
        console(stderr).print(text, style=style)
    else:
        print(text, file=stream, flush=True)


def write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def emit(items: Iterable[object]) -> None:
    import msgspec

    write(msgspec.json.Encoder().encode_lines(items))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def citation(title: str, clause_id: str | None, page_nums: Sequence[int]) -> str:
    from pagetrail.api.wording import page_ranges

    pages = f"{'pp.' if len(page_nums) > 1 else 'p.'} {page_ranges(page_nums)}" if page_nums else None
    return " · ".join(filter(None, (title, clause_id, pages)))


def indented(text: str) -> str:
    return "\n".join(f"   {line}" for line in text.splitlines() if line.strip())


def show_status(status: "Status", as_json: bool) -> None:
    if as_json:
        return emit([status])
    counts = [
        count(n, noun) for n, noun in ((status.pages, "page"), (status.chunks, "chunk"), (status.facts, "fact")) if n
    ]
    say(f"{status.state:<10} {status.doc_id}  {', '.join(counts)}".rstrip(), _COLOURS.get(status.state))
    kept = status.live_run_id not in (None, status.run_id)
    notes = (status.error, *status.warnings, "The earlier version is still live." if kept else None, status.caution)
    for note in filter(None, notes):
        say(f"{'':<10} {note}", "dim")
    details: dict[str, object] = {
        **status.attributes,
        "aliases": ", ".join(status.aliases) or None,
        "work": status.work,
    }
    details |= {"effective": status.effective, "until": status.until}
    if entered := [f"{key}={value}" for key, value in details.items() if value is not None]:
        say(f"{'':<10} {'  '.join(entered)}", "dim")
    return None


def show_deleted(doc_id: str, as_json: bool) -> None:
    emit([{"doc_id": doc_id, "state": "deleted"}]) if as_json else say(f"{'deleted':<10} {doc_id}")


def exit_if_failed(statuses: "Iterable[Status]") -> None:
    if any(status.state in ("failed", "partial") or status.error for status in statuses):
        raise typer.Exit(1)
