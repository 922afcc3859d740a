"""Flows."""

from typing import Annotated, Any

from fastapi import Path
from msgspec import Struct
from pydantic import ConfigDict

from pagetrail.web.access import TheLibrary, TheUser
from pagetrail.web.replies import Routes
from pagetrail.web.routes.parameters import LONGEST_ID
from streams.errors import NotFound
from streams.flows import Flow

router = Routes("flows")


class FlowDefinition(Flow):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a body that is built only on first use.


class FlowView(Struct):
    name: str
    description: str
    needs_model: bool
    definition: dict[str, Any]
    """In the form that POST takes."""


class FlowList(Struct):
    flows: list[FlowView]


def _shown(flow: Flow) -> FlowView:
    definition = flow.model_dump(mode="json", exclude_none=True)
    return FlowView(flow.name, flow.description, bool(flow.needs_model), definition)


@router.get("/flows")
async def list_flows(library: TheLibrary, user: TheUser) -> FlowList:
    """The shipped flows and the user's own."""
    registry = library.services.flows
    return FlowList([_shown(await registry.named(user, name)) for name in await registry.names(user)])


@router.get("/flows/{name}")
async def get_flow(library: TheLibrary, user: TheUser, name: Annotated[str, Path(max_length=LONGEST_ID)]) -> FlowView:
    if name not in await library.services.flows.names(user):
        raise NotFound(f"There is no flow {name!r}.")
    return _shown(await library.services.flows.named(user, name))


@router.post("/flows", status_code=201)
async def add_flow(library: TheLibrary, user: TheUser, flow: FlowDefinition) -> FlowView:
    """Stores a flow under its name. Its prompts, ontology and schemas stand in it: no key here names a file."""
    await library.services.flows.register(user, flow)
    return _shown(flow)
