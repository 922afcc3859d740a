"""A LangChain retriever. It needs the extra `langchain`."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from pydantic import ConfigDict, PositiveInt

from pagetrail.api import AsyncCollection, Collection
from pagetrail.api.retrieval import Metadata, retrieve, retrieve_async

try:
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
except ModuleNotFoundError as error:
    error.add_note("Install Pagetrail with its extra `langchain`.")
    raise


class PagetrailRetriever(BaseRetriever):
    """Searches a collection. A keyword of `invoke` or `ainvoke` stands in for the field of its name, for that call."""

    model_config = ConfigDict(extra="forbid")  # A mistyped filter would otherwise widen the search in silence.

    collection: Collection | AsyncCollection
    k: PositiveInt = 4
    where: Mapping[str, Any] | str | None = None
    as_of: date | str | None = None
    doc: str | Sequence[str] | None = None
    url: str | None = None
    """Of the web app, for the links. By default, where `serve` listens."""

    def _options(self, given: dict[str, Any]) -> dict[str, Any]:
        given.pop("verbose", None)  # LangChain's own.
        return {"k": self.k, "where": self.where, "as_of": self.as_of, "doc": self.doc, "url": self.url, **given}

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **given: Any
    ) -> list[Document]:
        return [*map(_document, retrieve(self.collection, query, **self._options(given)))]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **given: Any
    ) -> list[Document]:
        return [*map(_document, await retrieve_async(self.collection, query, **self._options(given)))]


def _document(hit: Metadata) -> Document:
    return Document(hit["content"], id=hit["chunk_id"], metadata=hit)
