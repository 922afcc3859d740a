"""What a search gives."""

from streams.records import Passage


class Hit(Passage, kw_only=True):
    score: float = 0.0
    query: str = ""
    collection: str = ""
    pinpoint: str | None = None
    """Of the provision that the query names, or else of the smallest that holds the match."""
    provision_id: str | None = None

    def excerpt(self) -> str:
        """The part of a long passage that answers the query."""
        from streams.text.excerpts import excerpt

        return excerpt(self.content, self.query)
