"""Ranks points by keywords and meaning together.

Scores are fused by value, not by rank, so a clear winner of either side stays one. A side that cannot judge a point
does not count against it: not the model where it cannot read the text, and not keywords across Chinese and English.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from streams.models.embeddings import Embedder
from streams.search import wording
from streams.search.candidates import Candidates, Ranking
from streams.search.points import Found, Key, best_first, read
from streams.settings import Search
from streams.text.coverage import main_script
from streams.text.keywords import keywords, phrase, query_terms

_DEPTH = 30
"""How many of the best candidates are read closely."""

_PHRASE_DEPTH = 20
"""How many of the best keyword matches are read for the query's exact words."""

_FEEDBACK_POINTS = 5

_LONG_QUERY = 30
"""Terms. A long query tends to take up a text's wording, so word order counts. In a short one, meaning counts more."""

# Each against 1 for BM25, or for the cosine.
_WORD_ORDER = 1.2
_BEST_SENTENCE = 0.7
_OPENING = 0.5
_MENTIONS = -1.0
"""The others count a term once more for where it stands. This takes back what it gains by just being there."""
_SUPPORT = 0.8
_FEEDBACK = 2.0
_HEADING = 0.3
"""Of the way from the keyword score to full marks."""

_FOREIGN = 0.5
"""How much meaning stands in for words across scripts if a text in the query's own is the nearest. Else it is more."""


@dataclass
class _Candidate:
    found: Found
    is_read: bool = False
    """Whether the model can read both it and the query."""
    foreign_share: float = 0.0
    """If it is in another script than the query, how much of its meaning's score stands in for shared words."""
    by_words: float = 0.0
    by_meaning: float = 0.0
    is_exact: bool = False

    def blend(self, meaning_share: float) -> float:
        share = meaning_share if self.is_read else 0.0
        return (1 - share) * max(self.by_words, self.foreign_share * self.by_meaning) + share * self.by_meaning


def _scaled(scores: Sequence[float], floor: float, least_top: float = 0.0) -> list[float]:
    """From 0 at the floor to 1 at the top. If all tie with the floor, all are at the top."""
    span = max([*scores, least_top]) - floor
    return [max(0.0, score - floor) / span if span > 0 else 1.0 for score in scores]


