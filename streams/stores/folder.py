"""Objects as files in a folder."""

import asyncio
import errno
import os
import shutil
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from streams.errors import DiskFull, NotFound

_BUFFER = 2**16


class FolderObjects:
    def __init__(self, root: Path) -> None:
        self._root = root

    def _path(self, key: str) -> Path:
        if key.startswith("/") or ".." in key.split("/"):
            raise NotFound(f"{key} is not an object key.")
        return self._root / key

    def _existing(self, key: str) -> Path:
        if not (path := self._path(key)).is_file():
            raise NotFound(f"There is no object {key}.")
        return path

    async def put(self, key: str, content: bytes | Path) -> None:
        try:
            await asyncio.to_thread(_write, self._path(key), content)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise DiskFull(self._root) from error
            raise

    async def get(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        with self._existing(key).open("rb") as file:
            file.seek(start)
            return file.read(-1 if end is None else end - start)

    @asynccontextmanager
    async def as_file(self, key: str) -> AsyncIterator[Path]:
        yield self._existing(key)

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        for path in sorted(self._path(prefix).rglob("*")):
            if path.is_file():
                yield path.relative_to(self._root).as_posix()

    async def delete(self, key: str) -> None:
        path = self._path(key)
        with suppress(FileNotFoundError):
            if key.endswith("/"):
                await asyncio.to_thread(shutil.rmtree, path)
            else:
                shutil.rmtree(_drafts(path), ignore_errors=True)
                path.unlink()

    def address(self, key: str) -> str:
        return str(self._path(key))


def _drafts(path: Path) -> Path:
    """Where copies of a file grow, so that deleting its key also finds one that a crash cut short."""
    return path.with_name(f".{path.name}.drafts")


def _create(draft: Path) -> BinaryIO:
    """Each call to the system hands the interpreter to another thread, so the usual case takes few."""
    try:
        return open(draft, "wb", _BUFFER)
    except FileNotFoundError:
        draft.parent.mkdir(parents=True, exist_ok=True)
        return open(draft, "wb", _BUFFER)


def _write(path: Path, content: bytes | Path) -> None:
    folder = _drafts(path) if isinstance(content, Path) else path.parent
    draft = folder / f".{uuid.uuid4().hex}"
    try:
        with _create(draft) as file:
            if isinstance(content, Path):
                with content.open("rb") as source:
                    shutil.copyfileobj(source, file)
            else:
                file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    finally:
        if isinstance(content, Path):
            with suppress(OSError):
                folder.rmdir()
    parent = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)
