"""An embedding model that counts runs of three letters. It knows spelling, and nothing of meaning."""

import zlib
from collections.abc import Sequence

import numpy as np

from pagetrail.plugins import Embeddings

SIZE = 512


def _counts(text: str) -> np.ndarray:
    places = [zlib.crc32(text[at : at + 3].encode()) % SIZE for at in range(len(text) - 1)]
    return np.bincount(places, minlength=SIZE).astype(np.float32)


class Trigrams:
    query_prefix = passage_prefix = ""
    scripts = None

    def __init__(self, settings: Embeddings) -> None: ...

    def unrelated_cosine(self) -> float:
        return 0.1

    def load(self) -> None: ...

    def embed_all(self, texts: Sequence[str], prefix: str) -> list[np.ndarray]:
        return [_counts(f" {prefix}{text} ".casefold()) for text in texts]

    def close(self) -> None: ...
