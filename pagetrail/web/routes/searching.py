"""Search and ask."""

from typing import Annotated

from fastapi import Query
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, Field

from pagetrail.web.access import TheView
from pagetrail.web.replies import Routes
from pagetrail.web.routes.parameters import LONGEST_ID, LONGEST_QUERY, InDocument, Limit, Words
from streams.answers.asking import Answer, ask
from streams.search.hits import Hit, search

router = Routes("search")


class HitList(Struct):
    hits: list[Hit]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str = Field(min_length=1, max_length=LONGEST_QUERY)
    k: int = Field(default=5, ge=1, le=50, description="How many passages to answer from.")
    doc_id: str | None = Field(default=None, min_length=1, max_length=LONGEST_ID)


@router.get("/search")
async def search_chunks(
    view: TheView,
    q: Words,
    k: Limit = 10,
    doc_id: InDocument = None,
    clause_id: Annotated[str | None, Query(min_length=1, max_length=LONGEST_ID, description="Such as 第四条.")] = None,
) -> HitList:
    """By keywords and meaning, best first."""
    return HitList(await search(view, q, k, doc_id, clause_id))


@router.post("/ask")
async def ask_question(view: TheView, asked: Question) -> Answer:
    """Answers with checked citations, and stores the answer. With no language model it gives the best passages."""
    return await ask(view, asked.question, asked.k, asked.doc_id)
