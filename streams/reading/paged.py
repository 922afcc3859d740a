"""Opens a file with pages, and reads each page's image and text. Runs in a parser process."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from streams import codec
from streams.flows import Decoder
from streams.reading.kinds import PDF
from streams.reading.layout import PrintedPage, compose
from streams.reading.rasters import PageError
from streams.records import Page
from streams.settings import Limits


class Source(Protocol):
    def read(self, number: int, options: Decoder, limits: Limits) -> tuple[PrintedPage, bytes]:
        """The page and its encoded image. Raises PageError."""


_kept: dict[str, Source] = {}


def inspect(content: bytes | Path, mime: str, password: str | None, unlocked: Path) -> int:
    """Counts the pages. If the file needs its password, also saves an open copy as `unlocked`."""
    if mime == PDF.mime:
        from streams.reading import pdf

        return pdf.inspect(content, password, unlocked)
    from streams.reading.pictures import Pictures

    return Pictures(content).page_count()


def _open(content: bytes | Path, mime: str) -> Source:
    if mime == PDF.mime:
        from streams.reading.pdf import Pdf

        return Pdf(content)
    from streams.reading.pictures import Pictures

    return Pictures(content)


def read_pages(
    object_id: str, content: bytes | Path, mime: str, numbers: range, options: Decoder, limits: Limits
) -> Iterator[tuple[PrintedPage, bytes | None]]:
    """Each page with its encoded image, one at a time. A page that cannot be read has an error and no image."""
    if object_id not in _kept:  # The next call is likely for the same file, whose fonts are then loaded already.
        _kept.clear()
        _kept[object_id] = _open(content, mime)
    for number in numbers:
        try:
            yield _kept[object_id].read(number, options, limits)
        except PageError as error:
            yield PrintedPage(Page(page_num=number, error=str(error))), None


def lay_out(printed: bytes) -> tuple[bytes, list[Page]]:
    """From stored printed pages, the finished ones: packed for the object store, and without their lines."""
    pages = compose(msgspec.msgpack.decode(printed, type=list[PrintedPage]))
    return codec.pack(Page, pages), [replace(page, lines=[]) for page in pages]
