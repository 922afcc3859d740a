"""python -m tests.support.doomed_worker STAGE N: a worker that dies by SIGKILL in that stage's Nth message."""

import asyncio
import dataclasses
import itertools
import os
import signal
import sys

from streams.pipeline import open_pipeline
from streams.settings import load_settings
from streams.topology import STAGES


def doomed(stage, at):
    count = itertools.count(1)

    async def handle(*arguments):
        number = next(count)
        async for output in stage.handle(*arguments):
            yield output
        if number == at:  # Its writes are done, but its last outputs and its receipts are not.
            await asyncio.sleep(1.5)  # Long enough for a commit, which must stop short of this message.
            os.kill(os.getpid(), signal.SIGKILL)

    return dataclasses.replace(stage, handle=handle)


async def main(name, at):
    async with open_pipeline(load_settings()) as pipeline:
        await pipeline.work([doomed(stage, int(at)) if stage.name == name else stage for stage in STAGES])


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
