"""Turns to OCR where a page shows more than its text layer holds, or something else."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymupdf
from msgspec.structs import replace

from streams.flows import Decoder
from streams.reading.layout import PrintedPage
from streams.reading.pdf import ink, legibility
from streams.reading.rasters import Raster

OCR_DPI = 200
MARGIN = 0.16
FEW_CHARACTERS = 200
"""A page with more typed characters than this between its margins is no scan."""

GARBLED = "the text layer looks garbled"
UNREAD_PRINT = "some text is only a picture, and was not read"


class Seen(NamedTuple):
    raster: Raster
    typed: Sequence[Sequence[float]]
    """The places of the typed lines, in points."""
    comments: Sequence[Sequence[float]]


def pictures(page: pymupdf.Page) -> list[tuple[float, float, float, float]]:
    return [tuple(pymupdf.Rect(image["bbox"]) * page.rotation_matrix) for image in page.get_image_info()]


def completed(layer: PrintedPage, page: pymupdf.Page, seen: Seen, options: Decoder) -> PrintedPage:
    is_garbled = legibility.looks_garbled(layer)
    if options.ocr == "always" or is_garbled or _may_be_scan(page, layer, seen.raster):
        if options.ocr == "never":
            return _warned(layer, GARBLED) if is_garbled else layer
        from streams.reading import ocr

        return _better(layer, ocr.read(_without(seen.raster, seen.comments), layer.page), is_garbled, options)
    top, bottom = MARGIN / 2 * page.rect.height, (1 - MARGIN / 2) * page.rect.height
    lines = [line for line in ink.unread_lines(seen.raster, [*seen.typed, *seen.comments]) if top < line[1] < bottom]
    if not lines:
        return layer
    return _warned(layer, UNREAD_PRINT) if options.ocr == "never" else _with_pictured(layer, seen, lines)


def _without(raster: Raster, places: Sequence[Sequence[float]]) -> Raster:
    pixels = raster.pixels.copy() if places else raster.pixels
    for x0, y0, x1, y1 in (np.array(places).reshape(-1, 4) * raster.dpi / 72).clip(0).astype(int):
        pixels[y0 : y1 + 1, x0 : x1 + 1] = 255
    return Raster(pixels, raster.dpi)


def _warned(layer: PrintedPage, warning: str) -> PrintedPage:
    return replace(layer, page=replace(layer.page, warning=warning))


def _with_pictured(layer: PrintedPage, seen: Seen, lines: Sequence[Sequence[float]]) -> PrintedPage:
    """The typed text, and what OCR reads in the rest of the image around these lines."""
    from streams.reading import ocr

    sharp = _without(seen.raster, [*seen.typed, *seen.comments])
    zoom, pixels = sharp.dpi / 72, np.full_like(sharp.pixels, 255)
    for _, y0, _, y1 in lines:  # A heading or a paragraph's short last line may stand beside them.
        rows = slice(max(0, int((y0 - 4 * (y1 - y0)) * zoom)), int((y1 + 4 * (y1 - y0)) * zoom))
        pixels[rows] = sharp.pixels[rows]
    read = ocr.read(Raster(pixels, sharp.dpi), layer.page)
    if not read.pieces:
        return layer
    own, other = layer.frame, read.frame
    if (own.swapped, own.flip_x, own.flip_y) != (other.swapped, other.flip_x, other.flip_y) or (
        abs(own.width - other.width) > 2
    ):
        return _warned(layer, UNREAD_PRINT)
    for piece in read.pieces:
        piece.order += len(layer.pieces)
    return PrintedPage(read.page, own, [*layer.pieces, *read.pieces], layer.rules)


def _may_be_scan(page: pymupdf.Page, printed: PrintedPage, raster: Raster) -> bool:
    """Whether the page shows more than its text layer holds. A scan may bear a typed footer or stamp."""
    if not printed.pieces:
        return raster.has_ink()
    top, bottom = MARGIN * printed.frame.height, (1 - MARGIN) * printed.frame.height
    inner = [piece for piece in printed.pieces if piece.y1 > top and piece.y0 < bottom]
    if not inner:
        return raster.has_ink(MARGIN + 0.01)
    if sum(len(piece.text) for piece in inner if not (piece.slanted or piece.faint)) > FEW_CHARACTERS:
        return False
    covered = sum(pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
    return covered > 0.4 * page.rect.get_area() and raster.has_ink(MARGIN)


def _better(layer: PrintedPage, seen: PrintedPage, is_garbled: bool, options: Decoder) -> PrintedPage:
    """Chooses between the text layer and what OCR read."""
    if options.ocr == "always" or not layer.pieces:
        return seen
    if not seen.pieces:
        return _warned(layer, GARBLED) if is_garbled else layer
    return layer if legibility.confirms(seen, layer) else seen
