"""Refuses, before any work, what cannot succeed."""

from streams.catalog.entries import EmbeddingModel, Run
from streams.documents import collections
from streams.errors import UsageError
from streams.flows import Flow
from streams.records import Scope
from streams.services import Services
from streams.settings.llm import LLM


async def check_request(services: Services, scope: Scope, flow: Flow) -> EmbeddingModel:
    """Raises UsageError for a flow that cannot run in this collection. Returns the model that it would use."""
    check_language_model(services.settings.llm, flow)
    for name in flow.processors.extractors:
        services.plugins.function("extractor", name)
    model = await collections.model_for(services, scope)
    if services.settings.runner == "embedded":
        await services.embedder_of(model).check()
    return model


def check_language_model(llm: LLM, flow: Flow) -> None:
    """Half a setting is refused too: whoever gave it expects a model's facts, and would silently get the rules'."""
    if llm.missing and flow.needs_model:
        modes = " and ".join(flow.needs_model)
        raise UsageError(f"The flow {flow.name} needs a language model for {modes}. {llm.missing}")
    if llm.missing and flow.extracts and (llm.base_url or llm.model):
        raise UsageError(f"The language model is only half set. {llm.missing}")


def check_redoable(llm: LLM, run: Run) -> None:
    """Redoing a run must not swap a model's facts for the rules'."""
    if run.llm_model and not llm.model:
        raise UsageError(
            f"{run.metadata.id} was extracted with {run.llm_model}. Set llm.base_url and llm.model to redo it."
        )
