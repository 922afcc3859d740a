"""Search by keywords and vectors together."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from streams.catalog.entries import EmbeddingModel
from streams.documents.collections import models_of
from streams.documents.view import View
from streams.errors import UsageError
from streams.search import standing
from streams.search.candidates import Candidates, SpaceCandidates
from streams.search.hit import Hit
from streams.search.named_clauses import named_clauses, stored_spelling, with_cited_ids
from streams.search.points import Found, best_first
from streams.search.ranking import Ranker
from streams.services import Services
from streams.stores.vectors import Kind, Match, Space

LONGEST_QUERY = 10_000
MOST_HITS = 1000
NAMED_CLAUSE_SCORE = 3.0
"""Above any score that ranking gives."""

_SCRIPTS = {"han": "Chinese", "kana": "Japanese", "hangul": "Korean"}
_UNREAD = (
    "The collection's model, {}, cannot read {} script, so only the same words find such text. "
    "To search across languages, move the collection to a multilingual model with `upgrade --model`."
)


def _as_text(given: str) -> str:
    """Bytes that were no UTF-8 arrive as lone surrogates, which no tokenizer or store takes."""
    return given.encode(errors="replace").decode()


async def _sources(
    views: Sequence[View], kind: Kind, query: str, k: int
) -> dict[EmbeddingModel, list[SpaceCandidates]]:
    """A collection has several models while it moves from one to another."""
    if not query.strip():
        raise UsageError("The query is empty.")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query has at most {LONGEST_QUERY:,} characters, and this one has {len(query):,}.")
    if not 1 <= k <= MOST_HITS:
        raise UsageError(f"A search gives 1 to {MOST_HITS:,} hits, not {k}.")
    sources = defaultdict(list)
    for view in views:
        collection = await view.collection()
        for model in models_of(view.services, collection) if collection else ():
            sources[model].append(SpaceCandidates(view, Space(view.scope, kind, model.key), k))
    return sources


async def _ranked(
    services: Services, sources: dict[EmbeddingModel, list[SpaceCandidates]], query: str, tag: str | None
) -> list[Found]:
    """Vectors of two models cannot be compared, so each model ranks its own points."""
    ranked = []
    for model, spaces in sources.items():
        ranker = Ranker(services.embedder_of(model), services.settings.search, Candidates(spaces), query, tag)
        ranked += await ranker.rank()
        if ranker.unread:
            spaces[0].view.warn(_UNREAD.format(model.name, _SCRIPTS.get(ranker.unread, ranker.unread.title())))
    return best_first(ranked)


async def hybrid(view: View, kind: Kind, query: str, k: int, tag: str | None = None) -> list[Match]:
    """The best live points of any kind, best first. A payload holds its point's text as `content` or `context`."""
    ranked = await _ranked(view.services, await _sources([view], kind, query, k), _as_text(query), tag)
    return [each.match._replace(score=each.score, vector=None) for each in ranked[:k]]


async def search(
    view: View, query: str, k: int = 10, clause_id: str | None = None, also: Sequence[View] = ()
) -> list[Hit]:
    """The best chunks, with any clause that the query names first. `also` are further collections."""
    sources = await _sources([view, *also], "chunks", query, k)
    everywhere = Candidates([each for spaces in sources.values() for each in spaces])
    query, settings = _as_text(query), view.services.settings.search
    words = with_cited_ids(query)
    tag = await stored_spelling(everywhere, _as_text(clause_id)) if clause_id else None

    ranked = await _ranked(view.services, sources, words, tag)
    if settings.reranker:
        from streams.search.reranking import rerank

        ranked = await rerank(settings, words, ranked)
    ranked = standing.spread(standing.enacted_first(words, ranked))
    named = [match._replace(score=NAMED_CLAUSE_SCORE) for match in await named_clauses(everywhere, words, tag)]
    taken = {(match.run_id, match.id) for match in named}
    matches = named + [each.match._replace(score=each.score) for each in ranked if each.key not in taken]
    return [await _hit(everywhere.view_of(match), match, query) for match in matches[:k]]


async def _hit(view: View, match: Match, query: str) -> Hit:
    hit, entry = msgspec.json.decode(match.payload, type=Hit), await view.entry(match.doc_id)
    hit.score, hit.query, hit.collection = match.score, query, view.scope.collection
    hit.title = (entry and entry.details.title) or hit.title
    return hit
