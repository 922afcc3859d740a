"""Prometheus metrics. No label names a user, collection or document, so they can be read without a key."""

from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric, SummaryMetricFamily
from prometheus_client.registry import Collector

from streams.operations.monitor.figures import StageFigures
from streams.operations.monitor.heartbeats import Reporter
from streams.operations.monitor.watch import Watch


class ProcessMetrics(Collector):
    """What the stages of this process did. Summed over processes, nothing counts twice."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def collect(self) -> Iterator[Metric]:
        by_stage = ["stage"]
        handled = CounterMetricFamily("pagetrail_messages", "Messages finished.", labels=by_stage)
        errors = CounterMetricFamily("pagetrail_dead_letters", "Messages that failed for good.", labels=by_stage)
        seconds = SummaryMetricFamily("pagetrail_message_seconds", "Time from taking to finishing.", labels=by_stage)
        in_flight = GaugeMetricFamily("pagetrail_messages_in_flight", "Messages being worked on.", labels=by_stage)
        moved = GaugeMetricFamily("pagetrail_last_progress_timestamp_seconds", "When it last moved.", labels=by_stage)
        waiting = GaugeMetricFamily(
            "pagetrail_waiting", "1 while the stage waits for a dependency.", labels=["stage", "dependency"]
        )
        for name, reading in self._reporter.readings().items():
            handled.add_metric([name], reading.handled)
            errors.add_metric([name], reading.errors)
            seconds.add_metric([name], reading.handled, reading.seconds)
            in_flight.add_metric([name], reading.in_flight)
            moved.add_metric([name], reading.moved_at)
            for dependency in reading.waiting_for:
                waiting.add_metric([name, dependency], 1)
        yield from (handled, errors, seconds, in_flight, moved, waiting)


_STAGE_GAUGES: dict[str, tuple[str, Callable[[StageFigures], float]]] = {
    "workers": ("Live processes that run the stage.", lambda stage: stage.workers),
    "rate": ("Messages a second, over all workers.", lambda stage: stage.rate),
    "stalled": ("1 if the stage has work and does not move.", lambda stage: stage.condition == "stalled"),
    "bottleneck": ("1 for the stage whose backlog takes longest to clear.", lambda stage: stage.bottleneck),
}


class SystemMetrics(Collector):
    """The whole system as a server sees it. Every server reports the same, so take the maximum, not the sum."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch

    def collect(self) -> Iterator[Metric]:
        latest = self._watch.latest
        yield GaugeMetricFamily("pagetrail_healthy", "1 while /healthz says ok.", latest.health.status == "ok")
        for name, (meaning, read) in _STAGE_GAUGES.items():
            gauge = GaugeMetricFamily(f"pagetrail_stage_{name}", meaning, labels=["stage"])
            for stage in latest.stages:
                gauge.add_metric([stage.name], read(stage))
            yield gauge
        backlog = GaugeMetricFamily(
            "pagetrail_stage_backlog", "Messages that wait; on Kafka, the consumer lag.", labels=["stage", "partition"]
        )
        for stage in latest.stages:
            for partition, messages in stage.partitions.items():
                backlog.add_metric([stage.name, partition], messages)
        unreachable = GaugeMetricFamily(
            "pagetrail_dependency_unreachable", "1 while it cannot be reached.", labels=["dependency"]
        )
        for name in latest.unreachable:
            unreachable.add_metric([name], 1)
        healthy = GaugeMetricFamily(
            "pagetrail_healthy", "0 while /healthz names a problem.", latest.health.status == "ok"
        )
        yield from (backlog, unreachable, healthy)


def registry_of(*collectors: Collector) -> CollectorRegistry:
    """With the memory and CPU time of this process."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    for collector in collectors:
        registry.register(collector)
    return registry
