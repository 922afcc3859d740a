"""Vectors and keywords of chunks, entities and rows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from streams.records import Scope

Kind = Literal["chunks", "entities", "rows"]

BM25_K1 = 1.2
BM25_B = 0.9
"""Above the usual 0.75: with single characters as terms, a long chunk matches much of any query by chance."""

MOST_IDS = 10_000
"""Pinecone takes no longer list in a filter."""


class Space(NamedTuple):
    """Points that can be compared with each other: all have vectors from one model."""

    scope: Scope
    kind: Kind
    model: str


class Point(NamedTuple):
    id: str
    """Unique within the run."""
    run_id: str
    doc_id: str
    vector: Sequence[float]
    """Of length 1."""
    terms: Sequence[str]
    """From `text.keywords`, with repeats. Each is letters, their marks and digits only, and is indexed as it stands."""
    payload: str
    """Comes back with a match, unchanged."""
    tag: str | None = None
    """What a search can filter on: a chunk's clause id, a row's schema."""


class Where(NamedTuple):
    """Applied before ranking. Each set holds at most MOST_IDS."""

    doc_ids: frozenset[str] | None = None
    """Never empty."""
    tag: str | None = None
    not_runs: frozenset[str] = frozenset()
    not_docs: frozenset[str] = frozenset()


class Match(NamedTuple):
    id: str
    run_id: str
    doc_id: str
    score: float
    payload: str
    vector: Sequence[float] | None = None
    """Given by `nearest`."""


class VectorStore(Protocol):
    """A space that was never written to is empty."""

    async def upsert(self, space: Space, points: Sequence[Point]) -> None:
        """Returns once a search can find the points."""

    async def nearest(self, space: Space, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        """Best first, by cosine."""

    async def matching(self, space: Space, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        """Points with any of the terms, best first by BM25, scored above 0. A repeated term counts each time."""

    async def holds(self, space: Space, run_id: str, count: int) -> bool:
        """Whether the run has at least this many points."""

    async def of_run(self, space: Space, run_id: str) -> list[Match]:
        """All its points, with their vectors, in any order."""

    async def purge(self, space: Space, run_id: str) -> None: ...

    async def is_left_empty(self, space: Space) -> bool:
        """Whether it has no points, and yet takes up room that `drop` would free."""

    async def drop(self, space: Space) -> None:
        """Of a space that was left empty. A point that is written meanwhile may be lost."""
