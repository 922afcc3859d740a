"""What a plug-in is written against: a file format, an extractor, a vector store or an embedding model."""

from contextlib import AsyncExitStack
from pathlib import Path
from typing import Protocol

from streams.extraction.plugged import Extractor, Statement
from streams.models.embeddings import Model as EmbeddingModel
from streams.plugins import INTERFACE, Plugin
from streams.plugins import Kind as Format
from streams.reading.draft import Draft
from streams.reading.options import Options
from streams.records import Passage
from streams.settings import Embeddings, Limits, Settings
from streams.stores.vectors import Match, Point, Space, VectorStore, Where
from streams.text.body import Body

__all__ = [
    "INTERFACE",
    "Body",
    "Draft",
    "EmbeddingModel",
    "EmbeddingModelOpener",
    "Embeddings",
    "Extractor",
    "Format",
    "Host",
    "Limits",
    "Match",
    "Options",
    "Passage",
    "Plugin",
    "Point",
    "Reader",
    "Space",
    "Statement",
    "VectorStore",
    "VectorStoreOpener",
    "Where",
]


class Reader(Protocol):
    def __call__(self, content: bytes | Path, limits: Limits, options: Options, /) -> Body:
        """Runs in a parser process, under the limits on time and memory. Raises BadInput for a bad file."""


class Host(Protocol):
    settings: Settings
    cleanup: AsyncExitStack
    """Closes with the library."""


class VectorStoreOpener(Protocol):
    def __call__(self, host: Host, /) -> VectorStore:
        """Must not block. The store raises Unavailable while its server is away."""


class EmbeddingModelOpener(Protocol):
    def __call__(self, settings: Embeddings, /) -> EmbeddingModel:
        """May block."""
