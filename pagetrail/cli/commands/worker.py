"""Commands for operators."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, run, until_stopped
from streams.errors import UsageError

if TYPE_CHECKING:
    from streams.pipeline import Pipeline


@app.command()
def worker(
    stages: Annotated[str | None, typer.Option(metavar="A,B", help="The stages to run. By default, all.")] = None,
) -> None:
    """Run stages until stopped. More workers share the load."""

    async def action(library: "Pipeline") -> None:
        from streams.operations.monitor.worker import observed
        from streams.topology import STAGES

        known = {stage.name: stage for stage in STAGES}
        names = [name.strip() for name in stages.split(",")] if stages else [*known]
        if unknown := [name for name in names if name not in known]:
            raise UsageError(f"There is no stage {unknown[0]!r}. The stages are: {', '.join(known)}.")
        if stages and library.services.settings.runner == "embedded":
            raise UsageError("--stages needs a cluster: the embedded runner's queues do not leave its process.")
        chosen = [known[name] for name in dict.fromkeys(names)]
        async with observed(library, chosen):
            await until_stopped(library.work(chosen))

    run(action)
