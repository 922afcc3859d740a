"""All that is found in a document's text, in one call. It is what the structure part of a run stores."""

from typing import NamedTuple

from streams.flows import Chunker
from streams.structure.chunking import Piece, cut
from streams.structure.provisions.finding import outline
from streams.structure.provisions.tree import Provision
from streams.structure.sections import sections
from streams.structure.titles import title_of
from streams.text.body import Body


class Structure(NamedTuple):
    title: str | None
    pieces: list[Piece]
    warnings: list[str]
    provisions: list[Provision]
    divisions: list[Provision]


def analyse(body: Body, options: Chunker) -> Structure:
    provisions, divisions = outline(body, sections(body))
    return Structure(title_of(body), cut(body, options), body.warnings, provisions, divisions)
