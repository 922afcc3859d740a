"""What a search gives."""

from streams.records import Passage


class Hit(Passage, kw_only=True):
    score: float = 0.0
    query: str = ""
    collection: str = ""

    def excerpt(self) -> str:
        """The part of a long passage that answers the query."""
        from streams.text.excerpts import excerpt

        return excerpt(self.content, self.query)
