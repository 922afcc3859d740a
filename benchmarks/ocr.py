"""OCR's processor time on the corpus scans, and its errors on typed pages that are made to look scanned.

python -m benchmarks.ocr
"""

import io
import re
import time
import unicodedata
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image, ImageFilter
from rapidfuzz.distance import Levenshtein

from benchmarks import measure
from streams.flows import Decoder
from streams.reading.layout.printed import PrintedPage, bands
from streams.reading.paged import read_pages
from streams.settings import Limits

SCANS = {"pdf/scan_en_huck_finn.pdf": 1, "pdf/zh_gbt32905_scanned.pdf": 16}
TYPED = {
    "pdf/en_gdpr_council_2016.pdf": 120,
    "laws/my_contracts_act_1950.pdf": 30,
    "laws/uk_universal_credit_act_2025.pdf": 7,
    "laws/ke_employment_act.pdf": 20,
    "pdf/zh_civil_code_2020.pdf": 40,
    "pdf/zh_labor_contract_law_2012.pdf": 12,
    "pdf/zh_antimonopoly_law_2007_ownerpw.pdf": 4,
    "laws/zh_gbt5795_2006.pdf": 8,
}
"""One page of each."""

_QUOTES = str.maketrans("“”‘’", "\"\"''")


def read(name: str, content: bytes | Path, mime: str, number: int) -> PrintedPage:
    return next(read_pages(name, content, mime, range(number, number + 1), Decoder(), Limits()))[0]


def as_scanned(page: pymupdf.Page) -> bytes:
    """Crooked, blurred, noisy and compressed."""
    image = Image.open(io.BytesIO(page.get_pixmap(dpi=200, colorspace="gray").tobytes()))
    image = image.rotate(0.6, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.9))
    pixels = np.asarray(image) * 0.85 + 20 + np.random.default_rng(1).normal(0, 8, image.size[::-1])
    out = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(out, "JPEG", quality=50, dpi=(200, 200))
    return out.getvalue()


def characters(page: PrintedPage) -> str:
    text = "".join(piece.text for band in bands(page.pieces) for piece in band)
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).translate(_QUOTES)


def main() -> None:
    corpus = measure.corpus()
    for name, number in TYPED.items():
        typed = characters(read(name, corpus / name, "application/pdf", number))
        scan, began = as_scanned(pymupdf.open(corpus / name)[number - 1]), time.process_time()
        errors = Levenshtein.distance(typed, characters(read(f"{name} scanned", scan, "image/jpeg", 1)))
        print(f"{name}: {errors} errors in {len(typed)} characters, {time.process_time() - began:.1f} s", flush=True)
    for name, count in SCANS.items():
        began = time.process_time()
        total = sum(len(characters(read(name, corpus / name, "application/pdf", n))) for n in range(1, count + 1))
        print(f"{name}: {total} characters, {(time.process_time() - began) / count:.1f} s a page", flush=True)


if __name__ == "__main__":
    main()
