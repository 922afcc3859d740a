"""Search by keywords and vectors together."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from streams.documents.provisions.matches import matched
from streams.documents.view import View
from streams.errors import UsageError
from streams.search import standing
from streams.search.candidates import Docs, Sources
from streams.search.hit import Hit
from streams.search.law_names import without
from streams.search.named_clauses import NamedClause, citations, named_clauses, stored_spelling
from streams.search.named_laws import LawFinder, NamedLaw
from streams.search.penalties import other_words, with_penalties
from streams.search.points import Found, Key, best_first
from streams.search.ranking import Ranker
from streams.stores.vectors import Kind, Match
from streams.structure.citations.names import is_code
from streams.structure.provisions.tree import Provision
from streams.text.keywords import content_terms

LONGEST_QUERY = 10_000
MOST_HITS = 1000
NAMED_CLAUSE_SCORE = 3.0
"""Above any score that ranking gives."""

_CITING_LAW = 0.5
"""How much a law counts that only cites the named one."""

_PIECES_FIRST = 3
"""Of a named clause, if the query asks for more than the clause."""

_SCRIPTS = {"han": "Chinese", "kana": "Japanese", "hangul": "Korean"}
_UNREAD = (
    "The collection's model, {}, cannot read {} script, so only the same words find such text. "
    "To search across languages, move the collection to a multilingual model with `upgrade --model`."
)


class Result(NamedTuple):
    hits: list[Hit]
    lacking: list[str]
    """The laws that the query names, if none of them was searched."""
    named: frozenset[str] = frozenset()
    """The documents that it names."""


def _as_text(given: str) -> str:
    """Bytes that were no UTF-8 arrive as lone surrogates, which no tokenizer or store takes."""
    return given.encode(errors="replace").decode()


def _check(query: str, k: int) -> None:
    if not query.strip():
        raise UsageError("The query is empty.")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query has at most {LONGEST_QUERY:,} characters, and this one has {len(query):,}.")
    if not 1 <= k <= MOST_HITS:
        raise UsageError(f"A search gives 1 to {MOST_HITS:,} hits, not {k}.")


async def hybrid(view: View, kind: Kind, query: str, k: int, tag: str | None = None) -> list[Match]:
    """The best live points of any kind, best first. A payload holds its point's text as `content` or `context`."""
    _check(query, k)
    ranked = await _ranked(view, await Sources.of([view], kind, k), _as_text(query), tag)
    return [each.match._replace(score=each.score, vector=None) for each in ranked[:k]]


async def search(
    view: View, query: str, k: int = 10, clause_id: str | None = None, also: Sequence[View] = ()
) -> list[Hit]:
    """The best chunks, with any clause that the query names first. `also` are further collections."""
    return (await find(view, query, k, clause_id, also)).hits


async def find(view: View, query: str, k: int, clause_id: str | None = None, also: Sequence[View] = ()) -> Result:
    _check(query, k)
    query, sources = _as_text(query), await Sources.of([view, *also], "chunks", k)
    if not sources.views:
        return Result([], [])
    finder = LawFinder(sources)
    laws = await finder.named_in(query)
    held = [law for law in laws if law.docs]
    docs = {each: frozenset().union(*[law.docs.get(each, ()) for law in held]) for each in sources.views}
    cited, has_words = citations(query, laws)
    clauses = [clause for each in cited for clause in await named_clauses(sources, each)]
    tag = await stored_spelling(sources.together(), _as_text(clause_id)) if clause_id else None

    # 第19条 is printed as 第十九条.
    printed = "".join(f" {each.address.head}" for each in cited if not each.address.head.isascii())
    words = without(query, [law.name for law in held]) if held else query
    words = (words if content_terms(words) or not held else " ".join(await _titles(held))) + printed
    ranked = await _chunks(view, sources, words + other_words(words), tag, docs if held else None)
    if held:
        ranked = await standing.commencing_first(sources.together(docs), words, tag, ranked)
    citing = await finder.citing(docs) if held else {}
    if citing:
        further = await _chunks(view, sources, query + printed, tag, citing)
        ranked = best_first(ranked + [each._replace(score=_CITING_LAW * min(each.score, 1)) for each in further])
    if not tag:
        ranked = standing.spread(await with_penalties(sources, words, ranked))

    lacking = [law for law in laws if not law.docs and not (clauses and is_code(law.name.text))]
    await _tell(view, finder, held, lacking, bool(citing))
    named = _named_first(clauses, ranked, has_words, tag)
    chosen = [*(found for found, _ in named.values()), *(each for each in ranked if each.key not in named)][:k]
    hits = [
        await _hit(sources, each, query, words, named[each.key][1] if each.key in named else None) for each in chosen
    ]
    return Result(hits, [] if held else [law.name.text for law in lacking], frozenset().union(*docs.values()))


