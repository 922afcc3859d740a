"""What each stage of this process has been doing."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Outage(NamedTuple):
    reason: str
    needs_a_person: bool
    """It will not pass by itself."""
    since: float


@dataclass
class Meter:
    handled: int = 0
    errors: int = 0
    seconds: float = 0.0
    """Spent on the handled messages, in all."""
    in_flight: int = 0
    moved_at: float = 0.0
    """When it last finished a message, or took one while idle; as `time.time`."""
    waiting: Counter[str] = field(default_factory=Counter)
    """How many messages wait for each unreachable dependency."""
    outages: dict[str, Outage] = field(default_factory=dict)
    """The last of each dependency."""

    def present_outages(self) -> dict[str, Outage]:
        return {name: outage for name, outage in [*self.outages.items()] if self.waiting[name] > 0}

    async def wait_for(self, dependency: str, reason: str, seconds: float, needs_a_person: bool = False) -> None:
        """Sleeps, and counts as waiting meanwhile."""
        self.outages[dependency] = Outage(reason, needs_a_person, time.time())
        self.waiting[dependency] += 1
        try:
            await asyncio.sleep(seconds)
        finally:
            self.waiting[dependency] -= 1
