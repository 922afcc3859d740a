"""Lets a cross-encoder reorder the best matches."""

import asyncio

import numpy as np

from streams.models.reranker import open_reranker
from streams.search.points import Found
from streams.settings import Search


def _standardised(scores: list[float]) -> np.ndarray:
    return (np.array(scores) - np.mean(scores)) / (np.std(scores) or 1)


async def rerank(settings: Search, query: str, matches: list[Found]) -> list[Found]:
    """Both rankings count equally. What the model cannot read keeps its place, and each place keeps its score."""
    reranker = await asyncio.to_thread(open_reranker, settings.reranker)
    texts = [match.payload.text for match in matches[: settings.rerank_depth]]
    places = [place for place, text in enumerate(texts) if reranker.reads(text)]
    if len(places) < 2 or not reranker.reads(query):
        return matches
    scores = await asyncio.to_thread(lambda: [reranker.score(query, texts[place]) for place in places])
    blended = _standardised(scores) + _standardised([matches[place].score for place in places])
    reranked = [*matches]
    for place, taken in zip(places, np.argsort(-blended, kind="stable"), strict=True):
        reranked[place] = matches[places[taken]]._replace(score=matches[place].score)
    return reranked