async def _ranked(view: View, sources: Sources, query: str, tag: str | None, docs: Docs | None = None) -> list[Found]:
    """Vectors of two models cannot be compared, so each model ranks its own points."""
    ranked, settings = [], view.services.settings.search
    if docs:  # Within a law that was named, nothing is about something else altogether.
        settings = settings.model_copy(update={"min_similarity": settings.min_similarity / 4})
    for embedder, source in sources.by_model(docs):
        ranker = Ranker(embedder, settings, source, query, tag)
        ranked += await ranker.rank()
        if ranker.unread:
            view.warn(_UNREAD.format(embedder.name, _SCRIPTS.get(ranker.unread, ranker.unread.title())))
    return best_first(ranked)


async def _chunks(view: View, sources: Sources, query: str, tag: str | None, docs: Docs | None) -> list[Found]:
    ranked, settings = await _ranked(view, sources, query, tag, docs), view.services.settings.search
    if settings.reranker:
        from streams.search.reranking import rerank

        ranked = await rerank(settings, query, ranked)
    ranked = standing.with_periods(query, standing.enacted_first(query, ranked))
    return await standing.defining_first(sources.together(docs), query, tag, ranked)


def _named_first(
    clauses: Sequence[NamedClause], ranked: list[Found], has_words: bool, tag: str | None
) -> dict[Key, tuple[Found, Provision | None]]:
    """The best piece of each clause, and then their others. The query's other words choose among equals."""
    scores = {each.key: each.score for each in ranked} if has_words else {}
    chosen = []
    for pieces, provision in clauses:
        pieces = sorted((p for p in pieces if tag in (None, p.payload.clause_id)), key=lambda p: -scores.get(p.key, 0))
        is_whole = not has_words and not (provision and provision.kind == "division")
        chosen += [
            (place, each, provision) for place, each in enumerate(pieces if is_whole else pieces[:_PIECES_FIRST])
        ]
    named: dict[Key, tuple[Found, Provision | None]] = {}
    for _, found, provision in sorted(chosen, key=lambda each: (each[0] > 0, -scores.get(each[1].key, 0))):
        named.setdefault(found.key, (found._replace(score=NAMED_CLAUSE_SCORE), provision))
    return named


async def _titles(laws: Sequence[NamedLaw]) -> list[str]:
    titles = [await view.title(each) for law in laws for view, ids in law.docs.items() for each in sorted(ids)]
    return [*dict.fromkeys(titles)]


async def _tell(view: View, finder: LawFinder, held: list[NamedLaw], lacking: list[NamedLaw], is_cited: bool) -> None:
    for law in held:
        others = ", and the laws that cite it" * is_cited
        view.warn(f"Took {law.name.text!r} to name {' and '.join(await _titles([law]))}, and searched there{others}.")
    for name, _ in lacking:
        if await finder.is_hidden(name):
            view.warn(f"The filter or the date leaves out {name.text!r}, so no hit is from that law.")
        else:
            view.warn(
                f"No law here is known as {name.text!r}, so the hits may be from others. `set --alias` names one."
            )


async def _hit(sources: Sources, found: Found, query: str, words: str, named: Provision | None) -> Hit:
    view = sources.view_of(found.match)
    hit, entry = msgspec.json.decode(found.match.payload, type=Hit), await view.entry(found.match.doc_id)
    hit.score, hit.query, hit.collection = found.score, query, view.scope.collection
    hit.title = (entry and entry.details.title) or hit.title
    if provision := named if named and named.kind != "division" else await matched(view, hit, words):
        hit.pinpoint, hit.provision_id = provision.pinpoint, provision.provision_id
    return hit
