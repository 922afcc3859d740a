"""Commands for flows."""

from pathlib import Path
from typing import Annotated

import typer

from pagetrail.cli.app import app, run
from pagetrail.cli.options import Collection, Json, User
from pagetrail.cli.output import emit, say

flows = typer.Typer(no_args_is_help=True, help="Register, list and show flows.")
app.add_typer(flows, name="flows")


@flows.command()
def add(
    file: Annotated[Path, typer.Argument(help="A flow in YAML.")],
    collection: Collection = None,
    user: User = "default",
    as_json: Json = False,
) -> None:
    """Store a flow under its name, with its prompts, ontology and schemas, for all of the user's collections."""
    flow = run(lambda library: library.add_flow(file), user)
    emit([{"name": flow.name}]) if as_json else say(f"Added the flow {flow.name}.")


@flows.command("list")
def list_flows(user: User = "default", as_json: Json = False) -> None:
    """List the shipped flows and the user's own."""
    for flow in run(lambda library: library.flows(), user):
        emit([flow.model_dump(mode="json")]) if as_json else say(f"{flow.name:<16} {flow.description}")


@flows.command()
def show(name: str, user: User = "default") -> None:
    """Print a flow as YAML, to start your own from."""
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
            """A prompt or an ontology keeps its lines."""
            return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    flow = run(lambda library: library.flow(name), user)
    content = flow.model_dump(mode="json", exclude_none=True)
    say(yaml.dump(content, Dumper=Dumper, allow_unicode=True, sort_keys=False).rstrip())
