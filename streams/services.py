"""All that stages and readers reach outside themselves."""

import asyncio
from collections.abc import AsyncIterator, MutableMapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import EmbeddingModel, Run
from streams.catalog.shares import Shares
from streams.errors import UsageError
from streams.models.embeddings import Embedder
from streams.plugins.registry import Registry, registry
from streams.reading.pool import ParserPool
from streams.settings import Settings
from streams.stores.backends import Stores

if TYPE_CHECKING:
    from streams.catalog.flows import FlowRegistry
    from streams.models.llm import LanguageModel


class Services:
    """Each part is opened on first use."""

    def __init__(self, settings: Settings, cleanup: AsyncExitStack) -> None:
        self.settings = settings
        self.stores = Stores(settings, cleanup)
        self.page_table: MutableMapping[str, bytes] = {}
        """The Kafka runner puts a Faust table here."""
        self.query_turns = asyncio.Semaphore(settings.sparql.processes)
        """A SPARQL query takes one before it reads its copy of the graph."""
        self._cleanup = cleanup
        self._embedders: dict[EmbeddingModel, Embedder] = {}

    @property
    def plugins(self) -> Registry:
        return registry(self.settings.plugins)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.stores.tables)

    @cached_property
    def trusted_seconds(self) -> float:
        """For how long a read of a run that is under way may stand in for a new one. SQLite is cheap to ask again.

        What is written meanwhile for a run that has gone is there before the sweep's second visit.
        """
        return 0 if self.stores.chosen.database == "sqlite" else min(1, self.settings.upkeep.grace_seconds / 2)

    @cached_property
    def shares(self) -> Shares:
        """The embedded runner puts its own here."""
        return Shares(self.stores.tables)

    @cached_property
    def flows(self) -> "FlowRegistry":
        from streams.catalog.flows import FlowRegistry

        return FlowRegistry(self.catalog, self.settings.limits.row_schemas)

    @cached_property
    def parsers(self) -> ParserPool:
        pool = ParserPool(self.settings.decoding.processes, self.settings.limits.parser_bytes)
        self._cleanup.push_async_callback(pool.close)
        return pool

    @cached_property
    def query_engines(self) -> ParserPool:
        """Apart from the parsers, so that slow queries hold up no document."""
        pool = ParserPool(self.settings.sparql.processes, self.settings.sparql.memory_bytes)
        self._cleanup.push_async_callback(pool.close)
        return pool

    @property
    def embedder(self) -> Embedder:
        """That of the model which new collections get."""
        return self.embedder_of(EmbeddingModel.of(self.settings.embeddings))

    def embedder_of(self, model: EmbeddingModel) -> Embedder:
        """Raises UsageError if the model is a served one and the settings name no server."""
        if model not in self._embedders:
            settings = self.settings.embeddings
            if model.served and not settings.base_url:
                raise UsageError(f"The collection's model, {model.name}, is a served one. Set embeddings.base_url.")
            own = {name: getattr(model, name) for name in ("pooling", "query_prefix", "passage_prefix")}
            own |= {"model": model.name, "base_url": settings.base_url if model.served else None}
            own |= {} if model.name == settings.model else {"scripts": None}
            self._embedders[model] = Embedder(settings.model_copy(update=own), self.settings.plugins)
            self._cleanup.callback(self._embedders[model].close)
        return self._embedders[model]

    def embedding_model_named(self, name: str) -> EmbeddingModel:
        """Format 1 stored only a model's name, and took the rest from the settings."""
        settings = self.settings.embeddings
        is_set = name == settings.model
        return replace(EmbeddingModel.of(settings), key=name) if is_set else EmbeddingModel(name=name, key=name)

    def embedder_for(self, run: Run) -> Embedder:
        return self.embedder_of(run.embedding or self.embedding_model_named(run.embedding_model))

    @cached_property
    def llm(self) -> "LanguageModel":
        """Raises UsageError if none is set. `settings.llm.model` tells whether one is."""
        if missing := self.settings.llm.missing:
            raise UsageError(f"This needs a language model. {missing}")
        from streams.models.llm import LanguageModel

        llm = LanguageModel(self.settings.llm)
        self._cleanup.push_async_callback(llm.close)
        return llm


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as cleanup:
        yield Services(settings, cleanup)
