"""An embedding model that counts runs of three letters. It knows spelling, and nothing of meaning."""

import zlib

import numpy as np

from pagetrail.plugins import Embeddings

SIZE = 512


class Trigrams:
    query_prefix = passage_prefix = ""
    scripts = None

    def __init__(self, settings: Embeddings) -> None: ...

    def unrelated_cosine(self) -> float:
        return 0.1

    def load(self) -> None: ...

    def embed(self, text: str, prefix: str) -> np.ndarray:
        padded = f" {prefix}{text} ".casefold()
        places = [zlib.crc32(padded[at : at + 3].encode()) % SIZE for at in range(len(padded) - 1)]
        return np.bincount(places, minlength=SIZE).astype(np.float32)

    def close(self) -> None: ...
