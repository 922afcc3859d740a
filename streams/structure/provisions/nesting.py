"""Gives each marker its depth, by finding the reading of all of them that breaks their sequences least."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.structure.provisions.markers import TERM, Marker, Reading

DEEPEST = 8
_KEPT = 4
"""Readings that are followed at once. More are needed only where several (i) in a row are in doubt."""
_HOPELESS = 7.0
_LONGEST_GAP = 6

# What each irregularity costs.
_IGNORED, _IGNORED_DOUBTFUL = 4.0, 0.4
_GAP, _LATE_START, _REPEATED_STYLE, _ONLY_ITEM, _UNANSWERED = 2.0, 3.0, 1.0, 1.0, 1.2
_SECOND_LIST, _RESTART = 0.8, 3.6


class Setting(NamedTuple):
    """What stands before a marker."""

    is_announced: bool
    """The words call for a list."""
    follows_paragraph: bool
    """They are a paragraph of their own, with no marker."""


class Level(NamedTuple):
    style: str
    number: int
    is_alone: bool


class Place(NamedTuple):
    depth: int
    """From 1."""
    is_first: bool
    """It opens a list."""


class _Path(NamedTuple):
    cost: float
    levels: tuple[Level, ...]
    place: Place | None
    before: "_Path | None"


def nest(markers: Sequence[Marker], settings: Sequence[Setting]) -> list[Place | None]:
    """None for a marker that is only text."""
    paths = [_Path(0.0, (), None, None)]
    for marker, setting in zip(markers, settings, strict=True):
        best: dict[tuple[Level, ...], _Path] = {}
        for path in paths:
            for cost, levels, place in _moves(path.levels, marker, setting):
                if levels not in best or path.cost + cost < best[levels].cost:
                    best[levels] = _Path(path.cost + cost, levels, place, path)
        paths = sorted(best.values(), key=lambda path: path.cost)[:_KEPT]
        paths = [path for path in paths if path.cost < paths[0].cost + _HOPELESS]
    last = min(paths, key=lambda path: path.cost + _closing(path.levels))
    places = []
    while last.before:
        places.append(last.place)
        last = last.before
    return places[::-1]


def _closing(levels: Sequence[Level]) -> float:
    return _ONLY_ITEM * sum([level.is_alone for level in levels])


def _moves(
    levels: tuple[Level, ...], marker: Marker, setting: Setting
) -> Iterator[tuple[float, tuple[Level, ...], Place | None]]:
    is_announced, restart = setting.is_announced, _SECOND_LIST if setting.follows_paragraph else _RESTART
    yield _IGNORED_DOUBTFUL if marker.is_doubtful else _IGNORED, levels, None
    for reading in marker.readings:
        style, is_open = reading.style, False
        for index, level in enumerate(levels):
            if level.style != style:
                continue
            is_open, closed = True, _closing(levels[index + 1 :])
            if (cost := _step(level, reading)) is not None:
                # Of two lists that it could go on, the inner one is likelier.
                cost += closed + _UNANSWERED * is_announced + 0.01 * (len(levels) - index)
                yield cost, (*levels[:index], Level(style, reading.number, False)), Place(index + 1, False)
            elif reading.number == 1 and not reading.is_insert:
                cost = restart + closed + _ONLY_ITEM * level.is_alone
                yield cost, (*levels[:index], Level(style, 1, True)), Place(index + 1, True)
        if len(levels) == DEEPEST or reading.is_insert or (is_open and (style == TERM or levels[-1].style == style)):
            continue
        if reading.number <= (1 if is_open else 3):
            cost = _LATE_START * (reading.number > 1) + is_open * _REPEATED_STYLE * (1 if is_announced else 2)
            yield cost, (*levels, Level(style, reading.number, style != TERM)), Place(len(levels) + 1, True)


def _step(level: Level, reading: Reading) -> float | None:
    """The cost of going on with a list, if it can."""
    if reading.style == TERM:
        return 0.0
    gap = reading.number - level.number - (not reading.is_insert)
    if gap == 0:
        return 0.2 * reading.is_insert
    return _GAP + 0.2 * gap if 0 < gap <= _LONGEST_GAP else None
