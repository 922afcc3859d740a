"""The public API: one file a subject, each with its async methods and their blocking twins.

A method imports what only it needs, so that a short command such as `status` starts quickly.
"""

from pagetrail.api.batch import Listener
from pagetrail.api.collection import AsyncCollection, Collection
from pagetrail.api.document import AsyncDocument, Document
from pagetrail.api.library import AsyncLibrary, Library, open, open_async

__all__ = [
    "AsyncCollection",
    "AsyncDocument",
    "AsyncLibrary",
    "Collection",
    "Document",
    "Library",
    "Listener",
    "open",
    "open_async",
]
