"""What ranking reads of a point's payload."""

from typing import NamedTuple

import msgspec

from streams.records import Chunk
from streams.stores.vectors import Match

Key = tuple[str, str]


class Payload(msgspec.Struct):
    """A chunk has all but `context`, a row only `content`, and an entity only `context`."""

    content: str = ""
    context: str = ""
    clause_id: str | None = None
    heading_path: list[str] = []
    lead_in: str | None = None
    start_pos: int = 0

    @property
    def text(self) -> str:
        """An item of a list is read behind the words that introduce it."""
        return f"{self.lead_in} {self.content}" if self.lead_in else self.content or self.context


class Found(NamedTuple):
    match: Match
    payload: Payload
    score: float

    @property
    def key(self) -> Key:
        return self.match.run_id, self.match.id


_decode = msgspec.json.Decoder(Payload).decode


def read(match: Match) -> Found:
    return Found(match, _decode(match.payload), match.score)


def of_chunk(chunk: Chunk) -> Found:
    """For a chunk that was reached through the structure, and so has no score yet."""
    passage = chunk.passage
    return read(Match(passage.chunk_id, passage.run_id, passage.doc_id, 0.0, msgspec.json.encode(passage).decode()))


def best_first(found: list[Found]) -> list[Found]:
    return sorted(found, key=lambda each: (-each.score, each.match.doc_id, each.match.id))
