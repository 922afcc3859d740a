"""Results that a run keeps for its own repeats, and hands down to the run that replaces it."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from streams.catalog import Catalog
from streams.catalog.entries import Run
from streams.catalog.table import TypedTable

T = TypeVar("T")


class RunCache:
    """Everything is stored under the run, so it is swept with the run and no other tenant can meet it."""

    def __init__(self, catalog: Catalog, run: Run) -> None:
        self._catalog = catalog
        self._run = run

    async def _inherited(self, table: TypedTable[T], key: str) -> T | None:
        for run_id in (self._run.id,) * bool(self._run.repairs) + self._run.inherits:
            if (value := await table.get(run_id, key)) is not None:
                return value
        return None

    async def answer(self, key: str, ask: Callable[[], Awaitable[str]]) -> str:
        """Asks only if no answer is stored. Of two workers that ask at once, both go on with the first answer."""
        answers = self._catalog.answers
        if (stored := await answers.get(self._run.id, key)) is not None:
            return stored
        inherited = await self._inherited(answers, key)
        return await answers.put_if_absent(self._run.id, key, await ask() if inherited is None else inherited)

    async def vector(self, key: str, compute: Callable[[], Awaitable[bytes]]) -> bytes:
        vector = await self._inherited(self._catalog.vectors, key) or await compute()
        await self._catalog.vectors.put(self._run.id, key, vector)
        return vector
