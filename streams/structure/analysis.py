"""All that is found in a document's text, in one call. It is what the structure part of a run stores."""

from typing import NamedTuple

from streams.flows import Chunker
from streams.structure.chunking import Piece, cut
from streams.structure.titles import title_of
from streams.text.body import Body


class Structure(NamedTuple):
    title: str | None
    pieces: list[Piece]
    warnings: list[str]


def analyse(body: Body, options: Chunker) -> Structure:
    return Structure(title_of(body), cut(body, options), body.warnings)
