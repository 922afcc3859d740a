"""The command that checks an installation."""

from typing import TYPE_CHECKING

import typer

from pagetrail.cli.app import Json, app, run
from pagetrail.cli.output import emit, say

if TYPE_CHECKING:
    from streams.pipeline import Pipeline

_COLOURS = {"warning": "yellow", "failed": "red"}


@app.command()
def doctor(as_json: Json = False) -> None:
    """Try each store, topic and model, and say how to mend what is wrong."""

    async def action(library: "Pipeline") -> bool:
        from streams.operations.doctor import examine

        healthy = True
        async for finding in examine(library.services):
            healthy &= finding.state != "failed"
            if as_json:
                emit([finding])
            else:
                lead = f"{finding.state:<8} {finding.check:<15} "
                say(lead + finding.detail.replace("\n", "\n" + " " * len(lead)), _COLOURS.get(finding.state))
        return healthy

    if not run(action):
        raise typer.Exit(1)
