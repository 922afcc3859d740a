"""What the subjects of a library and of a collection share: whose data they reach."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict, Unpack

from streams.documents import filters
from streams.documents.changes import day
from streams.documents.view import Selection, View
from streams.errors import UsageError
from streams.names import check_name
from streams.pipeline import Pipeline
from streams.records import Scope


class Only(TypedDict, total=False):
    """Narrows a search or list to some documents, before any ranking."""

    doc: str | Sequence[str] | None
    """One id or several."""
    where: Mapping[str, Any] | str | None
    """A filter on attributes, such as {"region": "CN", "year": {"$gte": 2020}}."""
    as_of: date | str | None
    """Of each work, the versions in force on this day. By default, today."""


def selection(**only: Unpack[Only]) -> Selection:
    if unknown := only.keys() - Only.__annotations__.keys():
        raise UsageError(f"There is no argument {min(unknown)!r}. To choose documents, give doc, where or as_of.")
    doc, as_of = only.get("doc"), only.get("as_of")
    doc_ids = None if doc is None else frozenset([doc] if isinstance(doc, str) else doc)
    return Selection(doc_ids, filters.parse(only.get("where")), day(as_of or date.today(), "as_of"))


class OfLibrary:
    def __init__(self, pipeline: Pipeline, user: str) -> None:
        self.user = check_name("user name", user)
        self._pipeline = pipeline
        self._services = pipeline.services


class OfCollection(OfLibrary):
    def __init__(self, pipeline: Pipeline, user: str, name: str) -> None:
        super().__init__(pipeline, user)
        self.name = check_name("collection name", name)
        self._scope = Scope(user, name)

    async def _view(self, **only: Unpack[Only]) -> View:
        """For one search or list."""
        return await self._pipeline.view(self._scope, selection(**only)).check()

    async def _view_of_all_versions(self, **only: Unpack[Only]) -> View:
        """For a list of what is stored, which leaves versions out only if it is asked about a day."""
        wanted = selection(**only)
        return await self._pipeline.view(
            self._scope, wanted if only.get("as_of") else wanted._replace(as_of=None)
        ).check()
