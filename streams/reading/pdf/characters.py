"""A page's characters and shapes as arrays, in the frame in which its text is upright."""

from collections import Counter
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from streams.reading.frames import Turn, frame_of, into
from streams.reading.layout.printed import Piece
from streams.reading.rasters import Raster
from streams.text.scripts import is_right_to_left
from streams.text.spans import UNIT

Raw = dict[str, Any]
"""A block, line, span or character of PyMuPDF's "rawdict"."""

TEXT, VECTOR = 0, 3
MIDDLE = 0.32
"""How far the middle of a line's letters is above its baseline, in ems."""
ASCENT, DESCENT = 0.88, 0.24
"""A line's reach from its baseline, in ems. Fonts' own figures are often far too large."""

_CHAR, _BBOX = itemgetter("c"), itemgetter("bbox")


class Characters:
    """Each array has an entry for each character of `text`, in the order in which they are drawn.

    A line gains its chars, text, turn and start, and a span its text and start.
    """

    def __init__(self, blocks: list[Raw], width: float, height: float, raster: Raster) -> None:
        self.lines: list[Raw] = []
        self.spans: list[Raw] = []
        self.shapes: list[Raw] = []
        """Each gains `after`: how many characters were drawn before it."""
        turn = self._gather(blocks)
        self.text = "".join(line["text"] for line in self.lines)
        self.frame = frame = frame_of(width, height, turn, is_right_to_left(self.text))
        self.turn = turn
        corners = chain.from_iterable(map(_BBOX, chain.from_iterable(line["chars"] for line in self.lines)))
        self.boxes = into(frame, np.fromiter(corners, float, 4 * len(self.text)))
        self.shape_boxes = into(frame, np.array([*map(_BBOX, self.shapes)], float))
        self.span_of = np.repeat(np.arange(len(self.spans)), [len(span["text"]) for span in self.spans])
        self.codes = codes = np.frombuffer(self.text.encode("utf-32-le", "replace"), "<u4")
        self.inked = (codes != 0x20) & (codes != 0xA0) & (codes != 0x3000)
        self.centres = (self.boxes[:, 0] + self.boxes[:, 2]) / 2
        self.sizes, self.middles, self.is_level = self._heights()

        pixels = raster.pixels.swapaxes(0, 1) if frame.swapped else raster.pixels
        self._pixels = pixels[:: -1 if frame.flip_y else 1, :: -1 if frame.flip_x else 1]
        self.zoom = raster.dpi / 72

    def _gather(self, blocks: list[Raw]) -> Turn:
        turns: Counter[Turn] = Counter()
        count = 0
        for block in blocks:
            if block["type"] == VECTOR:
                block["after"] = count
                self.shapes.append(block)
            for line in filter(itemgetter("spans"), block.get("lines", ())):
                line["start"], line["turn"] = count, _turn(line)
                line["chars"], line["text"] = [], ""
                for span in line["spans"]:
                    span["text"], span["start"] = "".join(map(_CHAR, span["chars"])), count
                    count += len(span["chars"])
                    line["chars"] += span["chars"]
                    line["text"] += span["text"]
                turns[line["turn"]] += len(line["text"].strip())
                self.lines.append(line)
                self.spans += line["spans"]
        return max(turns, key=turns.__getitem__, default=0)

    def _heights(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each one's font size, the height of its middle, and whether it stands on a level baseline."""
        level = [
            line["turn"] == self.turn and not line["wmode"] and min(map(abs, line["dir"])) <= 0.005
            for line in self.lines
            for _ in line["spans"]
        ]
        bases = into(self.frame, np.array([span["origin"] * 2 for span in self.spans], float))[self.span_of, 1]
        sizes = np.array([span["size"] for span in self.spans], float)[self.span_of]
        low, high = self.boxes[:, 1], self.boxes[:, 3]
        is_true = (0.5 * sizes < high - low) & (high - low < 4 * sizes)  # A Type 3 font may declare any size.
        is_level = np.array(level, bool)[self.span_of] & is_true
        return (
            np.where(is_level, sizes, high - low),
            np.where(is_level, bases - MIDDLE * sizes, (low + high) / 2),
            is_level,
        )

    def wide_spaces(self) -> np.ndarray:
        """The indexes of the spaces that may part columns or cells. A line that is not level has all of its own."""
        x0, _, x1, _ = self.boxes.T
        gaps = np.maximum(x0[2:] - x1[:-2], x0[:-2] - x1[2:])
        is_wide = (gaps > 0.45 * self.sizes[1:-1]) | ~self.is_level[1:-1]
        return np.flatnonzero((self.codes[1:-1] == 0x20) & is_wide) + 1

    def within(self, x0: float, y0: float, x1: float, y1: float) -> np.ndarray:
        """The indexes of the characters, but for spaces, whose middle is in the rectangle."""
        across, down = self.centres, self.middles
        return np.flatnonzero((y0 < down) & (down < y1) & (x0 < across) & (across < x1) & self.inked)

    def sample(self, boxes: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
        """The image's pixels at these fractions of each box: one row a point, one column a box, then the channels."""
        x0, y0, x1, y1 = (boxes * self.zoom).astype(np.float32).T
        height, width, _ = self._pixels.shape
        xs = (x0 + across[:, None].astype(np.float32) * (x1 - x0)).astype(np.intp).clip(0, width - 1)
        ys = (y0 + down[:, None].astype(np.float32) * (y1 - y0)).astype(np.intp).clip(0, height - 1)
        return self._pixels[ys, xs]

    def piece(self, text: str, x0: float, x1: float, beside: int) -> Piece:
        """Text that the page means but does not spell out, on the line of the character `beside`."""
        size = float(self.sizes[beside])
        base = float(self.middles[beside]) + MIDDLE * size
        stops = (np.linspace(x0, x1, len(text) + 1) / self.frame.width * UNIT).clip(0, UNIT).astype("<u2")
        edges = np.stack([stops[:-1], stops[1:]], axis=1).tobytes()
        return Piece(text, edges, bytes(len(text)), x0, base - ASCENT * size, x1, base + DESCENT * size, size)


def _turn(line: Raw) -> Turn:
    across, down = line["dir"]
    return (0 if across > 0 else 2) if abs(across) >= abs(down) else (1 if down > 0 else 3)


def grid(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Points spread evenly over a box, for `Characters.sample`."""
    steps = np.linspace(0, 1, count)
    return np.tile(steps, count), np.repeat(steps, count)
