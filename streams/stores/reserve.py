"""Some room on the data folder's disk, set aside so that documents can be deleted when the disk is full."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

BYTES = 16 * 1024**2
_NAME = ".reserve"
"""Hidden, so that an ingest of the data folder passes over it."""


def set_aside(folder: Path) -> None:
    """Only while there is plenty, so that it does not take what was just freed."""
    with suppress(OSError, AttributeError):  # Not every system can reserve without writing.
        if not (folder / _NAME).exists() and shutil.disk_usage(folder).free > 2 * BYTES:
            with (folder / _NAME).open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, BYTES)


def give_up(folder: Path) -> None:
    (folder / _NAME).unlink(missing_ok=True)
