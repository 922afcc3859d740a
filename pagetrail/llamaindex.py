"""A LlamaIndex retriever. It needs the extra `llamaindex`."""

from typing import Unpack

from pagetrail.api import AsyncCollection, Collection
from pagetrail.api.retrieval import Metadata, retrieve, retrieve_async
from pagetrail.api.scopes import Only, selection

try:
    from llama_index.core.callbacks import CallbackManager
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import NodeRelationship, NodeWithScore, QueryBundle, RelatedNodeInfo, TextNode
except ModuleNotFoundError as error:
    error.add_note("Install Pagetrail with its extra `llamaindex`.")
    raise

_FOR_MODELS = ("title", "clause_id", "pinpoint", "lead_in", "table_header", "page_nums")
"""LlamaIndex puts metadata into prompts, where boxes and ids would only take up room."""


class PagetrailRetriever(BaseRetriever):
    """Searches a collection. `url` is the web app's, for the links: by default, where `serve` listens."""

    def __init__(
        self,
        collection: Collection | AsyncCollection,
        k: int = 4,
        *,
        url: str | None = None,
        callback_manager: CallbackManager | None = None,
        **only: Unpack[Only],
    ) -> None:
        super().__init__(callback_manager=callback_manager)
        selection(**only)  # Refuses a mistyped filter now.
        self.collection, self.k, self.url, self.only = collection, k, url, only

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [*map(_node, retrieve(self.collection, query_bundle.query_str, self.url, k=self.k, **self.only))]

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        hits = await retrieve_async(self.collection, query_bundle.query_str, self.url, k=self.k, **self.only)
        return [*map(_node, hits)]


def _node(hit: Metadata) -> NodeWithScore:
    hidden = [name for name, value in hit.items() if name not in _FOR_MODELS or not value]
    node = TextNode(
        id_=hit["chunk_id"],
        text=hit["content"],
        metadata=hit,
        start_char_idx=hit["start_pos"],
        end_char_idx=hit["end_pos"],
        excluded_llm_metadata_keys=hidden,
        excluded_embed_metadata_keys=hidden,
        relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id=hit["doc_id"])},
    )
    return NodeWithScore(node=node, score=hit["score"])
