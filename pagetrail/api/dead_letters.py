"""The messages that could not be processed, over all users."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing, first
from pagetrail.api.scopes import OfLibrary
from streams.documents.status import Status
from streams.errors import BadInput, NotFound
from streams.records import ChunkReference, DeadLetter, Record

if TYPE_CHECKING:
    from streams.operations import dead_letters


class AsyncDeadLetters(OfLibrary):
    @property
    def _letters(self) -> "dead_letters.DeadLetters":
        from streams.operations import dead_letters

        return dead_letters.DeadLetters(self._pipeline)

    async def dead_letters(self, limit: int | None = None, after: str | None = None) -> Listing[DeadLetter]:
        """Without their messages' bytes."""
        return await first(self._letters.scan(after or ""), limit, lambda letter: letter.id)

    async def dead_letter(self, letter_id: str) -> DeadLetter:
        """With its message's bytes in `value`."""
        return await self._letters.read(letter_id)

    async def record_in(self, letter: DeadLetter) -> Record | None:
        """A reference gives its chunk, while that is stored. None if the message is none of our records."""
        from streams import codec
        from streams.documents.artifacts import Artifacts

        record = None
        with suppress(BadInput, NotFound):
            record = codec.decode(letter.value or b"")
            if isinstance(record, ChunkReference) and (run := await self._services.catalog.run(record.metadata)):
                return await Artifacts(self._services, run).chunk(record.chunk_index)
        return record

    async def replay(self, letter_ids: Sequence[str], wait: bool = True) -> list[Status]:
        """Tries again, once the cause is mended. Returns how the letters' documents then stand."""
        letters, pipeline = [await self.dead_letter(each) for each in letter_ids], self._pipeline
        results = []
        async with pipeline.processing() if wait else nullcontext():
            for letter in letters:
                await self._letters.replay(letter)
            for scope, doc_id in dict.fromkeys((m.scope, m.id) for each in letters if (m := each.metadata)):
                with suppress(NotFound):
                    results.append(await (pipeline.wait if wait else pipeline.status)(scope, doc_id))
        return results

    async def discard(self, letter_ids: Sequence[str]) -> None:
        for letter_id in letter_ids:
            await self._letters.discard(await self.dead_letter(letter_id))


class DeadLetters(Blocking):
    dead_letters = blocking(AsyncDeadLetters.dead_letters)
    dead_letter = blocking(AsyncDeadLetters.dead_letter)
    record_in = blocking(AsyncDeadLetters.record_in)
    replay = blocking(AsyncDeadLetters.replay)
    discard = blocking(AsyncDeadLetters.discard)
