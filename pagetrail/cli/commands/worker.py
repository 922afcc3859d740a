"""Commands for operators."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run, until_stopped

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary


@app.command()
def worker(
    stages: Annotated[str | None, typer.Option(metavar="A,B", help="The stages to run. By default, all.")] = None,
) -> None:
    """Run stages until stopped. More workers share the load."""

    async def action(library: "AsyncLibrary") -> None:
        library.configure_logs()
        await until_stopped(library.work([name.strip() for name in stages.split(",")] if stages else None))

    run(action)
