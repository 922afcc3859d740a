"""Finds an image's lines and reads them. The models' time goes by the pixel, so each tries a small copy first."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from streams.reading.ocr.models import detector, recogniser

DETECTION_PIXELS = 1_200_000
"""Lines are found on a copy of at most this size, which bounds the memory, and read from the full image."""
LETTER_PIXELS = 8.0
"""The height of the page's letters on the small copy."""
MOST_MISSED = 0.02
"""If more of the letters than this are then outside every line, their part of the page is searched again."""
BORDER = 32
"""The detector misses text that touches the edge."""
CERTAIN = 0.98
"""A line that is read with less confidence from a small copy is read again at full size."""


class Size(NamedTuple):
    """In pixels: a line's height as the recogniser gets it, and its length for each such height in print."""

    height: int
    length: int


FULL, SMALL = Size(48, 48), Size(32, 48)
NARROW = Size(32, 32)
"""Enough for Chinese, whose characters are twice as wide as letters."""


class Reading(NamedTuple):
    text: str
    confidence: float
    centres: list[float]
    """Of each character but the spaces, in fractions of the line's length."""


def find_lines(image: np.ndarray) -> np.ndarray:
    """Each line's four corners in pixels, clockwise from its top left."""
    background = np.median(image[::16, ::16], axis=(0, 1))
    blank = cv2.inRange(image, background - 30, background + 30)
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(blank))
    if not width:
        return np.empty((0, 4, 2))
    scale = min(max(1.0, min(2.0, 1000 / max(image.shape))), (DETECTION_PIXELS / (height * width)) ** 0.5)
    inked = image[top : top + height, left : left + width]
    letters, corner = _letters(inked), np.array([left, top])
    if len(letters) < 50 or (least := LETTER_PIXELS / np.percentile(letters[:, 2], 75)) > 0.8 * scale:
        return _detect(inked, scale, background) + corner
    found = _detect(inked, least, background, is_small=True)
    covered = np.zeros(inked.shape[:2], np.uint8)
    for corners in found:
        cv2.fillConvexPoly(covered, corners.round().astype(np.int32), 1)
    missed = letters[covered[letters[:, 1].astype(int), letters[:, 0].astype(int)] == 0]
    if len(missed) > MOST_MISSED * len(letters):
        reach = 2 * missed[:, 2:]
        x0, y0 = (missed[:, :2] - reach).min(axis=0).clip(0).astype(int)
        x1, y1 = (missed[:, :2] + reach).max(axis=0).astype(int)
        rest = np.where(covered[y0:y1, x0:x1, None], background.astype(np.uint8), inked[y0:y1, x0:x1])
        found = np.concatenate([found, _detect(rest, scale, background) + np.array([x0, y0])])
    return found + corner


def _letters(image: np.ndarray) -> np.ndarray:
    """The middle and the height of each blot of ink that may be a letter, or a part of one."""
    _, ink = cv2.threshold(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    _, _, stats, middles = cv2.connectedComponentsWithStats(ink)
    lefts, tops, widths, heights, areas = stats[1:].T
    (xs, ys), is_large = middles[1:].T, heights > max(image.shape) / 15
    is_letter = (heights > max(4, max(image.shape) / 400)) & ~is_large & (widths < 5 * heights)
    for at in np.flatnonzero(is_large & (areas > 0.12 * widths * heights)):  # A picture, and not a table's rules.
        is_letter &= (xs < lefts[at]) | (xs > lefts[at] + widths[at]) | (ys < tops[at]) | (ys > tops[at] + heights[at])
    return np.column_stack([xs, ys, heights])[is_letter]


def _detect(image: np.ndarray, scale: float, background: np.ndarray, is_small: bool = False) -> np.ndarray:
    height, width = (max(1, round(side * scale)) for side in image.shape[:2])
    small = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    border = BORDER // 2 if is_small else BORDER
    small = cv2.copyMakeBorder(small, border, border, border, border, cv2.BORDER_CONSTANT, value=background.tolist())
    corners = detector()(small).boxes
    stretch = (image.shape[1] / width, image.shape[0] / height)
    return np.empty((0, 4, 2)) if corners is None else (np.asarray(corners, float) - border) * stretch


def read_line(image: np.ndarray, corners: np.ndarray, first: Size = SMALL) -> Reading:
    """Reads from the first corner towards the second."""
    width, height = (max(2, round(float(np.linalg.norm(corners[index] - corners[0])))) for index in (1, 3))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    line = cv2.warpPerspective(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE, flags=cv2.INTER_CUBIC)
    reading, is_crowded = _recognise(line, first)
    if reading.confidence < CERTAIN:
        return _recognise(line, FULL)[0]
    return _recognise(line, SMALL)[0] if is_crowded and first == NARROW else reading


def _recognise(line: np.ndarray, size: Size) -> tuple[Reading, bool]:
    """Also tells whether two characters came at neighbouring steps, between which a third may have been lost."""
    (session, characters), width = recogniser(), math.ceil(size.length * line.shape[1] / line.shape[0])
    padded = max(2 * size.length, width + -width % 8)
    batch = np.zeros((1, 3, size.height, padded), np.float32)
    batch[0, :, :, :width] = cv2.resize(line, (width, size.height)).transpose(2, 0, 1) / np.float32(127.5) - 1
    ((scores,),) = session.run(None, {session.get_inputs()[0].name: batch})
    best = scores.argmax(axis=1)
    # A character that spans several steps is named at each of them.
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    chars = [characters[index] for index in best[steps]]
    inked = [step for step, char in zip(steps, chars, strict=True) if not char.isspace()]
    if not inked:
        return Reading("", 0.0, []), False
    centres = [min(1.0, (step + 0.5) / len(best) * padded / width) for step in inked]
    sureness = scores[steps, best[steps]]
    reading = Reading(" ".join("".join(chars).split()), float(sureness.mean()), centres)
    return reading, bool((np.diff(inked) == 1).any())
