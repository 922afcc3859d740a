from streams.names import SECOND
from streams.operations.monitor.forecast import Forecast, Progress


def test_time_left_counts_the_documents_that_no_stage_has_begun():
    forecast = Forecast()
    forecast.add(0, {"short": Progress(10, 4), "long": Progress(300, 0)})
    forecast.add(20 * SECOND, {"short": Progress(10, 4), "long": Progress(300, 0)})
    assert forecast.seconds_left is None
    forecast.add(25 * SECOND, {"long": Progress(300, 4), "new": Progress(100, 0)})
    assert forecast.seconds_left == (296 + 100) / 2


def test_time_left_follows_the_latest_pace_and_is_unknown_when_nothing_moves():
    forecast = Forecast()
    for second, done in ((0, 0), (10, 500), (40, 530)):
        forecast.add(second * SECOND, {"law": Progress(600, done)})
    assert forecast.seconds_left == 70
    forecast.add(80 * SECOND, {"law": Progress(600, 530)})
    assert forecast.seconds_left is None
    forecast.add(90 * SECOND, {})
    assert forecast.seconds_left is None
