"""A user's flows."""

from pathlib import Path

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.scopes import OfLibrary
from streams.documents.checks import check_request
from streams.flows import Flow, read_flow
from streams.pipeline import Pipeline
from streams.records import Scope
from streams.settings import FILE_ENDINGS


async def chosen_flow(pipeline: Pipeline, scope: Scope, flow: str | Path | Flow | None) -> Flow:
    """Text with a slash, or that ends like a settings file, names a file. Any other names a stored flow."""
    if isinstance(flow, Flow):
        await check_request(pipeline.services, scope, flow)
        return flow
    is_file = isinstance(flow, str) and ("/" in flow or flow.lower().endswith(FILE_ENDINGS))
    return await pipeline.flow(scope, Path(flow) if flow and is_file else flow)


class AsyncFlows(OfLibrary):
    async def flows(self) -> list[Flow]:
        """The shipped flows and the user's own."""
        return [await self.flow(name) for name in await self._services.flows.names(self.user)]

    async def flow(self, name: str) -> Flow:
        return await self._services.flows.named(self.user, name)

    async def add_flow(self, flow: str | Path | Flow) -> Flow:
        """Stores a flow, or the one in a file, under its name, with its prompts, ontology and schemas."""
        found = flow if isinstance(flow, Flow) else read_flow(Path(flow))
        await self._services.flows.register(self.user, found)
        return found


class Flows(Blocking):
    flows = blocking(AsyncFlows.flows)
    flow = blocking(AsyncFlows.flow)
    add_flow = blocking(AsyncFlows.add_flow)
