"""The command that checks an installation."""

from typing import TYPE_CHECKING

import typer

from pagetrail.cli.app import app, run
from pagetrail.cli.options import Json
from pagetrail.cli.output import emit, say

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary

_COLOURS = {"warning": "yellow", "failed": "red"}


@app.command()
def doctor(as_json: Json = False) -> None:
    """Try each store, topic and model, and say how to mend what is wrong."""

    async def action(library: "AsyncLibrary") -> bool:

        healthy = True
        async for finding in await library.doctor():
            healthy &= finding.state != "failed"
            if as_json:
                emit([finding])
            else:
                lead = f"{finding.state:<8} {finding.check:<15} "
                say(lead + finding.detail.replace("\n", "\n" + " " * len(lead)), _COLOURS.get(finding.state))
        return healthy

    if not run(action):
        raise typer.Exit(1)
