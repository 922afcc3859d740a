"""Upkeep's work comes round again, so an error in one piece of it must stop neither the rest nor the process."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from streams.errors import PagetrailError

log = logging.getLogger(__name__)


@contextmanager
def chore(what: str) -> Iterator[None]:
    try:
        yield
    except PagetrailError as error:
        log.warning("Upkeep could not %s, and will try again: %s", what, error)
    except Exception:
        log.exception("Upkeep could not %s, and will try again.", what)
