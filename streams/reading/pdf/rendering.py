"""A PDF page's pixels."""

import math
from contextlib import suppress

import numpy as np
import pymupdf
from pymupdf import mupdf

from streams.reading.rasters import Raster
from streams.settings import Limits

LONGEST_SIDE = 32_000
"""In pixels. JPEG and browsers take little more."""


def render(drawing: pymupdf.DisplayList, dpi: int, limits: Limits) -> Raster:
    width, height = drawing.rect.width, drawing.rect.height
    zoom = min(dpi / 72, LONGEST_SIDE / max(width, height))
    if math.ceil(width * zoom) * math.ceil(height * zoom) > limits.page_pixels:
        zoom = math.sqrt(limits.page_pixels / (width * height)) - 1 / min(width, height)  # Sides are rounded up.
    colours = pymupdf.csGRAY if _is_grey(drawing) else pymupdf.csRGB
    pixmap = drawing.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=colours, alpha=False)
    return Raster(np.asarray(_Pixels(pixmap)), zoom * 72)


class _Pixels:
    """Lends a pixmap's memory to an array, which then keeps the pixmap alive."""

    def __init__(self, pixmap: pymupdf.Pixmap) -> None:
        self._pixmap = pixmap
        shape = (pixmap.height, pixmap.width, pixmap.n)
        self.__array_interface__ = {"shape": shape, "typestr": "|u1", "data": (pixmap.samples_ptr, True), "version": 3}


def _is_grey(drawing: pymupdf.DisplayList) -> bool:
    """A page with no colour is rendered and compressed in a third of the time."""
    found = mupdf.ll_fz_new_test_device_outparams()  # The plain wrapper frees this while the device still writes to it.
    device = mupdf.FzDevice(mupdf.ll_fz_new_test_device_outparams_fn(0.0, 0, None, found))
    with suppress(mupdf.FzErrorAbort):  # It stops at the first colour.
        everywhere = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
        mupdf.fz_run_display_list(drawing.this, device, mupdf.FzMatrix(), everywhere, mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return not found.is_color
