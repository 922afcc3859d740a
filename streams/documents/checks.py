"""Refuses, before any work, what cannot succeed."""

from streams.catalog.entries import Collection
from streams.errors import UsageError
from streams.flows import Flow
from streams.records import Scope
from streams.services import Services
from streams.settings.llm import LLM


async def check_model(services: Services, scope: Scope) -> Collection | None:
    """Vectors of two models cannot be compared, so a collection keeps to its first."""
    collection = await services.catalog.collections.get(scope.user, scope.collection)
    if collection and collection.embedding_model != (model := services.settings.embeddings.model):
        raise UsageError(
            f"The collection {scope.collection!r} was embedded with {collection.embedding_model}, not {model}. "
            "Set embeddings.model back, or use another collection."
        )
    return collection


async def check_request(services: Services, scope: Scope, flow: Flow) -> None:
    """Raises UsageError, before any work, for a flow that cannot run in this collection."""
    await check_model(services, scope)
    check_language_model(services.settings.llm, flow)
    if services.settings.runner == "embedded":
        await services.embedder.check()


def check_language_model(llm: LLM, flow: Flow) -> None:
    """Half a setting is refused too: whoever gave it expects a model's facts, and would silently get the rules'."""
    if llm.missing and flow.needs_model:
        modes = " and ".join(flow.needs_model)
        raise UsageError(f"The flow {flow.name} needs a language model for {modes}. {llm.missing}")
    if llm.missing and flow.extracts and (llm.base_url or llm.model):
        raise UsageError(f"The language model is only half set. {llm.missing}")
