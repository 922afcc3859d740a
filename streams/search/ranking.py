"""Ranks points by keywords and meaning together.

Scores are fused by value, not by rank, so a clear winner of either side stays one. Where the model cannot read the
query or the point, keywords alone decide: noise from the model never moves such a point down.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from streams.models.embeddings import Embedder
from streams.search.candidates import Candidates, Ranking
from streams.settings import Search
from streams.stores.vectors import Match
from streams.text.keywords import content_terms, fold, phrase, query_terms

_FEEDBACK_POINTS = 5
_FEEDBACK_TERMS = 10
_FEEDBACK_SHARE = 1 / 3
"""Of either side's score; the query itself keeps the rest."""

_PHRASE_DEPTH = 20
"""How many of the best keyword matches are read for the query's exact words."""


class _Words(msgspec.Struct):
    """Where a payload has its text: a chunk's or row's in `content`, and an entity's in `context`."""

    content: str = ""
    context: str = ""


_read_words = msgspec.json.Decoder(_Words).decode


@dataclass
class _Candidate:
    match: Match
    text: str
    meaning_share: float
    is_read: bool = False
    """Whether the model can read both it and the query."""
    by_words: float = 0.0
    by_meaning: float = 0.0
    is_exact: bool = False

    @property
    def score(self) -> float:
        share = self.meaning_share if self.is_read else 0.0
        return self.is_exact + (1 - share) * self.by_words + share * self.by_meaning


def text_of(match: Match) -> str:
    words = _read_words(match.payload)
    return words.content or words.context


def _key(match: Match) -> tuple[str, str]:
    return match.run_id, match.id


def _scaled(scores: Sequence[float], floor: float, least_top: float = 0.0) -> list[float]:
    """From 0 at the floor to 1 at the top. If all tie with the floor, all are at the top."""
    span = max([*scores, least_top]) - floor
    return [max(0.0, score - floor) / span if span > 0 else 1.0 for score in scores]


def _by_key(ranking: Ranking) -> dict[tuple[str, str], float]:
    scores = _scaled([match.score for match in ranking.matches], ranking.floor)
    return dict(zip(map(_key, ranking.matches), scores, strict=True))


def _best_first(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    return sorted(candidates, key=lambda each: (-each.score, each.match.doc_id, each.match.id))


class Ranker:
    """Ranks for one query."""

    def __init__(self, embedder: Embedder, settings: Search, source: Candidates, query: str, tag: str | None) -> None:
        self._embedder = embedder
        self._settings = settings
        self._source = source
        self._query = query
        self._tag = tag
        self._found: dict[tuple[str, str], _Candidate] = {}

    async def rank(self) -> list[Match]:
        """Best first. A score is from 0 to 1, and 1 more if the point has the query word for word."""
        reads = await self._embedder.coverage()
        by_words = self._source.matching(query_terms(self._query), self._tag)
        if not reads(self._query):
            self._score_words(await by_words)
            return self._matches()

        words, meaning = await asyncio.gather(by_words, self._nearest(reads))
        self._score_words(words)
        for candidate in self._found.values():
            candidate.is_read = reads(candidate.text)
        self._score_meaning(meaning)
        if self._settings.feedback:
            await self._feed_back(meaning.matches)
        return self._matches()

    def _candidate(self, match: Match) -> _Candidate:
        if _key(match) not in self._found:
            self._found[_key(match)] = _Candidate(match, text_of(match), self._settings.meaning_share)
        return self._found[_key(match)]

    def _matches(self) -> list[Match]:
        return [each.match._replace(score=each.score, vector=None) for each in _best_first([*self._found.values()])]

    async def _nearest(self, reads: Callable[[str], bool]) -> Ranking:
        ranking = await self._source.nearest(await self._embedder.embed_query(self._query), self._tag)
        least = self._settings.min_similarity
        near = [match for match in ranking.matches if match.score >= least and reads(text_of(match))]
        return Ranking(near, max(ranking.floor, least))

    def _score_meaning(self, ranking: Ranking) -> None:
        # With no good match, the least bad one must not get full marks.
        least_top = 2 * self._settings.min_similarity
        scores = _scaled([match.score for match in ranking.matches], ranking.floor, least_top)
        for match, score in zip(ranking.matches, scores, strict=True):
            candidate = self._candidate(match)
            candidate.is_read, candidate.by_meaning = True, score

    def _score_words(self, ranking: Ranking) -> None:
        exact, scores = phrase(self._query), _by_key(ranking)
        for rank, match in enumerate(ranking.matches):
            candidate = self._candidate(match)
            candidate.by_words = scores[_key(match)]
            candidate.is_exact = rank < _PHRASE_DEPTH and exact.search(fold(candidate.text)) is not None

    async def _feed_back(self, near: list[Match]) -> None:
        """Raises the candidates that resemble the best ones, in words (RM3) and in meaning (Rocchio)."""
        read = _best_first([each for each in self._found.values() if each.is_read])
        if len(read) <= 2 * _FEEDBACK_POINTS:  # Too few for the best to stand out from the rest.
            return
        best = read[:_FEEDBACK_POINTS]
        alike_in_words = _by_key(await self._source.rescoring(_common_terms(best), self._tag))
        alike_in_meaning = _closeness(best, near)
        for each in read:
            each.by_words += _FEEDBACK_SHARE * (alike_in_words.get(_key(each.match), 0.0) - each.by_words)
            each.by_meaning += _FEEDBACK_SHARE * (alike_in_meaning.get(_key(each.match), 0.0) - each.by_meaning)


def _common_terms(best: list[_Candidate]) -> list[str]:
    weights: dict[str, float] = {}
    for candidate in best:
        terms = [term for term in content_terms(candidate.text) if len(term) > 1]
        for term, count in Counter(terms).items():
            weights[term] = weights.get(term, 0.0) + candidate.score * count / len(terms)
    return sorted(weights, key=lambda term: -weights[term])[:_FEEDBACK_TERMS]


def _closeness(best: list[_Candidate], near: list[Match]) -> dict[tuple[str, str], float]:
    """Of each near point to the centre of the best ones."""
    vectors = {_key(match): np.asarray(match.vector, np.float32) for match in near if match.vector is not None}
    if not (own := [each.score * vectors[key] for each in best if (key := _key(each.match)) in vectors]):
        return {}
    cosines = np.vecdot(np.stack([*vectors.values()]), np.sum(own, axis=0)).tolist()
    return dict(zip(vectors, _scaled(cosines, min(cosines)), strict=True))
