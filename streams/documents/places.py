"""Where any span of a document's text stands on its pages, however many chunks it crosses."""

import re
from collections.abc import Sequence

from msgspec import Struct

from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.errors import NotFound
from streams.records import Box, Evidence


class Location(Struct):
    title: str
    evidence: Evidence
    word_boxes: list[Box]


def _word_pattern(word: str) -> str:
    """A word in Latin letters counts from a word's start, with any ending. Chinese has neither."""
    return f"(?<![a-z0-9]){re.escape(word)}[a-z]*" if word.isascii() else re.escape(word)


async def locate_span(view: View, doc_id: str, start: int, end: int, words: Sequence[str] = ()) -> Location:
    """Also where some words stand within the span. Raises NotFound."""
    structure = await structure_of(view.services, await view.live(doc_id))
    if not (0 <= start < end <= len(await structure.text()) and await structure.chunks(start, end)):
        raise NotFound(f"{doc_id} has no words from {start} to {end}.")
    evidence = await structure.evidence(start, end)
    pattern = "|".join(_word_pattern(word) for word in sorted(words, key=len, reverse=True) if word.strip())
    matches = re.finditer(pattern, evidence.quote, re.IGNORECASE) if pattern else ()
    word_boxes = [box for each in matches for box in await structure.boxes(start + each.start(), start + each.end())]
    return Location(await view.title(doc_id), evidence, word_boxes)
