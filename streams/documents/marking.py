"""A page image with some words marked on it."""

import io
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw

from streams.records import Box

_MARK = (255, 226, 90)


def marked(image: bytes, boxes: Sequence[Box], longest_side: int | None = None) -> bytes:
    """As PNG. The colour is multiplied in, so the print stays black and boxes that overlap look like one."""
    page = Image.open(io.BytesIO(image)).convert("RGB")
    if longest_side:
        page.thumbnail((longest_side, longest_side))
    marks, (width, height) = Image.new("RGB", page.size, "white"), page.size
    for box in boxes:
        ImageDraw.Draw(marks).rectangle((box.x0 * width, box.y0 * height, box.x1 * width, box.y1 * height), _MARK)
    ImageChops.multiply(page, marks).save(written := io.BytesIO(), "PNG")
    return written.getvalue()
