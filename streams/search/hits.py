"""Search by keywords and vectors together."""

import msgspec

from streams.documents.checks import check_model
from streams.documents.view import View
from streams.errors import UsageError
from streams.records import Passage
from streams.search.candidates import Candidates
from streams.search.named_clauses import named_clauses, stored_spelling, with_cited_ids
from streams.search.ranking import Ranker
from streams.stores.vectors import Kind, Match, Space, Where

LONGEST_QUERY = 10_000
MOST_HITS = 1000
NAMED_CLAUSE_SCORE = 3.0
"""Above any score that ranking gives."""


class Hit(Passage, kw_only=True):
    score: float = 0.0
    query: str = ""


def _as_text(given: str) -> str:
    """Bytes that were no UTF-8 arrive as lone surrogates, which no tokenizer or store takes."""
    return given.encode(errors="replace").decode()


async def _candidates(view: View, kind: Kind, query: str, k: int) -> Candidates | None:
    """None if there is no such collection."""
    if not query.strip():
        raise UsageError("The query is empty.")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query has at most {LONGEST_QUERY:,} characters, and this one has {len(query):,}.")
    if not 1 <= k <= MOST_HITS:
        raise UsageError(f"A search gives 1 to {MOST_HITS:,} hits, not {k}.")
    collection = await check_model(view.services, view.scope)
    return Candidates(view, Space(view.scope, kind, collection.embedding_model), k) if collection else None


async def hybrid(view: View, kind: Kind, query: str, k: int, where: Where) -> list[Match]:
    """The best live points of any kind, best first. A payload holds its point's text as `content` or `context`."""
    if not (source := await _candidates(view, kind, query, k)):
        return []
    return (await Ranker(view.services, source, _as_text(query), where).rank())[:k]


async def search(
    view: View, query: str, k: int = 10, doc_id: str | None = None, clause_id: str | None = None
) -> list[Hit]:
    """The best chunks, with any clause that the query names first. Raises NotFound for an unknown document."""
    source = await _candidates(view, "chunks", query, k)
    if doc_id is not None:
        await view.live(doc_id)
    if not source:
        return []
    query, settings = _as_text(query), view.services.settings.search
    words = with_cited_ids(query)
    where = Where(doc_id, await stored_spelling(source, _as_text(clause_id), doc_id) if clause_id else None)

    ranked = await Ranker(view.services, source, words, where).rank()
    if settings.reranker:
        from streams.search.reranking import rerank

        ranked = await rerank(settings, words, ranked)
    named = [match._replace(score=NAMED_CLAUSE_SCORE) for match in await named_clauses(source, words, where)]
    taken = {(match.run_id, match.id) for match in named}
    matches = named + [match for match in ranked if (match.run_id, match.id) not in taken]
    return [
        msgspec.structs.replace(msgspec.json.decode(match.payload, type=Hit), score=match.score, query=query)
        for match in matches[:k]
    ]
