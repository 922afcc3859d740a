"""Listing, reading and replaying dead letters, of all users."""

from collections.abc import AsyncGenerator

from streams.catalog.table import ALL
from streams.engine.messages import Message
from streams.errors import NotFound
from streams.pipeline import Pipeline
from streams.records import DeadLetter


class DeadLetters:
    """The letters of a replaced or deleted run are hidden at once, like all else of it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._catalog = pipeline.services.catalog
        self._objects = pipeline.services.stores.objects

    async def _current(self, letter: DeadLetter) -> bool:
        return not letter.metadata or bool(await self._catalog.run(letter.metadata))

    async def scan(self, after: str = "") -> AsyncGenerator[DeadLetter, None]:
        """Without the messages' bytes."""
        async for key, letter in self._catalog.dead_letters.scan(ALL, after):
            if key != after and await self._current(letter):
                yield letter

    async def read(self, letter_id: str) -> DeadLetter:
        letter = await self._catalog.dead_letters.get(ALL, letter_id)
        if not (letter and await self._current(letter)):
            raise NotFound(f"There is no dead letter {letter_id!r}.")
        letter.value = await self._objects.get(letter.object_key)
        return letter

    async def discard(self, letter: DeadLetter) -> None:
        await self._catalog.dead_letters.put(ALL, letter.id, None)
        await self._objects.delete(letter.object_key)

    async def replay(self, letter: DeadLetter) -> None:
        """Retries the letter's document, or sends its message again if no file was stored."""
        if letter.metadata and letter.stage != "librarian":
            await self._pipeline.retry(letter.metadata.scope, letter.metadata.id)
        else:
            # With its first time, so that it cannot undo what was asked for since.
            again = Message(letter.topic, letter.key, letter.value or b"", letter.headers, timestamp=letter.sent_at)
            await self._pipeline.runner.send([again])
        await self.discard(letter)
