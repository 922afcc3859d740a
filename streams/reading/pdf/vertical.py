"""Chinese and Japanese that is set glyph by glyph in upright columns."""

from itertools import pairwise
from statistics import median

from streams.reading.pdf.characters import TEXT, Raw
from streams.text.scripts import is_tight

FEWEST = 8


def in_columns(blocks: list[Raw]) -> list[Raw]:
    """The blocks, with a line for each column if most of the page's text is set so."""
    lines = [line for block in blocks for line in block.get("lines", ()) if line["spans"]]
    single = [line for line in lines if len(line["spans"]) == 1 and len(line["spans"][0]["chars"]) == 1]
    if len(single) < FEWEST or 2 * len(single) < sum(len(span["chars"]) for line in lines for span in line["spans"]):
        return blocks
    glyphs = [line["spans"][0] for line in single]
    if 2 * sum(is_tight(glyph["chars"][0]["c"]) for glyph in glyphs) < len(glyphs):
        return blocks
    columns, rows = _tracks(glyphs, 0), _tracks(glyphs, 1)
    down = _pitch(columns, 1)
    if down > 1.6 * median(glyph["size"] for glyph in glyphs) or down >= _pitch(rows, 0):
        return blocks  # Level text that is spaced out.
    taken = {*map(id, single)}
    stacked = [line for column in reversed(columns) for line in _lines(column, down)]
    others = [line for line in lines if id(line) not in taken]
    return [*(block for block in blocks if block["type"] != TEXT), {"type": TEXT, "lines": [*stacked, *others]}]


def _centre(glyph: Raw, axis: int) -> float:
    return float(glyph["bbox"][axis] + glyph["bbox"][axis + 2]) / 2


def _tracks(glyphs: list[Raw], axis: int) -> list[list[Raw]]:
    """The glyphs that share a place on this axis, each set in its order along the other."""
    tracks: list[list[Raw]] = []
    for glyph in sorted(glyphs, key=lambda glyph: _centre(glyph, axis)):
        if not tracks or _centre(glyph, axis) - _centre(tracks[-1][-1], axis) > 0.7 * glyph["size"]:
            tracks.append([])
        tracks[-1].append(glyph)
    return [sorted(track, key=lambda glyph: _centre(glyph, 1 - axis)) for track in tracks]


def _pitch(tracks: list[list[Raw]], axis: int) -> float:
    steps = [_centre(b, axis) - _centre(a, axis) for track in tracks for a, b in pairwise(track)]
    return median(steps) if steps else float("inf")


def _lines(column: list[Raw], pitch: float) -> list[Raw]:
    """Cut where a place is left empty."""
    runs: list[list[Raw]] = []
    for glyph in column:
        if not runs or _centre(glyph, 1) - _centre(runs[-1][-1], 1) > 1.45 * pitch:
            runs.append([])
        runs[-1].append(glyph)
        (x0, _, x1, _), middle, half = glyph["bbox"], _centre(glyph, 1), glyph["size"] / 2
        glyph["bbox"] = glyph["chars"][0]["bbox"] = (x0, middle - half, x1, middle + half)
    return [{"spans": run, "dir": (0.0, 1.0), "wmode": 1, "bbox": _bounds(run)} for run in runs]


def _bounds(run: list[Raw]) -> tuple[float, float, float, float]:
    x0, y0, x1, y1 = zip(*(glyph["bbox"] for glyph in run), strict=True)
    return min(x0), min(y0), max(x1), max(y1)
