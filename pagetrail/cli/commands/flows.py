"""Commands for flows."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import Collection, Json, User, app, run_in
from pagetrail.cli.output import emit, say

if TYPE_CHECKING:
    from streams.pipeline import Pipeline
    from streams.records import Scope

flows = typer.Typer(no_args_is_help=True, help="Register, list and show flows.")
app.add_typer(flows, name="flows")


@flows.command()
def add(
    file: Annotated[Path, typer.Argument(help="A flow in YAML.")],
    collection: Collection = "default",
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Store a flow under its name, with its prompts, ontology and schemas, for all of the user's collections."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        from streams.flows import read_flow

        flow = read_flow(file)
        await library.services.flows.register(scope.user, flow)
        emit([{"name": flow.name}]) if as_json else say(f"Added the flow {flow.name}.")

    run_in(user, collection, action)


@flows.command("list")
def list_flows(user: User = "default", as_json: Json = False) -> None:
    """List the shipped flows and the user's own."""

    async def action(library: "Pipeline", scope: "Scope") -> None:
        registry = library.services.flows
        for name in await registry.names(scope.user):
            flow = await registry.named(scope.user, name)
            emit([flow.model_dump(mode="json")]) if as_json else say(f"{name:<16} {flow.description}")

    run_in(user, "default", action)


@flows.command()
def show(name: str, user: User = "default") -> None:
    """Print a flow as YAML, to start your own from."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
            """A prompt or an ontology keeps its lines."""
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    flow = run_in(user, "default", lambda library, scope: library.services.flows.named(scope.user, name))
    content = flow.model_dump(mode="json", exclude_none=True)
    say(yaml.dump(content, Dumper=Dumper, allow_unicode=True, sort_keys=False).rstrip())
