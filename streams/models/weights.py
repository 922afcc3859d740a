"""A safetensors file, mapped. Its own library copies what it reads, and gives NumPy no bfloat16."""

import json
from pathlib import Path
from types import EllipsisType

import numpy as np

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    def __init__(self, path: Path) -> None:
        file = np.asarray(np.memmap(path, np.uint8, "r"))
        start = 8 + int.from_bytes(file[:8].tobytes(), "little")
        header = json.loads(file[8:start].tobytes())
        self._tensors = {name.removeprefix("bert.").removeprefix("roberta."): each for name, each in header.items()}
        self._data = file[start:]

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def read(self, name: str, rows: np.ndarray | EllipsisType = ...) -> np.ndarray:
        """In 32 bits. Only the rows that are asked for leave the disk."""
        tensor = self._tensors[name]
        stored = self._data[slice(*tensor["data_offsets"])].view(_STORED_AS[tensor["dtype"]])
        chosen = stored.reshape(tensor["shape"])[rows]
        if tensor["dtype"] == "BF16":  # The upper half of a float.
            return np.left_shift(chosen, 16, dtype=np.uint32).view(np.float32)
        return chosen.astype(np.float32)
