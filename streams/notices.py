"""What a caller should know of a call that succeeded. It is logged, unless the caller collects it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_log = logging.getLogger("pagetrail")
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def warning(message: str) -> None:
    if (collected := _collected.get()) is None:
        _log.warning("%s", message)
    elif message not in collected:
        collected.append(message)


def collected() -> list[str]:
    return [*(_collected.get() or ())]


@contextmanager
def collecting() -> Iterator[list[str]]:
    """For a server, whose callers do not see its log."""
    token = _collected.set(found := list[str]())
    try:
        yield found
    finally:
        _collected.reset(token)
