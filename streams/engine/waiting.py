"""Waits out an outage, and tries again after an error that nobody foresaw."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from streams.engine.meters import Meter, Outage
from streams.errors import BadInput, DiskFull, Misconfigured, Unavailable, Unforeseen

log = logging.getLogger(__name__)

TRIES = 3
"""For an unforeseen error. It may be a passing one, but it must not block its partition for good."""

FIRST_PAUSE = 0.1
LONGEST_PAUSE = 5.0


async def persist(
    action: Callable[[], Awaitable[None]], stage: str, meter: Meter, context: Callable[[], dict[str, str]]
) -> BadInput | None:
    """Returns the failure that remains. `context` is for the log."""
    pause, faults = FIRST_PAUSE, 0
    waiting_for: str | None = None
    try:
        while True:
            try:
                await action()
                return None
            except Unavailable as error:
                if waiting_for != error.dependency:
                    if not meter.waiting[error.dependency]:  # Once an outage, not once a message.
                        log.warning("%s is waiting. %s", stage, error, extra=context())
                        needs_a_person = isinstance(error, Misconfigured | DiskFull)
                        meter.outages[error.dependency] = Outage(str(error), needs_a_person, time.time())
                    meter.waiting.subtract(filter(None, [waiting_for]))
                    meter.waiting[waiting_for := error.dependency] += 1
            except BadInput as error:
                return error
            except Exception as error:
                if (faults := faults + 1) == TRIES:
                    log.exception("%s failed", stage, extra=context())
                    return Unforeseen(stage, error)
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
    finally:
        meter.waiting.subtract(filter(None, [waiting_for]))
