"""What search is compared with: plain BM25, the model's vectors alone, and plain rank fusion of the two."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import msgspec
import Stemmer

from streams.pipeline import open_pipeline
from streams.records import Passage, Scope
from streams.settings import Settings
from streams.stores.vectors import Space, Where

DEPTH = 100

_stem = Stemmer.Stemmer("english").stemWord


def _tokens(text: str) -> list[str]:
    tokens = []
    for chinese, word in re.findall(r"([\u4e00-\u9fff]+)|([a-z\d]+)", text.lower()):
        tokens += [_stem(word)] if word else [*chinese, *map(str.__add__, chinese, chinese[1:])]
    return tokens


def bm25(documents: Mapping[str, str], queries: Sequence[str], k1: float = 1.2, b: float = 0.75) -> list[list[str]]:
    """Over stems, and over single characters and pairs in Chinese."""
    counts = {name: Counter(_tokens(text)) for name, text in documents.items()}
    mean_length = sum(each.total() for each in counts.values()) / len(counts)
    postings = defaultdict(list)
    for name, each in counts.items():
        damping = k1 * (1 - b + b * each.total() / mean_length)
        for token, count in each.items():
            postings[token].append((name, count / (count + damping)))
    rankings = []
    for query in queries:
        scores: Counter[str] = Counter()
        for token in _tokens(query):
            rarity = math.log(1 + (len(counts) - len(postings[token]) + 0.5) / (len(postings[token]) + 0.5))
            for name, gain in postings[token]:
                scores[name] += rarity * gain
        rankings.append([name for name, _ in scores.most_common(DEPTH)])
    return rankings


async def vectors_alone(settings: Settings, queries: Sequence[str]) -> list[list[str]]:
    """By the cosine to the vectors that ingest stored."""
    space, rankings = Space(Scope(), "chunks", settings.embeddings.model), []
    async with open_pipeline(settings) as pipeline:
        for query in queries:
            vector = await pipeline.services.embedder.embed_query(query)
            matches = await pipeline.services.stores.vectors.nearest(space, vector, DEPTH, Where())
            rankings.append([*dict.fromkeys(msgspec.json.decode(m.payload, type=Passage).doc_name for m in matches)])
    return rankings


def rank_fusion(*rankings: Sequence[str]) -> list[str]:
    scores: Counter[str] = Counter()
    for ranking in rankings:
        scores.update({name: 1 / (60 + rank) for rank, name in enumerate(ranking, 1)})
    return [name for name, _ in scores.most_common()]
