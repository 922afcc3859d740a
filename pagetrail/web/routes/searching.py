"""Search and ask."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from pagetrail.results import (
    Answer,
    Hit,
)
from pagetrail.web.access import TheCollection, TheLibrary
from pagetrail.web.parameters import (
    LONGEST_ID,
    LONGEST_QUERY,
    Limit,
    Selected,
    Words,
)
from pagetrail.web.replies import Routes, Warned

router = Routes("search")


class HitList(Warned):
    hits: list[Hit]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str = Field(min_length=1, max_length=LONGEST_QUERY)
    k: int = Field(default=5, ge=1, le=50, description="How many passages to answer from.")
    doc_id: str | list[str] | None = Field(default=None, min_length=1, max_length=LONGEST_ID)
    where: dict[str, Any] | None = Field(default=None, description="A filter on attributes.")
    as_of: str | None = None


@router.get("/search")
async def search_chunks(
    library: TheLibrary,
    selected: Selected,
    q: Words,
    k: Limit = 10,
    collection: Annotated[list[str] | None, Query(max_length=100, description="One or several.")] = None,
    clause_id: Annotated[str | None, Query(min_length=1, max_length=LONGEST_ID, description="Such as 第四条.")] = None,
) -> HitList:
    """By keywords and meaning, best first."""
    first, *also = collection or ["default"]
    return HitList(await library.collection(first).search(q, k, clause=clause_id, also=also, **selected))


@router.post("/ask")
async def ask_question(collection: TheCollection, selected: Selected, asked: Question) -> Answer:
    """Answers with checked citations, and stores the answer. With no language model it gives the best passages."""
    given: Any = {"doc": asked.doc_id, "where": asked.where, "as_of": asked.as_of}
    given = {name: value for name, value in given.items() if value}
    return await collection.ask(asked.question, asked.k, **selected | given)
