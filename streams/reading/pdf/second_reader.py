"""Reads a page with PDFium, which goes on past faults in a page's content at which MuPDF drops text."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pymupdf
import pypdfium2
from pymupdf import mupdf
from pypdfium2 import raw as pdfium

from streams.reading.pdf.characters import TEXT, VECTOR, Raw
from streams.reading.rasters import Raster

_BOLD_WEIGHT = 600


class SecondReader:
    def __init__(self, content: bytes | Path) -> None:
        self._content = content
        self._document: pypdfium2.PdfDocument | None = None

    def read(self, page: pymupdf.Page, known: int, dpi: float) -> tuple[list[Raw], Raster] | None:
        """The page's blocks as MuPDF would give them, and its image, if it has more than `known` letters."""
        try:
            self._document = self._document or pypdfium2.PdfDocument(self._content)
            with closing(self._document[page.number]) as own, closing(own.get_textpage()) as text:
                if sum(map(str.isalnum, text.get_text_range())) <= 1.01 * known:
                    return None
                matrix = _to_image(page)
                blocks = [*_shapes(own, matrix), {"type": TEXT, "lines": [*_lines(text, matrix)]}]
                return blocks, Raster(np.array(own.render(dpi / 72, rev_byteorder=True).to_numpy()[..., :3]), dpi)
        except pypdfium2.PdfiumError:
            return None


def _to_image(page: pymupdf.Page) -> pymupdf.Matrix:
    matrix = mupdf.FzMatrix()
    mupdf.pdf_page_transform(mupdf.pdf_page_from_fz_page(page.this), mupdf.FzRect(), matrix)
    return pymupdf.Matrix(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _placed(box: tuple[float, float, float, float], to: pymupdf.Matrix) -> tuple[float, float, float, float]:
    (x0, y0), (x1, y1) = _point(box[0], box[1], to), _point(box[2], box[3], to)
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _point(x: float, y: float, to: pymupdf.Matrix) -> tuple[float, float]:
    return x * to.a + y * to.c + to.e, x * to.b + y * to.d + to.f


def _shapes(page: pypdfium2.PdfPage, matrix: pymupdf.Matrix) -> Iterator[Raw]:
    """Only their bounds, which is enough for rules and strikes."""
    for path in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1):
        box = _placed(path.get_bounds(), matrix)
        yield {"type": VECTOR, "bbox": box, "stroked": False, "isrect": False, "color": 0, "alpha": 255}


def _lines(text: pypdfium2.PdfTextPage, matrix: pymupdf.Matrix) -> Iterator[Raw]:
    """A line ends where the next character does not stand close after the last."""
    line: Raw = {}
    span: Raw = {}
    owner, style, is_spaced = None, {}, False
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        char = "-" if pdfium.FPDFText_IsHyphen(text, index) == 1 else chr(pdfium.FPDFText_GetUnicode(text, index))
        if char.isspace():
            is_spaced = True
            continue
        if (address := bytes(pdfium.FPDFText_GetTextObject(text, index))) != owner:
            owner, style = address, _style(text, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        origin, box = _point(x.value, y.value, matrix), _placed(text.get_charbox(index, loose=True), matrix)
        if not (line and line["dir"] == style["dir"] and _goes_on(line, span, origin, box)):
            if line:
                yield line
            line, span = {"spans": [], "dir": style["dir"], "wmode": 0, "bbox": box}, {}
        elif is_spaced:
            span["chars"].append({"c": " ", "bbox": _between(span["chars"][-1]["bbox"], box), "synthetic": True})
        if span.get("style") is not style:
            span = {**style, "style": style, "origin": origin, "bbox": box, "chars": []}
            line["spans"].append(span)
        span["chars"].append({"c": char, "bbox": box, "synthetic": False})
        line["bbox"], is_spaced = (*map(min, line["bbox"][:2], box[:2]), *map(max, line["bbox"][2:], box[2:])), False
    if line:
        yield line


def _goes_on(line: Raw, span: Raw, origin: tuple[float, float], box: tuple[float, ...]) -> bool:
    (across, down), last = line["dir"], span["chars"][-1]["bbox"]
    off_line = (origin[1] - span["origin"][1]) * across - (origin[0] - span["origin"][0]) * down
    step = ((box[0] + box[2] - last[0] - last[2]) * across + (box[1] + box[3] - last[1] - last[3]) * down) / 2
    return bool(abs(off_line) < 0.6 * span["size"] and -0.5 * span["size"] < step < 2 * span["size"])


def _between(one: tuple[float, ...], other: tuple[float, ...]) -> tuple[float, ...]:
    (x0, x1), (y0, y1) = (sorted((max(one[at], other[at]), min(one[at + 2], other[at + 2]))) for at in (0, 1))
    return x0, y0, x1, y1


def _style(text: pypdfium2.PdfTextPage, index: int, to: pymupdf.Matrix) -> Raw:
    own, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFText_GetMatrix(text, index, own)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    pdfium.FPDFText_GetFillColor(text, index, red, green, blue, alpha)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text, index))
    direction = pymupdf.Point(own.a * to.a + own.b * to.c, own.a * to.b + own.b * to.d).unit
    return {
        "font": name.value.decode("latin-1"),
        "size": max(0.5, abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(own.c, own.d)),
        "dir": (round(direction.x, 3), round(direction.y, 3)),
        "flags": pymupdf.TEXT_FONT_BOLD * (pdfium.FPDFText_GetFontWeight(text, index) >= _BOLD_WEIGHT),
        "char_flags": mupdf.FZ_STEXT_FILLED * (mode != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE),
        "color": red.value << 16 | green.value << 8 | blue.value,
        "alpha": alpha.value,
    }
