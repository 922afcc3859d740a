"""Prints text at chosen places on PDF pages, and reads it back as the decoder does."""

import io
import textwrap
import uuid

import numpy as np
import pymupdf
from PIL import Image

from streams.flows import Decoder
from streams.reading.assembly import assemble
from streams.reading.layout import compose
from streams.reading.paged import read_pages
from streams.settings import Limits
from streams.text.spans import boxes

PROSE = (
    "The keeper of the harbour shall enter every vessel in the register on the day of its arrival and shall note "
    "the name of its master together with the weight of its cargo and the berth that it was given for the night"
)
_FONTS = {name: pymupdf.Font(name) for name in ("helv", "hebo", "cjk")}


class Sheet:
    """An A4 page. Places are those of baselines, in points."""

    def __init__(self, page):
        self.page = page

    def put(self, x, y, text, size=11, bold=False, **style):
        name = "hebo" if bold else "helv" if all(ord(char) < 0x2000 for char in text) else "cjk"
        writer = pymupdf.TextWriter(self.page.rect)
        writer.append((x, y), text, font=_FONTS[name], fontsize=size)
        if angle := style.pop("angle", 0):
            style["morph"] = (pymupdf.Point(x, y), pymupdf.Matrix(angle))
        writer.write_text(self.page, **style)
        return self

    def lines(self, *lines, x=72, y=100, pitch=15, **style):
        for index, line in enumerate(lines):
            if line:
                self.put(x, y + pitch * index, line, **style)
        return self

    def wrapped(self, text, width=90, **place):
        return self.lines(*textwrap.wrap(text, width), **place)

    def table(self, rows, xs, y=100, pitch=20, rules="grid"):
        """`xs` are the columns' borders. A cell may have several lines."""
        top = y
        for row in rows:
            for x, cell in zip(xs, row, strict=False):
                self.lines(*cell.splitlines(), x=x + 4, y=y + 13, pitch=11, size=9)
            if rules:
                self.page.draw_line((xs[0], y), (xs[-1], y))
            y += pitch + 11 * max(cell.count("\n") for cell in row)
        if rules:
            self.page.draw_line((xs[0], y), (xs[-1], y))
        for x in xs if rules == "grid" else []:
            self.page.draw_line((x, top), (x, y))
        return self


class Book:
    def __init__(self):
        self.document = pymupdf.open()

    def sheet(self, width=595, height=842):
        return Sheet(self.document.new_page(width=width, height=height))

    def pdf(self):
        return self.document.tobytes(garbage=3)

    def read(self, **options):
        return Reading(self.pdf(), len(self.document), **options)


class Reading:
    def __init__(self, content, page_count=1, mime="application/pdf", limits=None, **options):
        numbers, options = range(1, page_count + 1), Decoder(**{"dpi": 72} | options)
        read = [*read_pages(uuid.uuid4().hex, content, mime, numbers, options, limits or Limits())]
        self.images = [image and Image.open(io.BytesIO(image)) for _, image in read]
        pages = compose([printed for printed, _ in read])
        self.body = assemble(pages)
        self.text, self.pages = self.body.text, self.body.pages
        self.paragraphs = self.text.split("\n")

    def marked(self, kind):
        return [self.text[mark.start_pos : mark.end_pos] for mark in self.body.marks if mark.kind == kind]

    def boxes(self, words):
        start = self.text.index(words)
        return boxes([line for page in self.pages for line in page.lines], start, start + len(words))

    def assert_boxed_in_red(self, words, slack=0.006):
        """The words' box and the red ink on the page's image have the same edges."""
        (box,) = self.boxes(words)
        pixels = np.asarray(self.images[box.page_num - 1].convert("RGB")).astype(int)
        rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 90)
        height, width, _ = pixels.shape
        ink = (columns.min() / width, rows.min() / height, (columns.max() + 1) / width, (rows.max() + 1) / height)
        np.testing.assert_allclose((box.x0, box.y0, box.x1, box.y1), ink, atol=slack)


def with_red_word(sheet, x, y, before, word, after, size=11):
    """One line, of which only `word` is red."""
    font = _FONTS["helv" if (before + word + after).isascii() else "cjk"]
    for text, colour in ((before, (0, 0, 0)), (word, (0.8, 0, 0)), (after, (0, 0, 0))):
        sheet.put(x, y, text, size, color=colour)
        x += font.text_length(text, size)
    return sheet
