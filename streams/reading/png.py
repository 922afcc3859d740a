"""PNG with ISA-L's deflate, which costs a tenth of what PyMuPDF's own encoder does."""

import struct
import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from isal import isal_zlib

STRIP = 32
"""Rows are compressed this many at a time."""

_COLOUR_TYPES = {1: 0, 3: 2}
_RAW = -15  # A deflate stream with no header or checksum.
_LAST_BLOCK = b"\x03\x00"  # An empty one.
_HISTORY = 16


def encode(pixels: np.ndarray, dpi: float) -> bytes:
    """Takes rows of grey or RGB pixels. Lossless."""
    height, width, channels = pixels.shape
    per_metre = min(round(dpi / 0.0254), 2**31 - 1)
    chunks = (
        _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[channels], 0, 0, 0)),
        _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)),
        _chunk(b"IDAT", b"".join(_compressed(pixels.reshape(height, -1)))),
        _chunk(b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))


def _compressed(rows: np.ndarray) -> Iterator[bytes]:
    """A zlib stream. ISA-L is poor at long white stretches, so a white strip that zlib packed once is spliced in.

    Started with no history, ISA-L hashes its own address, and one page in some hundreds gets other bytes each time.
    So the first strip is zlib's too, and each stretch of ISA-L's is given the end of the strip before it.
    """
    height, length = rows.shape
    buffer = np.zeros((STRIP, 1 + length), np.uint8)  # Each row opens with its filter: 0, none.
    spliced: bytes | None
    packer, checksum, history = None, 1, b""
    yield b"\x78\x01"
    for top in range(0, height, STRIP):
        strip = rows[top : top + STRIP]
        if len(strip) == STRIP and strip.min() == 255:
            plain, spliced = _white_strip(length)
        else:
            buffer[: len(strip), 1:] = strip
            plain = buffer[: len(strip)].data.cast("B")
            spliced = None if top else _by_zlib(plain, level=1)
        checksum = isal_zlib.adler32(plain, checksum)
        if spliced:
            yield packer.flush(isal_zlib.Z_SYNC_FLUSH) + spliced if packer else spliced
            packer, history = None, bytes(plain[-_HISTORY:])
        else:
            packer = packer or isal_zlib.compressobj(1, wbits=_RAW, zdict=history)
            yield packer.compress(plain)
    yield (packer.flush() if packer else _LAST_BLOCK) + struct.pack(">I", checksum)


def _by_zlib(plain: bytes | memoryview, level: int) -> bytes:
    packer = zlib.compressobj(level, wbits=_RAW)
    return packer.compress(plain) + packer.flush(zlib.Z_SYNC_FLUSH)


@lru_cache(maxsize=4)
def _white_strip(length: int) -> tuple[memoryview, bytes]:
    plain = (b"\0" + b"\xff" * length) * STRIP
    return memoryview(plain), _by_zlib(plain, level=6)
