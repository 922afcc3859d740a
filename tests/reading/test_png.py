import io
import zlib

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from isal import isal_zlib
from PIL import Image

from streams.reading import png
from tests.support.printing import Book


@given(
    st.lists(st.tuples(st.booleans(), st.integers(1, 90)), min_size=1, max_size=8),
    st.integers(1, 700),
    st.sampled_from([1, 3]),
)
def test_any_mix_of_white_and_ink_comes_back_exactly(stretches, width, channels):
    ink = np.random.default_rng(0).choice([0, 255], (1, width, channels)).astype(np.uint8)
    pixels = np.concatenate([(ink | 255 * is_white).repeat(rows, 0) for is_white, rows in stretches])
    encoded = png.encode(pixels, 200)
    assert np.array_equal(np.atleast_3d(Image.open(io.BytesIO(encoded))), pixels)
    # Pillow does not check the stream's own checksum; zlib does.
    assert len(zlib.decompress(encoded[encoded.index(b"IDAT") + 4 : -16])) == pixels.size + len(pixels)


def test_a_nearly_empty_page_in_colour_is_hardly_larger_than_pymupdf_makes_it():
    pixmap = Book().sheet().put(72, 72, "Closed on Sundays", color=(1, 0, 0)).page.get_pixmap(dpi=200)
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
    assert len(png.encode(pixels, 200)) < 1.5 * len(pixmap.tobytes())


def test_equal_pixels_give_equal_bytes_wherever_in_memory_they_are_packed():
    pixels, in_the_way, encoded = np.random.default_rng(1).choice(np.uint8([0, 255]), (64, 100, 1)), [], set()
    for _ in range(3000):
        in_the_way.append(isal_zlib.compressobj(1))
        encoded.add(png.encode(pixels, 72))
    assert len(encoded) == 1
