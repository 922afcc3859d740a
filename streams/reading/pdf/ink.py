"""Finds lines of print that the page shows but its text layer lacks: a pasted scan, or letters drawn as outlines."""

from collections.abc import Iterator, Sequence

import numpy as np

from streams.reading.rasters import Raster

GLANCE_DPI, DPI = 25, 66
"""The image is looked at in about these resolutions. Most pages need only the first."""
INK = 150
LOWEST, HIGHEST = 4, 22
"""The height of a line of print, in points."""
LEAST_LETTERS = 22
"""A shorter line may be part of a logo."""


def unread_lines(raster: Raster, known: Sequence[Sequence[float]]) -> list[tuple[float, float, float, float]]:
    """Their places in points, given those of the text that is `known`.

    Only long lines count, and those that start where the typed ones do. Others are the labels of a figure.
    """
    if np.count_nonzero(_other_ink(raster, known, GLANCE_DPI)[0]) < LEAST_LETTERS / 2:
        return []
    ink, zoom = _other_ink(raster, known, DPI)
    found = []
    for top, bottom in _runs(np.count_nonzero(ink, axis=1) > 6, 1):
        height = bottom - top
        if LOWEST <= height / zoom <= HIGHEST:
            for left, right in _runs(ink[top:bottom].max(axis=0), 1.5 * height):
                if right - left < LEAST_LETTERS * height / 2:
                    continue
                is_long = right - left > max(0.4 * ink.shape[1], 28 * height)
                is_flush = sum(abs(place[0] - left / zoom) < 6 for place in known) > len(known) / 5
                if (is_long or is_flush) and _is_print(ink[top:bottom, left:right]):
                    found.append((left / zoom, top / zoom, right / zoom, bottom / zoom))
    return found


def _other_ink(raster: Raster, known: Sequence[Sequence[float]], dpi: int) -> tuple[np.ndarray, float]:
    """Where there is ink outside the known places, and the pixels to a point."""
    step = max(1, int(raster.dpi // dpi))
    zoom = raster.dpi / 72 / step
    ink = raster.pixels[::step, ::step, raster.pixels.shape[2] // 2] < INK
    for x0, y0, x1, y1 in (np.array(known).reshape(-1, 4) * zoom + [-1, -1, 2, 2]).clip(0).astype(int).tolist():
        ink[y0:y1, x0:x1] = False
    return ink, zoom


def _runs(flags: np.ndarray, gap: float) -> Iterator[tuple[int, int]]:
    """Where the flags are set, with no more than `gap` from one to the next."""
    places = np.flatnonzero(flags)
    for run in np.split(places, np.flatnonzero(np.diff(places) > gap) + 1) if len(places) else ():
        yield int(run[0]), int(run[-1]) + 1


def _is_print(ink: np.ndarray) -> bool:
    """Print is neither solid nor sparse, and changes often both along its line and from row to row."""
    height, width = ink.shape
    if not 0.08 < ink.mean() < 0.55:
        return False
    strokes = np.count_nonzero(ink[:, 1:] & ~ink[:, :-1], axis=1)
    is_barcode = height < 4 or (ink[1:-2] == ink[2:-1]).mean() > 0.95
    return bool(np.median(strokes) > 0.6 * width / height and not is_barcode)
