"""Keeps a stage's Faust application running. Faust gives up on many passing faults, such as a commit that times out."""

import asyncio
import logging
import shutil
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from streams.engine.kafka.app import GRACE_SECONDS, StageApp
from streams.engine.kafka.table import FaustPages, own_folder
from streams.engine.kafka.topics import Admin
from streams.engine.step import Stepper
from streams.errors import Unavailable
from streams.records import Pages
from streams.services import Services
from streams.topology import Stage

log = logging.getLogger(__name__)

REBALANCE_SECONDS = 90
"""An application that has been rebalancing for this long is started anew."""

STOP_SECONDS = GRACE_SECONDS + 6
PAUSE_SECONDS = 2


async def supervise(stage: Stage, stepper: Stepper, services: Services, admin: Admin) -> None:
    """Runs until cancelled. Raises the error of a message that can be neither processed nor dead-lettered."""
    meter, reported = stepper.meters[stage.name], None
    with own_folder(services.settings) if Pages in stage.reads else nullcontext(services.settings.home) as folder:
        while True:
            try:
                await admin.mend_topics()
                reported = None
                await _run(stage, stepper, services, folder, admin)
            except Unavailable as error:
                if reported != str(error):
                    log.warning("%s is waiting. %s", stage.name, error, extra={"stage": stage.name})
                reported = str(error)
                await meter.wait_for("Kafka", reported, PAUSE_SECONDS)


async def _run(stage: Stage, stepper: Stepper, services: Services, folder: Path, admin: Admin) -> None:
    settings = services.settings
    app = StageApp(settings.kafka, stage, partial(stepper.step, stage), stage.concurrency(settings), folder)
    pages = None
    if Pages in stage.reads:
        pages = services.page_table = FaustPages(app, settings.kafka.prefix)
    starting, losses = asyncio.create_task(app.start()), admin.losses
    try:
        await _watch(app, starting, pages, admin)
    finally:
        suspect = pages is not None and (app.crashed or pages.fault or admin.losses != losses)
        await _stop(app, starting)
        if suspect:  # The files may be the cause, and the changelog can replace them.
            shutil.rmtree(folder, ignore_errors=True)


async def _watch(app: StageApp, starting: asyncio.Task[None], pages: FaustPages | None, admin: Admin) -> None:
    """Never returns. Raises Unavailable once the application needs starting anew."""
    settled_at, losses = time.monotonic(), admin.losses
    while True:
        await asyncio.wait([app.failure], timeout=0.5)
        if app.failure.done():
            app.failure.result()
        if admin.losses != losses:  # Faust would drop every message below the offsets that it had reached.
            raise Unavailable("Kafka", "its topics have lost their messages. Open runs will be sent again.")
        if pages is not None and pages.fault:
            raise Unavailable("The page table", pages.fault)
        if error := app.crash_reason or (starting.done() and starting.exception()):
            raise Unavailable("Kafka", repr(error))
        if starting.done() and not app.rebalancing:
            settled_at = time.monotonic()
        elif time.monotonic() - settled_at > REBALANCE_SECONDS:
            raise Unavailable("Kafka", f"the group {app.conf.id} does not settle.")


async def _stop(app: StageApp, starting: asyncio.Task[None]) -> None:
    """Commits and leaves the group if the brokers can be reached, and ends in time if not."""
    starting.cancel()
    await app.wind_down()
    stopping = asyncio.create_task(app.stop())
    await asyncio.wait([stopping], timeout=STOP_SECONDS)
    stopping.cancel()
    await asyncio.gather(starting, stopping, return_exceptions=True)
