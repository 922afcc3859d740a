"""A vector store with one file a point. Every search reads them all, so it is only for learning from."""

import hashlib
import json
import math
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from pagetrail.plugins import Host, Match, Point, Space, Where


def _name(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:32]


def _admits(where: Where, point: Point) -> bool:
    chosen = (where.doc_ids is None or point.doc_id in where.doc_ids) and where.tag in (None, point.tag)
    return chosen and point.run_id not in where.not_runs and point.doc_id not in where.not_docs


def _match(point: Point, score: float) -> Match:
    return Match(point.id, point.run_id, point.doc_id, score, point.payload, point.vector)


def _best(scored: Iterable[tuple[Point, float]], limit: int, where: Where) -> list[Match]:
    matches = (_match(point, score) for point, score in scored if _admits(where, point))
    return sorted(matches, key=lambda match: -match.score)[:limit]


class FileVectors:
    def __init__(self, host: Host) -> None:
        self._root = host.settings.home / "example-vectors"

    def _folder(self, space: Space) -> Path:
        return self._root / _name((space.scope.user, space.scope.collection, space.kind, space.model))

    def _files(self, space: Space, run_id: str | None = None) -> list[Path]:
        return [*self._folder(space).glob(f"{_name(run_id) if run_id else '*'}-*.json")]

    def _points(self, space: Space, run_id: str | None = None) -> list[Point]:
        return [Point(*json.loads(file.read_bytes())) for file in self._files(space, run_id)]

    async def upsert(self, space: Space, points: Sequence[Point]) -> None:
        (folder := self._folder(space)).mkdir(parents=True, exist_ok=True)
        for point in points:
            draft = folder / uuid.uuid4().hex
            draft.write_text(json.dumps(point._replace(vector=[*map(float, point.vector)])))
            draft.replace(folder / f"{_name(point.run_id)}-{_name(point.id)}.json")

    async def nearest(self, space: Space, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        cosines = ((p, sum(a * b for a, b in zip(p.vector, vector, strict=True))) for p in self._points(space))
        return _best(cosines, limit, where)

    async def matching(self, space: Space, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        points = self._points(space)
        length = sum(len(point.terms) for point in points) / (len(points) or 1)
        having = {term: sum(term in point.terms for point in points) for term in terms}
        rarity = {term: math.log(1 + (len(points) - n + 0.5) / (n + 0.5)) for term, n in having.items()}

        def bm25(point: Point) -> float:
            damping = 1.2 * (0.25 + 0.75 * len(point.terms) / length)
            return sum(rarity[term] * (n := point.terms.count(term)) / (n + damping) for term in terms)

        return _best(((point, bm25(point)) for point in points if having.keys() & point.terms), limit, where)

    async def holds(self, space: Space, run_id: str, count: int) -> bool:
        return len(self._files(space, run_id)) >= count

    async def of_run(self, space: Space, run_id: str) -> list[Match]:
        return [_match(point, 0) for point in self._points(space, run_id)]

    async def purge(self, space: Space, run_id: str) -> None:
        for file in self._files(space, run_id):
            file.unlink(missing_ok=True)
