"""A document's whole text, with what is known of its structure."""

from msgspec import Struct

from streams.records import Line, Mark, Page


class Body(Struct):
    """All offsets count from the start of `text`. A line break ends a paragraph, unless the file was hard-wrapped."""

    text: str
    marks: list[Mark] = []
    pages: list[Page] = []
    title: str | None = None
    """The title that the file declares, if it does."""
    warnings: list[str] = []
    """What its reader found doubtful or left out, with the place. A page has a warning of its own."""
    is_converted: bool = False
    """Its pages are a converter's. They show where the text stands, and say nothing of its structure."""

    def lines_of(self, page: Page) -> list[Line]:
        """Use this and not `page.lines`: the lines of a long document are not kept in memory."""
        return page.lines
