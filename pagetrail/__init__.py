"""Turns documents into page images, chunks, facts, rows and vectors that lead back to the page.

with pagetrail.open("data") as library:
    laws = library.collection("laws")
    laws.add("pipl.pdf", attributes={"region": "CN"})
    hits = laws.search("保存期限", where={"region": "CN"})
"""

from typing import TYPE_CHECKING

from pagetrail.errors import NotFound, PagetrailError, Unavailable, UsageError
from streams import __version__ as __version__

if TYPE_CHECKING:
    from pagetrail.api import (
        AsyncCollection,
        AsyncDocument,
        AsyncLibrary,
        Collection,
        Document,
        Library,
        Listener,
        open,
        open_async,
    )

__all__ = [
    "AsyncCollection",
    "AsyncDocument",
    "AsyncLibrary",
    "Collection",
    "Document",
    "Library",
    "Listener",
    "NotFound",
    "PagetrailError",
    "Unavailable",
    "UsageError",
    "open",
    "open_async",
]


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that `pagetrail --help` is quick."""
    if name not in __all__:
        raise AttributeError(f"module 'pagetrail' has no attribute {name!r}")
    from pagetrail import api

    return getattr(api, name)
