"""Reads a page from its pixels, whichever way up it lies."""

from statistics import median

import cv2
import numpy as np
from msgspec.structs import replace

from streams.reading.frames import Turn, frame_of
from streams.reading.layout.printed import Frame, Piece, PrintedPage, Rect
from streams.reading.layout.wording import OPENER
from streams.reading.ocr.recognition import NARROW, SMALL, Reading, find_lines, read_line
from streams.reading.rasters import Raster
from streams.records import Page
from streams.text.scripts import TIGHT_SPACE, is_tight
from streams.text.spans import UNIT

LEAST_CONFIDENCE = 0.5
SURE = 0.88
MOST_UNSURE = 0.15
"""A page with more of its characters than this in lines that are not sure is named in the warnings."""
DOUBTFUL = "OCR is doubtful"
MOST_PIXELS = 9_000_000
A4_POINTS = 842

_PADDING = 0.12
"""The share of a found line's height that is white, at each side."""


def read(raster: Raster, page: Page) -> PrintedPage:
    image, scale = _prepared(raster)
    found = find_lines(image)
    turn, read_already = _turn(image, found)
    frame = frame_of(image.shape[1] * scale, image.shape[0] * scale, turn)
    sample = "".join(reading.text for reading in read_already.values())
    size = NARROW if sum(map(is_tight, sample)) > 0.8 * len(sample) else SMALL
    if turn:
        image = np.ascontiguousarray(np.rot90(image, turn))
        found, read_already = find_lines(image), {}
    frame = replace(frame, skew=_skew(found))

    pieces: list[Piece] = []
    confidences = []
    for index, corners in enumerate(found):
        reading, sideways = read_already.get(index) or read_line(image, corners, size), False
        if _is_tall(corners) and (down := read_line(image, np.roll(corners, -1, 0))).confidence > reading.confidence:
            reading, sideways = (down, True) if len(down.text) > 2 else (reading, False)
        confidences += [reading.confidence] * len(reading.text)
        if _is_text(reading):
            pieces.append(_piece(reading, corners * scale, frame, sideways, len(pieces)))
    if not pieces:
        return PrintedPage(page)
    _even_out_sizes(pieces)
    warning = DOUBTFUL if np.mean(np.array(confidences) < SURE) > MOST_UNSURE else page.warning
    rules = _rules(image, _usual(pieces) / scale, scale, frame)
    return PrintedPage(replace(page, ocr=True, warning=warning), frame, pieces, rules)


def _prepared(raster: Raster) -> tuple[np.ndarray, float]:
    """The image as the models take it, and the points to its pixel."""
    height, width, channels = raster.pixels.shape
    shrink = min(1.0, (MOST_PIXELS / (height * width)) ** 0.5)
    size = (max(1, round(width * shrink)), max(1, round(height * shrink)))
    pixels = cv2.resize(raster.pixels, size, interpolation=cv2.INTER_AREA)
    scale = 72 / raster.dpi / shrink
    if scale * max(size) > 2 * A4_POINTS:  # Scanners often declare a point for each pixel.
        scale = A4_POINTS / max(size)
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_RGB2BGR), scale


def _is_text(reading: Reading) -> bool:
    """Specks and parts of pictures are read as a sign or two, with little confidence."""
    letters = sum(map(str.isalnum, reading.text))
    return letters > 0 and reading.confidence >= (LEAST_CONFIDENCE if letters > 1 else 0.8)


def _sides(corners: np.ndarray) -> tuple[float, float]:
    return float(np.linalg.norm(corners[1] - corners[0])), float(np.linalg.norm(corners[3] - corners[0]))


def _is_tall(corners: np.ndarray) -> bool:
    width, height = _sides(corners)
    return height > 2 * width


