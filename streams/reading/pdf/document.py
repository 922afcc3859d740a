"""PDF files: whether one is whole, and each page's image and text."""

import mmap
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pymupdf
from msgspec.structs import replace
from pymupdf import mupdf

from streams.errors import BadInput
from streams.flows import Decoder
from streams.reading import notices
from streams.reading.layout import PrintedPage
from streams.reading.pdf import annotations, scans, textlayer
from streams.reading.pdf.characters import Characters, Raw
from streams.reading.pdf.edits import Edits
from streams.reading.pdf.rendering import render
from streams.reading.pdf.vertical import in_columns
from streams.reading.rasters import PageError, Raster
from streams.records import Page
from streams.settings import Limits

if TYPE_CHECKING:
    from streams.reading.pdf.second_reader import SecondReader

LARGE_IMAGE_BYTES = 1_000_000

DAMAGED = "part of the page is damaged, so text may be missing"
STRUCK_UNDER_OCR = "Some text is struck out, and OCR may have read it as part of the text."

_MORE_PDF = re.compile(rb"\d+ \d+ obj\b|endstream|endobj")
_LOST_CONTENT = re.compile("treating as end of file|zlib error|content stream is not a stream|cannot load object")
_FAULTY_CONTENT = re.compile("syntax error|unknown keyword|too many errors|ignoring rest")
_UNKNOWN_SIGN = re.compile("\\d ?[\ufffd\uf020-\uf0ff]|[\ufffd\uf020-\uf0ff] ?\\d")
"""Beside a figure it may be a unit or a limit."""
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
        self._content = content
        self._document = _open(content)
        self._second_reader: SecondReader | None = None

    def read(self, number: int, options: Decoder, limits: Limits) -> tuple[PrintedPage, bytes]:
        try:
            printed, raster = self._read(self._document[number - 1], options, limits)
        except _MUPDF_ERRORS as error:
            raise PageError("The page is damaged.") from error
        image = raster.encode(options)
        if printed.page.ocr or len(image) > LARGE_IMAGE_BYTES:
            pymupdf.TOOLS.store_shrink(100)  # MuPDF would keep 256 MB of decoded pictures that no other page uses.
        return printed, image

    def _read(self, page: pymupdf.Page, options: Decoder, limits: Limits) -> tuple[PrintedPage, Raster]:
        pymupdf.TOOLS.reset_mupdf_warnings()
        drawing = page.get_displaylist()
        faults = pymupdf.TOOLS.mupdf_warnings()
        known = Page(page_num=page.number + 1, label=_label(page))
        authored = annotations.authored(page, drawing)
        blocks, raster = textlayer.blocks_of(authored.drawing), render(drawing, options.dpi, limits)
        recovered = self._recovered(page, blocks, raster.dpi) if _FAULTY_CONTENT.search(faults) else None
        if recovered:
            blocks, raster = recovered
        # What the page shows must not depend on how small its stored image is.
        sharp = raster if recovered or options.dpi >= scans.OCR_DPI else render(drawing, scans.OCR_DPI, limits)

        chars = Characters(in_columns(blocks), drawing.rect.width, drawing.rect.height, sharp)
        edits = Edits(chars, authored.ticks, lambda: scans.pictures(page))
        layer = textlayer.read(chars, edits, known)
        seen = scans.Seen(sharp, [line["bbox"] for line in chars.lines], authored.left_out)
        printed = scans.completed(layer, page, seen, options)
        noticed = [*edits.notices, *authored.notices, *self._unread_parts(page)]
        if printed.page.ocr:
            noticed = [STRUCK_UNDER_OCR if each == notices.STRUCK else each for each in noticed]
        if _LOST_CONTENT.search(faults):
            noticed.append(DAMAGED)
        if any(_UNKNOWN_SIGN.search(piece.text) for piece in printed.pieces if not piece.text.isascii()):
            noticed.append(notices.UNKNOWN_SIGN)
        warning = " ".join(filter(None, dict.fromkeys([*noticed, printed.page.warning])))
        return replace(printed, page=replace(printed.page, warning=warning or None)), raster

    def _recovered(self, page: pymupdf.Page, blocks: list[Raw], dpi: float) -> tuple[list[Raw], Raster] | None:
        from streams.reading.pdf.second_reader import SecondReader

        self._second_reader = self._second_reader or SecondReader(self._content)
        spans = (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])
        letters = sum(char["c"].isalnum() for span in spans for char in span["chars"])
        return self._second_reader.read(page, letters, dpi)

    def _unread_parts(self, page: pymupdf.Page) -> list[str]:
        with suppress(*_MUPDF_ERRORS):  # A faulty list of attachments does not cost the page.
            return [] if page.number else annotations.unread_parts(self._document)
        return ["The file's attachments are damaged, and were not read."]


def _label(page: pymupdf.Page) -> str | None:
    with suppress(*_MUPDF_ERRORS, KeyError):  # A faulty table of labels costs only the labels.
        return page.get_label().strip() or None
    return None
