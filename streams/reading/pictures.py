"""Scans and photographs as pages: PNG, JPEG, and TIFF with one page or many."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from streams.errors import BadInput
from streams.flows import Decoder
from streams.reading.layout import PrintedPage
from streams.reading.rasters import PageError, Raster
from streams.records import Page
from streams.settings import Limits

LONGEST_INCHES = 17
"""A picture is stored no larger than a page of this length would be."""
A4_INCHES = 11.7
JPEG_ALLOWANCE = 4
"""A JPEG can be decoded at half its size, so it may have this many times the pixels."""

_PILLOW_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError)

Image.MAX_IMAGE_PIXELS = None  # limits.page_pixels takes its place.


class Pictures:
    def __init__(self, content: bytes | Path) -> None:
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        try:
            self._image = Image.open(file, formats=["PNG", "JPEG", "TIFF"])
        except _PILLOW_ERRORS as error:
            raise BadInput("The image is damaged or truncated, and cannot be opened.") from error

    def page_count(self) -> int:
        """The further frames of a PNG or JPEG are an animation or a preview."""
        try:
            return getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1
        except _PILLOW_ERRORS as error:
            raise BadInput("The TIFF is damaged or truncated: its list of pages breaks off.") from error

    def read(self, number: int, options: Decoder, limits: Limits) -> tuple[PrintedPage, bytes]:
        try:
            raster = self._raster(number, options, limits)
        except _PILLOW_ERRORS as error:
            raise PageError("The image is damaged or truncated.") from error
        page = Page(page_num=number)
        if options.ocr == "never" or not raster.has_ink():
            return PrintedPage(page), raster.encode(options)
        from streams.reading import ocr

        return ocr.read(raster, page), raster.encode(options)

    def _raster(self, number: int, options: Decoder, limits: Limits) -> Raster:
        image = self._image
        image.seek(number - 1)
        width, height = image.size
        if limits.page_pixels < width * height <= JPEG_ALLOWANCE * limits.page_pixels:
            image.draft(None, (width // 2, height // 2))  # Does nothing to other formats.
        if image.width * image.height > limits.page_pixels:
            limit = f"the limit of {limits.page_pixels:,} (limits.page_pixels)"
            raise PageError(f"The image has {width:,} × {height:,} pixels, over {limit}.")

        across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
        stretch = across / down if 0 < down < across < 3 * down else 1.0  # A fax has fewer rows than columns an inch.
        inches = max(width, height * stretch) / across if across >= 100 else A4_INCHES
        upright = _flat(ImageOps.exif_transpose(image))
        longest = max(upright.width, upright.height * stretch)
        scale = min(1.0, LONGEST_INCHES * max(options.dpi, 200) / min(longest, 1.5 * min(upright.size)))
        size = (max(1, round(upright.width * scale)), max(1, round(upright.height * scale * stretch)))
        pixels = np.atleast_3d(np.asarray(upright.resize(size, Image.Resampling.LANCZOS)))
        return Raster(pixels, max(size) / inches)


def _flat(image: Image.Image) -> Image.Image:
    """In eight bits of grey or RGB, with white behind whatever is transparent."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
