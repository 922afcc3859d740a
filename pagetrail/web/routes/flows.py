"""Flows."""

from typing import Annotated, Any

from fastapi import Path
from msgspec import Struct
from pydantic import ConfigDict

from pagetrail.errors import NotFound
from pagetrail.results import (
    Flow,
)
from pagetrail.web.access import TheLibrary
from pagetrail.web.parameters import LONGEST_ID
from pagetrail.web.replies import Routes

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
async def list_flows(library: TheLibrary) -> FlowList:
    """The shipped flows and the user's own."""
    return FlowList([*map(_shown, await library.flows())])


@router.get("/flows/{name}")
async def get_flow(library: TheLibrary, name: Annotated[str, Path(max_length=LONGEST_ID)]) -> FlowView:
    if not (found := [flow for flow in await library.flows() if flow.name == name]):
        raise NotFound(f"There is no flow {name!r}.")
    return _shown(found[0])


@router.post("/flows", status_code=201)
async def add_flow(library: TheLibrary, flow: FlowDefinition) -> FlowView:
    """Stores a flow under its name. Its prompts, ontology and schemas stand in it: no key here names a file."""
    return _shown(await library.add_flow(flow))
