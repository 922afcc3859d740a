"""From heartbeats and backlogs to the figures of each stage, over all workers. No I/O and no clock."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from streams.names import SECOND
from streams.operations.monitor.heartbeats import Heartbeat, Reading
from streams.settings import Settings
from streams.topology import STAGES, TOPICS, Stage

Condition = Literal["idle", "working", "waiting", "stalled", "no_worker"]

HISTORY = 150
"""Samples kept for the charts."""
WINDOW = 5
"""Rate and latency are means over this many samples."""
MISSED_BEATS = 8
"""A process that has missed this many heartbeats is taken for gone."""
BOTTLENECK_SECONDS = 2
"""A backlog that clears faster than this is no bottleneck."""


class Point(Struct):
    at: int
    rate: float
    backlog: int
    latency: float | None
    errors: int
    """New since the point before."""


class StageFigures(Struct, kw_only=True):
    name: str
    reads: list[str]
    writes: list[str]
    store: str | None
    condition: Condition
    bottleneck: bool = False
    rate: float
    """Messages a second."""
    latency: float | None
    """Mean seconds a message, or None if none was finished lately."""
    backlog: int
    partitions: dict[str, int]
    """The backlog by topic, or on Kafka the consumer lag by topic and partition."""
    in_flight: int
    handled: int
    errors: int
    workers: int
    waiting_for: list[str]
    reasons: list[str] = []
    still_seconds: float
    """For how long it has had work and finished none."""
    history: list[Point]


class _Done(Struct):
    """What a stage finished between two samples."""

    span: float
    handled: int = 0
    errors: int = 0
    seconds: float = 0.0


class _Track:
    def __init__(self, at: int) -> None:
        self.recent: deque[_Done] = deque(maxlen=WINDOW)
        self.history: deque[Point] = deque(maxlen=HISTORY)
        self.moved_at = at
        self.handled = self.errors = 0


def is_alive(beat: Heartbeat, at: int, settings: Settings) -> bool:
    return not beat.stopped and at - beat.at < max(10, MISSED_BEATS * settings.server.heartbeat_seconds) * SECOND


class Tally:
    """Keeps what it takes to turn one sample after another into rates."""

    def __init__(self, settings: Settings, at: int) -> None:
        self._settings = settings
        self._at = at
        self._seen: dict[str, Heartbeat] | None = None
        self._tracks = {stage.name: _Track(at) for stage in STAGES}

    def add(self, at: int, beats: Sequence[Heartbeat], lag: Mapping[str, Mapping[str, int]]) -> list[StageFigures]:
        alive = [beat for beat in beats if is_alive(beat, at, self._settings)]
        figures: dict[str, StageFigures] = {}
        for stage in STAGES:
            queued = {"+".join(stage.topics): sum(beat.queued.get(stage.name, 0) for beat in alive)}
            readings = [beat.stages[stage.name] for beat in alive if stage.name in beat.stages]
            self._count(stage, at, beats)
            figures[stage.name] = self._figures(stage, at, readings, dict(lag.get(stage.name, queued)))
        self._at, self._seen = at, {beat.id: beat for beat in beats}
        self._judge(figures)
        return [*figures.values()]

    def _count(self, stage: Stage, at: int, beats: Sequence[Heartbeat]) -> None:
        """Takes each process's own difference, so that one that comes or goes makes no jump."""
        track, done = self._tracks[stage.name], _Done((at - self._at) / SECOND)
        for beat in beats:
            earlier = (self._seen or {}).get(beat.id)
            old = (earlier and earlier.stages.get(stage.name)) or Reading()
            new = beat.stages.get(stage.name, old)
            done.handled += new.handled - old.handled
            done.errors += new.errors - old.errors
            done.seconds += new.seconds - old.seconds
        track.handled += done.handled
        track.errors += done.errors
        # The first sample holds all that the workers did before, in a time that is not known.
        track.recent.append(_Done(0) if self._seen is None else done)

    def _figures(self, stage: Stage, at: int, readings: list[Reading], partitions: dict[str, int]) -> StageFigures:
        track = self._tracks[stage.name]
        backlog, in_flight = sum(partitions.values()), sum(reading.in_flight for reading in readings)
        handled, span = sum(done.handled for done in track.recent), sum(done.span for done in track.recent)
        rate = round(handled / span, 3) if span else 0.0
        latency = round(sum(done.seconds for done in track.recent) / handled, 5) if handled else None
        if track.recent[-1].handled or not (backlog or in_flight):
            track.moved_at = at
        track.history.append(Point(at, rate, backlog, latency, track.recent[-1].errors))
        return StageFigures(
            name=stage.name,
            reads=[*stage.topics],
            writes=[TOPICS[kind] for kind in stage.writes],
            store=stage.store,
            condition="working" if backlog or in_flight or handled else "idle",
            rate=rate,
            latency=latency,
            backlog=backlog,
            partitions=partitions,
            in_flight=in_flight,
            handled=track.handled,
            errors=track.errors,
            workers=len(readings),
            waiting_for=sorted({name for reading in readings for name in reading.waiting_for}),
            reasons=sorted({reason for reading in readings for reason in reading.reasons}),
            still_seconds=round((at - track.moved_at) / SECOND, 1),
            history=[*track.history],
        )

    def _judge(self, figures: dict[str, StageFigures]) -> None:
        slowest, longest = None, float(BOTTLENECK_SECONDS)
        for stage in STAGES:
            own = figures[stage.name]
            if not own.workers:
                own.condition = "no_worker"
            elif own.waiting_for:
                own.condition = "waiting"
            elif own.still_seconds >= self._settings.server.stall_seconds:
                own.condition = "stalled"
            elif own.backlog > own.in_flight:
                to_clear = own.backlog / own.rate if own.rate else own.backlog * own.still_seconds
                if to_clear > longest:
                    slowest, longest = own, to_clear
        if slowest:
            slowest.bottleneck = True
