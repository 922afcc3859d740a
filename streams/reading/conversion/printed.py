"""The pages that LibreOffice prints for a file, with their words in the order of printing."""

import struct
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pymupdf

from streams.flows import Decoder
from streams.reading import plain
from streams.reading.conversion import libreoffice
from streams.reading.conversion.freezing import frozen
from streams.reading.options import check_pages
from streams.reading.pdf.rendering import render
from streams.records import Box, Line, Page
from streams.settings import Limits
from streams.text.spans import UNIT


def print_pages(
    converter: str, content: bytes | Path, ending: str, options: Decoder, limits: Limits
) -> Iterator[tuple[Page, bytes]]:
    """Each page with its encoded image. Runs in a parser process."""
    pdf = libreoffice.convert(converter, frozen(plain.bytes_of(content), ending).content, ending, "pdf", limits)
    with pymupdf.open(stream=pdf, filetype="pdf") as document:
        check_pages(document.page_count, limits)
        for page in document:
            yield printed_page(page), render(page.get_displaylist(), options.dpi, limits).encode(options)


def printed_page(page: pymupdf.Page) -> Page:
    width, height = page.rect.width, page.rect.height
    texts, lines, position = [], [], 0
    for characters, is_vertical in _stretches(page):
        boxes = [
            [min(max(edge / side, 0), 1) for edge, side in zip(each["bbox"], (width, height) * 2, strict=True)]
            for each in characters
        ]
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        box = Box(page.number + 1, *(round(edge, 4) for edge in (min(x0), min(y0), max(x1), max(y1))))
        edges = [round(each[at + is_vertical] * UNIT) for each in boxes for at in (0, 2)]
        lines.append(Line(position, position + len(boxes), box, struct.pack(f"<{len(edges)}H", *edges), is_vertical))
        texts += [each["c"] for each in characters]
        position += len(boxes)
    return Page(page_num=page.number + 1, text="".join(texts), end_pos=position, lines=lines)


def _stretches(page: pymupdf.Page) -> Iterator[tuple[list[Any], bool]]:
    """A line is parted where its size changes, so that a note's mark does not join the number before it."""
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            for _, spans in groupby(line["spans"], lambda span: round(span["size"])):
                if characters := [each for span in spans for each in span["chars"]]:
                    yield characters, abs(line["dir"][1]) > abs(line["dir"][0])
