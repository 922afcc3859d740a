"""All that is found in a document's text, in one call. It is what the structure part of a run stores."""

from typing import NamedTuple

from msgspec.structs import replace

from streams.flows import Chunker
from streams.structure.chunking import Piece, cut
from streams.structure.citations.addresses import Reference
from streams.structure.citations.locating import Locator
from streams.structure.citations.names import own_names
from streams.structure.citations.references import most_references, references
from streams.structure.clause_warnings import clause_warnings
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
    references: list[Reference]
    names: list[str]
    """What the text calls itself besides its title, such as its official number."""


def analyse(body: Body, options: Chunker) -> Structure:
    read = replace(body, pages=[]) if body.is_converted else body
    title, found = title_of(read), sections(read)
    provisions, divisions = outline(read, found)
    locator = Locator(provisions, divisions)
    names = own_names(body.text, next((each.clause_id for each in found if each.clause_id), None))
    cited = references(body.text, locator, [*names, title] if title else names)
    pieces = cut(body, options, found, locator.tree)
    warnings = [*body.warnings, *clause_warnings(body, found)]
    if len(cited) > most_references(body.text):
        warnings.append(
            f"The text has more than {most_references(body.text):,} references. The later ones were left out."
        )
    return Structure(title, pieces, warnings, provisions, divisions, cited, names)
