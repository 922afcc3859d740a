"""Holds what today's code reads from a store against what the release that wrote it read."""

from tests.released.releases import QUERIES, seen


def as_released(now, then):
    """`now` without the fields that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_released(now[key], then[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_whole(pagetrail, then, answer_id):
    now = seen(pagetrail, answer_id)
    for part in then.keys() - {"hits", "flows"}:
        assert as_released(now[part], then[part]) == then[part], part
    assert set(then["flows"]) <= set(now["flows"])
    for query in QUERIES:  # The order of hits may improve.
        (best,) = then["hits"][query]
        hits = {hit["chunk_id"]: hit for hit in pagetrail.json("search", query, "-k", 3)}
        assert as_released(hits[best["chunk_id"]], best) | {"score": 0} == best | {"score": 0}
