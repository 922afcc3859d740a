"""Health that rests on progress: a process that is up, with work that does not move, is not healthy."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from streams.operations.monitor.figures import StageFigures
from streams.operations.monitor.heartbeats import Reading


class Health(Struct):
    status: Literal["ok", "waiting", "stalled"]
    """"waiting" for a dependency that cannot be reached; "stalled" with no such excuse."""
    problems: list[str]

    @property
    def http_status(self) -> int:
        return 200 if self.status == "ok" else 503


def _health(stalls: list[str], unreachable: set[str]) -> Health:
    waits = [f"{name} cannot be reached." for name in sorted(unreachable)]
    return Health("waiting" if waits else "stalled" if stalls else "ok", waits + stalls)


def of_process(readings: Mapping[str, Reading], at: float, stall_seconds: float, unreachable: Sequence[str]) -> Health:
    stalls = [
        f"{name} has finished nothing for {still:.0f} s."
        for name, reading in readings.items()
        if reading.in_flight and (still := at - reading.moved_at) >= stall_seconds
    ]
    return _health(stalls, {*unreachable, *[name for reading in readings.values() for name in reading.waiting_for]})


def of_system(stages: Sequence[StageFigures], unreachable: Sequence[str], faults: Sequence[str] = ()) -> Health:
    """`faults` are those that no stage shows, such as a pause or lost data."""
    stalls = [*faults]
    for stage in stages:
        if stage.condition == "stalled":
            stalls.append(f"{stage.name} has finished nothing for {stage.still_seconds:.0f} s.")
        elif stage.condition == "no_worker" and stage.backlog:
            stalls.append(f"{stage.name} has no worker, and a backlog of {stage.backlog:,}.")
    return _health(stalls, {*unreachable, *[name for stage in stages for name in stage.waiting_for]})
