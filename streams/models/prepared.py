"""Keeps what is made from a model's file, so that only the first process pays for making it."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from streams.models.hub import own_cache
from streams.names import digest


def prepared(source: Path, recipe: object, make: Callable[[], bytes]) -> bytes:
    """`recipe` must change whenever `make` does. A copy that is damaged or cannot be written only costs time."""
    status = source.stat()
    folder = own_cache()
    path = folder / digest(str(source.resolve()), status.st_size, status.st_mtime_ns, recipe)
    with suppress(OSError), path.open("rb") as file:
        checksum, content = file.read(4), file.read()
        if content and checksum == _checksum(content):
            return content
    content, draft = make(), folder / f"{uuid4().hex}.part"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(_checksum(content) + content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return content


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