def _turn(image: np.ndarray, found: np.ndarray) -> tuple[Turn, dict[int, Reading]]:
    """The lines' shape tells upright from sideways. Reading a few of them both ways tells the rest.

    Also gives those readings, by the index of their line.
    """
    sides = [_sides(corners) for corners in found]
    first = int(sum(height - width for width, height in sides) > 0)
    longest = sorted(range(len(found)), key=lambda index: sides[index][first], reverse=True)[:3]
    tried = {}
    for turn in (first, first + 2):
        tried[turn] = {index: read_line(image, np.roll(found[index], -turn, 0)) for index in longest}
        if sum(each.confidence > 0.97 and len(each.text) > 10 for each in tried[turn].values()) > 1:
            return turn, tried[turn]
    return max(tried.items(), key=lambda item: sum(each.confidence**4 * len(each.text) for each in item[1].values()))


def _skew(found: np.ndarray) -> float:
    """The slope that the page's long lines share."""
    along = [corners[1] - corners[0] for corners in found if _sides(corners)[0] > 6 * _sides(corners)[1]]
    return float(median(down / across for across, down in along)) if along else 0.0


def _piece(reading: Reading, corners: np.ndarray, frame: Frame, sideways: bool, order: int) -> Piece:
    thickness = _sides(corners)[not sideways]
    reading = reading._replace(text=_without_false_spaces(reading.text))
    ends = (corners[:2], corners[2:]) if sideways else (corners[[0, 3]], corners[[1, 2]])
    start, end = (float(side[:, int(sideways)].mean()) for side in ends)
    edges = start + _edges(reading, thickness / (end - start)) * (end - start)
    length = frame.height if sideways else frame.width
    packed = (edges / length * UNIT).clip(0, UNIT).astype("<u2").tobytes()

    level = np.array([frame.levelled(x, y) for x, y in corners.tolist()])
    (x0, y0), (x1, y1) = (level.min(0) + _PADDING * thickness).tolist(), (level.max(0) - _PADDING * thickness).tolist()
    rise = abs(level[1, 1] - level[0, 1])
    slanted = not sideways and bool(rise > max(0.2 * (x1 - x0), thickness))
    size = (1 - 2 * _PADDING) * thickness
    return Piece(reading.text, packed, bytes(len(reading.text)), x0, y0, x1, y1, size, order, False, sideways, slanted)


def _without_false_spaces(text: str) -> str:
    """The model puts a space into Chinese at many a digit. The one after a clause's number is real."""
    return TIGHT_SPACE.sub(lambda space: " " if OPENER.fullmatch(text[: space.start()]) else "", text)


def _edges(reading: Reading, em: float) -> np.ndarray:
    """Each character's two edges, in fractions of the line: half way to its neighbours, and no wider than it can be."""
    text = reading.text
    inked = [index for index, char in enumerate(text) if char != " "]
    known = reading.centres if len(reading.centres) == len(inked) else (np.array(inked) + 0.5) / len(text)
    centres = np.interp(range(len(text)), inked, known)
    between = np.concatenate([[0.0], (centres[1:] + centres[:-1]) / 2, [1.0]])
    reach = np.array([0.55 if is_tight(char) else 0.4 for char in text]) * em
    return np.stack([np.maximum(between[:-1], centres - reach), np.minimum(between[1:], centres + reach)], axis=1)


def _usual(pieces: list[Piece]) -> float:
    return median(piece.size for piece in pieces for _ in piece.text)


def _even_out_sizes(pieces: list[Piece]) -> None:
    """A found line's height depends on its letters, so only a large difference means another font."""
    usual = _usual(pieces)
    for piece in pieces:
        if 0.72 * usual < piece.size < 1.3 * usual:
            piece.size = usual


def _rules(image: np.ndarray, em: float, scale: float, frame: Frame) -> list[Rect]:
    """Straight strokes that are longer than any in a letter."""
    _, ink = cv2.threshold(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
    rules = []
    for is_level in (True, False):
        kernel = np.ones((1, int(3 * em) | 1) if is_level else (int(1.6 * em) | 1, 1), np.uint8)
        strokes, _ = cv2.findContours(
            cv2.morphologyEx(ink, cv2.MORPH_OPEN, kernel), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
        )
        for stroke in strokes:
            points = np.stack(frame.levelled(*(stroke[:, 0].T * scale)), axis=1)
            low, high = points.min(0), points.max(0)
            if (high - low).min() < 0.5 * em * scale:
                rules.append(Rect(*low.tolist(), *high.tolist()))
    return rules
