"""Answers a question with checked citations, and stores the answer and what it used."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from streams.answers import answering, sources
from streams.answers.sources import Source, pinpoint, telling_terms
from streams.documents import answers, transitions
from streams.documents.view import View
from streams.extraction import terms
from streams.extraction.patterns.prose import is_chinese
from streams.names import digest
from streams.records import RETRIEVAL_GRAPH, Evidence, Triple, Usage
from streams.search.hits import find
from streams.stores.graph import quad_key
from streams.text.keywords import phrase
from streams.text.spans import cite, ranges

NO_ANSWER = "The documents hold no answer to this question."
NO_MODEL = (
    "No language model is set, so these are the best passages and not an answer. "
    "To use one, set PAGETRAIL_LLM__BASE_URL and PAGETRAIL_LLM__MODEL."
)
LACKING = "No document that was searched is known as {}, so there is no answer from that law."
UNSUPPORTED = "The model gave no answer that the text bears out, so these are the best passages instead."

_BEST_PASSAGES = 3


class Citation(Evidence, kw_only=True):
    title: str
    pinpoint: str | None = None
    """Of the smallest provision that holds the quote."""


class Answer(Struct, kw_only=True):
    question: str
    answer: str
    """Its marks, such as [1], count in `citations`."""
    citations: list[Citation] = []
    answered: bool = False
    """False if `answer` only says that there is none, or only holds passages."""
    model: str | None = None
    notice: str | None = None
    """What a reader should know of how the answer came about."""
    answer_id: str | None = None
    """Fetches the stored answer with `get`. None if the search found nothing."""
    usage: Usage = msgspec.field(default_factory=Usage)
    warnings: list[str] = []


async def ask(view: View, question: str, k: int = 5) -> Answer:
    """Answers from the provisions of the `k` best passages, and a few facts. Without a model it gives the passages."""
    question = question.strip().encode(errors="replace").decode()
    model = view.services.settings.llm.model
    result = await find(view, question, k)
    found = await sources.passages(view, result.hits)
    if result.lacking:  # Other laws can only tell what they say of that one.
        found = [each for each in found if any(phrase(name)(each.text) for name in result.lacking)]
        if not found:
            notice = LACKING.format(" or ".join(result.lacking))
            return Answer(question=question, answer=NO_ANSWER, model=model, notice=notice)
    if not found or not (model or any(_bears_on(question, source) for source in found)):
        return Answer(question=question, answer=NO_ANSWER, model=model)
    best = found[:_BEST_PASSAGES]
    if model:
        found = await sources.in_context(view, found)
        found += [] if result.lacking else await sources.facts(view, question, found, result.named)
        answer = await _by_model(view, question, found, best)
    else:
        found, answer = best, await _as_passages(view, question, best, NO_MODEL)
    answer.answer_id = await _store(view, answer, found)
    return answer


def _bears_on(question: str, source: Source) -> bool:
    """A search always has a best passage. Across languages, shared words cannot tell whether it is any good."""
    other_language = is_chinese(question) != is_chinese(source.text)
    return other_language or bool(telling_terms(question) & telling_terms(source.text))


async def _titled(view: View, evidence: Sequence[Evidence], found: Sequence[Source]) -> list[Citation]:
    by_run = {source.chunk.passage.run_id: source for source in found}
    return [
        Citation(
            **msgspec.structs.asdict(each),
            title=await view.title(each.doc_id),
            pinpoint=pinpoint(by_run[each.run_id].structure, each.start_pos, each.end_pos) or each.clause_id,
        )
        for each in evidence
    ]


async def _as_passages(view: View, question: str, found: list[Source], why: str) -> Answer:
    best = [cite(source.chunk, source.start, source.end) for source in found]
    text = "\n\n".join([why, *[f"[{number}] {each.quote}" for number, each in enumerate(best, 1)]])
    return Answer(question=question, answer=text, citations=await _titled(view, best, found), notice=why)


async def _by_model(view: View, question: str, found: list[Source], best: list[Source]) -> Answer:
    draft, usage = await answering.draft(view.services.llm, question, found)
    if draft is None:
        answer = await _as_passages(view, question, best, UNSUPPORTED)
    else:
        unfound = f"{draft.unfound} of the model's quotes could not be found in the text, so part of this may be wrong."
        answer = Answer(
            question=question,
            answer=draft.text if draft.citations else NO_ANSWER,
            citations=await _titled(view, draft.citations, found),
            answered=bool(draft.citations),
            notice=unfound if draft.unfound else None,
        )
    return msgspec.structs.replace(answer, model=view.services.settings.llm.model, usage=usage)


def _as_text(answer: Answer) -> str:
    cited = []
    for number, each in enumerate(answer.citations, 1):
        pages = f"p. {ranges(each.page_nums)}" if each.page_nums else None
        where = " · ".join(filter(None, (each.title, each.pinpoint, pages, each.chunk_id)))
        cited.append(f"[{number}] {where} ({each.start_pos}–{each.end_pos})" + f"\n“{each.quote}”" * answer.answered)
    return "\n\n".join([answer.question, answer.answer, *cited]) + "\n"


def _retrieval(answer_id: str, answer: Answer, used: list[Source]) -> list[Triple]:
    """What one run gave to the answer."""
    cited = {each.chunk_id for each in answer.citations}
    links = [(terms.QUESTION, terms.literal(answer.question))]
    for _, chunk, _, _, fact, _ in used:
        node = terms.child(chunk.metadata, chunk.passage.chunk_id)
        links.append((terms.USED, terms.quoted(fact.s, fact.p, fact.o) if fact else node))
        links += [(terms.CITES, node)] * (chunk.passage.chunk_id in cited)
    triples = (Triple(terms.answer(answer_id), p, o, RETRIEVAL_GRAPH) for p, o in links)
    return [*{quad_key(triple): triple for triple in triples}.values()]


async def _store(view: View, answer: Answer, used: list[Source]) -> str:
    """The same answer from the same runs has the same id, so asking again adds nothing."""
    services, text = view.services, _as_text(answer)
    runs = {source.chunk.document_id: source.structure.run for source in used}
    rests_on = [runs[doc_id] for doc_id in sorted({each.doc_id for each in answer.citations} or runs)]
    answer_id = f"answer-{digest(text, [run.id for run in rests_on])[:16]}"
    await answers.keep(services, view.scope, answer_id, answer.question[:200], text, rests_on)
    for doc_id, run in runs.items():
        given = [source for source in used if source.chunk.document_id == doc_id]
        await answers.note_use(services, run, _retrieval(answer_id, answer, given))
        if not await services.catalog.run(run.metadata):
            # It was retired while the model worked, so the sweep may have been here already.
            await transitions.retire(services.catalog, run)
    return answer_id
