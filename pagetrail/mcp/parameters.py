"""What several tools share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Annotated, Any

from pydantic import Field

from pagetrail import AsyncCollection

Tool = Callable[[Callable[..., Any]], object]
Reading = Callable[[str | None], AbstractContextManager[AsyncCollection]]
"""Gives the named collection, and shows the agent the message of an error."""

DocId = Annotated[str, Field(description="A `doc_id` from an earlier result.")]
InDocument = Annotated[str | None, Field(description="Only in the document with this `doc_id`.")]
Collection = Annotated[str | None, Field(description="Another of the user's collections.")]
After = Annotated[str | None, Field(description="The `next` of the result before, to go on.")]
Skip = Annotated[int, Field(ge=0, le=10**9, description="The `next` of the result before, to go on.")]
Citation = Annotated[
    str, Field(description='Such as "Art 6(1)(f) GDPR", "45 CFR 164.512(f)" or 劳动合同法第39条第2项.')
]
Where = Annotated[dict[str, Any] | None, Field(description='Only documents with these attributes: {"region": "CN"}.')]
AsOf = Annotated[str | None, Field(description="The versions in force on this day, YYYY-MM-DD. By default, today.")]
Limit = Annotated[int, Field(ge=1, le=200)]
