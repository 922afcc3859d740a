"""PDF files: whether one is whole, and each page's image and text."""

import math
import mmap
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pymupdf
from msgspec.structs import replace
from pymupdf import mupdf

from streams.errors import BadInput
from streams.flows import Decoder
from streams.reading import legibility, textlayer
from streams.reading.layout import PrintedPage
from streams.reading.rasters import PageError, Raster
from streams.records import Page
from streams.settings import Limits

LONGEST_SIDE = 32_000
"""In pixels. JPEG and browsers take little more."""
OCR_DPI = 200
MARGIN = 0.16
FEW_CHARACTERS = 200
"""A page with more typed characters than this between its margins is no scan."""
LARGE_IMAGE_BYTES = 1_000_000

DAMAGED = "part of the page is damaged, so text may be missing"
GARBLED = "the text layer looks garbled"

_MORE_PDF = re.compile(rb"\d+ \d+ obj\b|endstream|endobj")
_LOST_CONTENT = re.compile("treating as end of file|zlib error|content stream is not a stream|cannot load object")
_MUPDF_ERRORS = (RuntimeError, ValueError, IndexError, mupdf.FzErrorBase)

pymupdf.TOOLS.mupdf_display_errors(False)


def _open(content: bytes | Path) -> pymupdf.Document:
    source = {"stream": content} if isinstance(content, bytes) else {"filename": content}
    try:
        return pymupdf.open(**source, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise BadInput("The PDF is damaged and cannot be opened.") from error


def _is_whole(content: bytes | mmap.mmap | Path) -> bool:
    """Junk may follow the last %%EOF. More of the PDF may not: that mark then ends an earlier revision."""
    if isinstance(content, Path):
        with content.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            return _is_whole(mapped)
    end = content.rfind(b"%%EOF")
    return end >= 0 and not _MORE_PDF.search(content[end : end + 4096])


def inspect(content: bytes | Path, password: str | None, unlocked: Path) -> int:
    if not _is_whole(content):
        raise BadInput("The PDF is truncated: it ends before its %%EOF mark. Download or export it again.")
    with _open(content) as document:
        if document.needs_pass:
            if password is None:
                raise BadInput("The PDF is locked with a password. Give it with --password.")
            if not document.authenticate(password):
                raise BadInput("The PDF is locked, and the password is wrong.")
            document.save(unlocked, encryption=pymupdf.PDF_ENCRYPT_NONE)
        if not document.page_count:
            raise BadInput("The PDF has no pages.")
        return document.page_count


class Pdf:
    def __init__(self, content: bytes | Path) -> None:
        self._document = _open(content)

    def read(self, number: int, options: Decoder, limits: Limits) -> tuple[PrintedPage, bytes]:
        pymupdf.TOOLS.reset_mupdf_warnings()
        try:
            page = self._document[number - 1]
            drawing = page.get_displaylist()
            is_damaged = _LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings())
            known = Page(page_num=number, label=_label(page), warning=DAMAGED if is_damaged else None)
            printed = textlayer.read(drawing, known)
            raster = _render(drawing, options.dpi, limits)
            is_garbled = legibility.looks_garbled(printed)
            if options.ocr == "never":
                printed.page.warning = GARBLED if is_garbled else known.warning
            elif options.ocr == "always" or is_garbled or _may_be_scan(page, printed, raster):
                from streams.reading import ocr

                sharp = raster if options.dpi >= OCR_DPI else _render(drawing, OCR_DPI, limits)
                printed = _better(printed, ocr.read(sharp, known), is_garbled, options)
        except _MUPDF_ERRORS as error:
            raise PageError(f"The page is damaged: {error}") from error
        image = raster.encode(options)
        if printed.page.ocr or len(image) > LARGE_IMAGE_BYTES:
            pymupdf.TOOLS.store_shrink(100)  # MuPDF would keep 256 MB of decoded pictures that no other page uses.
        return printed, image


def _label(page: pymupdf.Page) -> str | None:
    with suppress(*_MUPDF_ERRORS, KeyError):  # A faulty table of labels costs only the labels.
        return page.get_label().strip() or None
    return None


def _render(drawing: pymupdf.DisplayList, dpi: int, limits: Limits) -> Raster:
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
        return replace(layer, page=replace(layer.page, warning=GARBLED)) if is_garbled else layer
    return layer if legibility.confirms(seen, layer) else seen
