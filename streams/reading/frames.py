"""From places on the page image to places in the frame in which its text is upright."""

import numpy as np

from streams.reading.layout.printed import Frame

Turn = int
"""Quarter turns clockwise by which the text on the image is off the upright."""


def frame_of(width: float, height: float, turn: Turn, mirrored: bool = False) -> Frame:
    """Takes the size of the page as its image shows it."""
    swapped = turn % 2 == 1
    size = (height, width) if swapped else (width, height)
    return Frame(*size, swapped, (turn in (2, 3)) != mirrored, turn in (1, 2), mirrored)


def into(frame: Frame, rectangles: np.ndarray) -> np.ndarray:
    """Takes and gives x0, y0, x1, y1 in points, one rectangle a row."""
    placed = rectangles.reshape(-1, 4)
    if frame.swapped:
        placed = placed[:, [1, 0, 3, 2]]
    if frame.flip_x:
        placed[:, ::2] = frame.width - placed[:, 2::-2]
    if frame.flip_y:
        placed[:, 1::2] = frame.height - placed[:, :0:-2]
    return placed
