"""Files, folders and S3 prefixes as sources of documents: what is in them now, what changed, and what has gone."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from streams.documents.sources import Upload
from streams.documents.view import View
from streams.errors import BadInput, NotFound, UsageError
from streams.names import printable
from streams.reading.kinds import is_clutter
from streams.services import Services
from streams.stores.buckets import Address, Listed


class Found(NamedTuple):
    origin: str
    version: object
    """Differs after the file is written to."""
    file: Path | Listed

    def upload(self) -> Upload:
        """That of an object has no content yet."""
        if isinstance(self.file, Path):
            return Upload(self.file.name, self.file, self.origin)
        return Upload(printable(self.file.address.key.rpartition("/")[2]), b"", self.origin)


def origin_of(path: Path) -> str:
    """The same for every way of naming the folder, while a linked file keeps its own name."""
    return (path.resolve() if path.is_dir() else path.parent.resolve() / path.name).as_uri()


def _found(path: Path, origin: str) -> Found:
    with suppress(OSError):  # A broken link fails later, by itself.
        return Found(origin, ((stat := path.stat()).st_size, stat.st_mtime_ns), path)
    return Found(origin, None, path)


def _refuse(error: OSError) -> None:
    raise UsageError(f"Cannot list {error.filename}: {error.strerror}.")


def _walk(path: Path) -> Iterator[Found]:
    if not path.exists():
        raise UsageError(f"There is no file or folder {path}.")
    if not path.is_dir():
        if not path.is_file():
            raise UsageError(f"{path} is a pipe or a device. Save its content as a file first.")
        yield _found(path, origin_of(path))
        return
    for folder, folders, names in os.walk(path.resolve(), onerror=_refuse):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for file in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
            if file.is_file() or not file.exists():
                yield _found(file, file.as_uri())


_IN_DATA_FOLDER = ("objects/", "index/", "pagetrail.db")
"""Passed over, since the data folder may lie inside one that is fed."""


class Feed:
    def __init__(self, services: Services, paths: Sequence[str | Path]) -> None:
        self._services = services
        self._places = [Address.parse(str(path)) if str(path).startswith("s3://") else Path(path) for path in paths]

    async def _objects(self, prefix: Address) -> AsyncIterator[Found]:
        buckets = self._services.stores.buckets
        try:
            async for listed in buckets.list(prefix):
                below = listed.address.key[prefix.key.rfind("/") + 1 :].split("/")
                if below[-1] and not any(map(is_clutter, below)) and not buckets.is_own(listed.address):
                    yield Found(str(listed.address), listed.etag, listed)
        except (BadInput, NotFound) as error:
            raise UsageError(str(error)) from error

    async def listing(self) -> dict[str, Found]:
        """By origin. Raises UsageError if any place cannot be listed whole, so that nothing is taken for gone."""
        home = self._services.settings.home.resolve().as_uri()
        own = tuple(f"{home}/{name}" for name in _IN_DATA_FOLDER)
        found: dict[str, Found] = {}
        for place in self._places:
            if isinstance(place, Path):
                files = await asyncio.to_thread(list, _walk(place))
                found |= {each.origin: each for each in files if not each.origin.startswith(own)}
            else:
                found |= {each.origin: each async for each in self._objects(place)}
        return found

    async def only(self) -> Found:
        """The one file that the one place names. Raises UsageError."""
        (place,) = self._places
        found = await self.listing() if not (isinstance(place, Path) and place.is_dir()) else {}
        if exact := found.get(origin_of(place) if isinstance(place, Path) else str(place)):
            return exact
        raise UsageError(f"{place} is not one file. `add_all` takes folders and prefixes.")

    async def gone(self, view: View, present: dict[str, Found]) -> list[str]:
        """The ids of the documents that came from these folders and prefixes and are there no more."""
        roots = tuple(
            origin_of(place).rstrip("/") + "/" if isinstance(place, Path) else str(place) for place in self._places
        )
        origins = {doc_id: entry.latest.origin or "" async for doc_id, entry in view.entries()}
        return [doc_id for doc_id, origin in origins.items() if origin.startswith(roots) and origin not in present]


class Watcher:
    """Tells which files to take next, from one listing to the following."""

    def __init__(self, taken: dict[str, Found]) -> None:
        self._taken = {origin: found.version for origin, found in taken.items()}
        self._last = taken

    def settled(self, listing: dict[str, Found]) -> list[Found]:
        """Those that are new or changed, and were the same in the last listing: one may still be being written."""
        still = [
            found
            for origin, found in listing.items()
            if origin in self._last and self._last[origin].version == found.version
        ]
        due = [
            found for found in still if found.origin not in self._taken or self._taken[found.origin] != found.version
        ]
        self._taken = {origin: version for origin, version in self._taken.items() if origin in listing}
        self._taken |= {found.origin: found.version for found in due}
        self._last = listing
        return due
