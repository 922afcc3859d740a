"""What the API raises. Each message names its cause."""

from streams.errors import (
    BadInput,
    Conflict,
    DiskFull,
    Misconfigured,
    NotFound,
    PagetrailError,
    Unavailable,
    UsageError,
)

__all__ = [
    "BadInput",
    "Conflict",
    "DiskFull",
    "Misconfigured",
    "NotFound",
    "PagetrailError",
    "Unavailable",
    "UsageError",
]