class Ranker:
    """Ranks for one query."""

    def __init__(self, embedder: Embedder, settings: Search, source: Candidates, query: str, tag: str | None) -> None:
        self._embedder = embedder
        self._settings = settings
        self._source = source
        self._query = query
        self._tag = tag
        self._length = min(len(keywords(query)) / _LONG_QUERY, 1)
        meaning = settings.meaning_share * (2 - self._length)
        self._share = meaning / (meaning + 1 - settings.meaning_share)
        self._found: dict[Key, _Candidate] = {}
        self._near: list[Sequence[float]] = []
        self.unread: str | None = None
        """The script of the query, or else of some points, if the model cannot read it."""

    async def rank(self) -> list[Found]:
        """Best first. A score is from 0 to 1, and 1 more if the point has the query word for word."""
        words, (reads, meaning) = await asyncio.gather(
            self._source.matching(query_terms(self._query), self._tag), self._nearest()
        )
        self._score_words(words)
        if meaning:
            await self._score_meaning(meaning, reads)
        if self._found:
            self._read_closely()
        return best_first(
            [each.found._replace(score=each.is_exact + each.blend(self._share)) for each in self._found.values()]
        )

    async def _nearest(self) -> tuple[Callable[[str], bool], Ranking | None]:
        reads = await self._embedder.coverage()
        if not reads(self._query):
            self.unread = main_script(self._query)
            return reads, None
        return reads, await self._source.nearest(await self._embedder.embed_query(self._query), self._tag)

    def _candidate(self, found: Found) -> _Candidate:
        return self._found.setdefault(found.key, _Candidate(found))

    def _score_words(self, ranking: Ranking) -> None:
        is_exact, scores = phrase(self._query), _scaled([match.score for match in ranking.matches], ranking.floor)
        for rank, (match, score) in enumerate(zip(ranking.matches, scores, strict=True)):
            candidate = self._candidate(read(match))
            candidate.by_words = score
            candidate.is_exact = rank < _PHRASE_DEPTH and is_exact(candidate.found.payload.text)

    async def _score_meaning(self, ranking: Ranking, reads: Callable[[str], bool]) -> None:
        unrelated = await self._embedder.unrelated_cosine()
        margin = (1 - unrelated) * self._settings.min_similarity
        least, script = unrelated + margin, main_script(self._query)
        for candidate in self._found.values():
            candidate.is_read = reads(candidate.found.payload.text)
        nearest = [(each, reads(each.payload.text)) for each in map(read, ranking.matches)]
        near = [each for each, is_read in nearest if is_read and each.score >= least]
        unread = (main_script(each.payload.text) for each, is_read in nearest if not is_read)
        self.unread = next(filter(None, unread), None)
        # With no good match, the least bad one must not get full marks.
        scores = _scaled([each.score for each in near], max(ranking.floor, least), least + margin)
        are_foreign = [main_script(each.payload.text) != script for each in near]
        native = max(
            (score for score, is_foreign in zip(scores, are_foreign, strict=True) if not is_foreign), default=0
        )
        for found, score, is_foreign in zip(near, scores, are_foreign, strict=True):
            candidate = self._candidate(found)
            candidate.found, candidate.is_read, candidate.by_meaning = found, True, score
            candidate.foreign_share = min(1, _FOREIGN + 1 - native) if is_foreign else 0
        self._near = [each.match.vector for each in near if each.match.vector is not None]

    def _read_closely(self) -> None:
        """Adds what only a candidate's text and its likeness to the other candidates can tell."""
        share = self._share
        ranked = sorted(self._found.values(), key=lambda each: -each.blend(share))
        best, scores = ranked[:_DEPTH], np.array([each.blend(share) for each in ranked[:_DEPTH]])
        reading = wording.Reading(self._query, [each.found.payload.text for each in best])
        order = reading.word_order()
        in_words = [
            (_WORD_ORDER * self._length**2 * order.max(), order),
            (_BEST_SENTENCE, reading.best_sentence()),
            (_OPENING, reading.opening()),
            (_MENTIONS, reading.mentions()),
        ]
        in_meaning = []
        if self._settings.feedback and len(best) > 2 * _FEEDBACK_POINTS:  # With fewer, the best do not stand out.
            # Where the first has no lead, it says little of what the query is about.
            lead = 1 - scores[_FEEDBACK_POINTS - 1] / (scores[0] or 1)
            in_words.append((_SUPPORT * lead, reading.support(scores)))
            in_meaning = [(_FEEDBACK * lead, self._closeness(best, scores))] if self._near else []
        by_words = _joined([each.by_words for each in ranked], in_words)
        by_meaning = _joined([each.by_meaning for each in ranked], in_meaning)
        headings = ["".join(each.found.payload.heading_path[-1:]) for each in best]
        by_words[: len(best)] += _HEADING * wording.heading_fit(self._query, headings) * (1 - by_words[: len(best)])
        for candidate, words, meaning in zip(ranked, by_words.tolist(), by_meaning.tolist(), strict=True):
            candidate.by_words, candidate.by_meaning = words, meaning

    def _closeness(self, best: list[_Candidate], scores: np.ndarray) -> np.ndarray:
        """To the centre of the very best (Rocchio). A store may give no vector for a keyword match."""
        near = np.array(self._near, np.float32)
        own = (each.found.match.vector if each.is_read else None for each in best)
        vectors = np.array([np.zeros(near.shape[1]) if each is None else each for each in own], np.float32)
        centre = (scores[:_FEEDBACK_POINTS, None] * vectors[:_FEEDBACK_POINTS]).sum(0)
        if not centre.any():
            return np.zeros(len(best))
        cosines = np.vecdot(vectors, centre)
        return np.array(_scaled(cosines.tolist(), float(np.vecdot(near, centre).min()))) * vectors.any(1)


def _joined(first: list[float], further: list[tuple[float, np.ndarray]]) -> np.ndarray:
    """The weighted mean. Further measures are known only of the best candidates, and the others get none."""
    total = np.array(first)
    for weight, values in further:
        total[: len(values)] += weight * values
    return np.clip(total / (1 + sum(weight for weight, _ in further)), 0, 1)
