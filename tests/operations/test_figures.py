import pytest

from streams.operations.monitor import health
from streams.operations.monitor.figures import Tally
from streams.operations.monitor.heartbeats import SECOND, Heartbeat, Reading
from streams.settings import Settings


def beat(worker, second, queued=None, stopped=False, **stages):
    details = {"command": "worker", "host": "here", "pid": 1, "started_at": 0}
    return Heartbeat(id=worker, at=second * SECOND, stages=stages, queued=queued or {}, stopped=stopped, **details)


@pytest.fixture
def sampler():
    def start(runner):
        tally = Tally(Settings().model_copy(update={"runner": runner}), 0)

        def sample(second, *beats, **lag):
            by_partition = {name: {f"chunks/{n}": each for n, each in enumerate(lags)} for name, lags in lag.items()}
            return {stage.name: stage for stage in tally.add(second * SECOND, beats, by_partition)}

        return sample

    return start


def test_rate_and_latency_cover_all_workers_and_leave_out_what_came_before(sampler):
    sample = sampler("kafka")
    assert sample(0, beat("a", 0, embedder=Reading(handled=1000, seconds=900)))["embedder"].rate == 0
    old, new = Reading(handled=1010, seconds=901), Reading(handled=10, seconds=3, errors=1)
    stage = sample(2, beat("a", 2, embedder=old), beat("b", 2, embedder=new), embedder=[3, 4])["embedder"]
    assert (stage.rate, stage.latency, stage.errors, stage.workers, stage.backlog) == (10, 0.2, 1, 2, 7)
    assert [point.rate for point in stage.history] == [0, 10]


def test_a_worker_that_goes_takes_nothing_back(sampler):
    sample = sampler("kafka")
    sample(0, beat("a", 0, embedder=Reading(handled=5)))
    stage = sample(2)["embedder"]
    assert (stage.handled, stage.rate, stage.condition) == (5, 0, "no_worker")


@pytest.mark.parametrize("last", [beat("a", 0, embedder=Reading()), beat("a", 60, stopped=True, embedder=Reading())])
def test_a_backlog_whose_worker_fell_silent_or_stopped_is_unhealthy(sampler, last):
    found = health.of_system([*sampler("kafka")(60, last, embedder=[9]).values()], [])
    assert (found.http_status, found.problems) == (503, ["embedder has no worker, and a backlog of 9."])


def test_a_stage_is_stalled_only_after_it_has_had_work_for_long(sampler):
    sample = sampler("kafka")

    def condition(second, lag, handled=0):
        return sample(second, beat("a", second, embedder=Reading(handled=handled)), embedder=[lag])[
            "embedder"
        ].condition

    assert [condition(1000, 0), condition(1002, 5), condition(1200, 5)] == ["idle", "working", "stalled"]
    assert condition(1202, 4, handled=1) == "working"


def test_the_bottleneck_is_the_backlog_that_takes_longest_to_clear(sampler):
    sample = sampler("kafka")
    sample(0)
    worker = beat("a", 2, embedder=Reading(handled=400), extractor=Reading(handled=2))
    stages = sample(2, worker, embedder=[1000], extractor=[50])
    assert [name for name, stage in stages.items() if stage.bottleneck] == ["extractor"]


@pytest.mark.parametrize(
    ("reading", "unreachable", "status"),
    [
        (Reading(moved_at=0), [], "ok"),
        (Reading(in_flight=1, moved_at=990), [], "ok"),
        (Reading(in_flight=1, moved_at=0), [], "stalled"),
        (Reading(moved_at=0), ["Cassandra"], "waiting"),
        (Reading(in_flight=1, moved_at=990, waiting_for=["S3"]), [], "waiting"),
    ],
)
def test_a_workers_health_follows_its_progress(reading, unreachable, status):
    readings = {"chunker": reading, "embedder": Reading(moved_at=999)}
    assert health.of_process(readings, 1000, 180, unreachable).status == status
