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


def encode(pixels: np.ndarray, dpi: float) -> bytes:
    """Takes rows of grey or RGB pixels. Lossless."""
    height, width, channels = pixels.shape
    per_metre = min(round(dpi / 0.0254), 2**31 - 1)
    chunks = (
        _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[channels], 0, 0, 0)),
        _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)),
        _chunk(b"IDAT", _agreed(pixels.reshape(height, -1))),
        _chunk(b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))


def _agreed(rows: np.ndarray) -> bytes:
    """ISA-L hashes its own address, so one page in some hundreds gets other bytes, and with them another MD5.

    Packers that live at once have different addresses, and what two of them give is the usual result.
    """
    results: dict[bytes, object] = {}
    while True:
        packer = isal_zlib.compressobj(1, wbits=_RAW)
        if (packed := b"".join(_compressed(rows, packer))) in results:
            return packed
        results[packed] = packer


def _compressed(rows: np.ndarray, packer: "isal_zlib.Compress") -> Iterator[bytes]:
    """A zlib stream. ISA-L is poor at long white stretches, so a white strip that zlib packed once is spliced in."""
    height, length = rows.shape
    buffer = np.zeros((STRIP, 1 + length), np.uint8)  # Each row opens with its filter: 0, none.
    checksum, is_flushed = 1, True
    yield b"\x78\x01"
    for top in range(0, height, STRIP):
        strip = rows[top : top + STRIP]
        if len(strip) == STRIP and strip.min() == 255:
            plain, packed = _white_strip(length)
            if not is_flushed:
                yield packer.flush(isal_zlib.Z_FULL_FLUSH)  # What follows must not refer back across the splice.
            is_flushed = True
        else:
            buffer[: len(strip), 1:] = strip
            plain = buffer[: len(strip)].data.cast("B")
            packed, is_flushed = packer.compress(plain), False
        checksum = isal_zlib.adler32(plain, checksum)
        yield packed
    yield packer.flush() + struct.pack(">I", checksum)


@lru_cache(maxsize=4)
def _white_strip(length: int) -> tuple[memoryview, bytes]:
    plain, packer = (b"\0" + b"\xff" * length) * STRIP, zlib.compressobj(wbits=_RAW)
    return memoryview(plain), packer.compress(plain) + packer.flush(zlib.Z_FULL_FLUSH)
