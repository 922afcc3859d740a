"""Parameters that several routes share."""

from typing import Annotated

from fastapi import Path, Query

LONGEST_ID = 400
LONGEST_QUERY = 10_000

DocId = Annotated[str, Path(max_length=LONGEST_ID)]
InDocument = Annotated[str | None, Query(min_length=1, max_length=LONGEST_ID, description="Only in this document.")]
Words = Annotated[str, Query(min_length=1, max_length=LONGEST_QUERY)]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most to give.")]
AfterId = Annotated[str, Query(max_length=LONGEST_ID, description="The `next` of the answer before.")]
AfterCount = Annotated[int, Query(ge=0, le=10**9, description="The `next` of the answer before.")]
