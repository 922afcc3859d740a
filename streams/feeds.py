"""Files, folders and S3 prefixes as sources of documents: what is in them now, what changed, and what has gone."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from streams.documents.sources import Upload
from streams.documents.status import Status
from streams.errors import BadInput, NotFound, UsageError
from streams.flows import Flow
from streams.names import scope_key
from streams.pipeline import Pipeline
from streams.reading.kinds import is_clutter
from streams.records import Scope
from streams.stores.buckets import Address, Listed


class Found(NamedTuple):
    origin: str
    version: object
    """Differs after the file is written to."""
    file: Path | Listed


def _origin(path: Path) -> str:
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
        yield _found(path, _origin(path))
        return
    for folder, folders, names in os.walk(path.resolve(), onerror=_refuse):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for file in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
            if file.is_file() or not file.exists():
                yield _found(file, file.as_uri())


class Feed:
    def __init__(self, pipeline: Pipeline, scope: Scope, paths: Sequence[str], password: str | None = None) -> None:
        self._pipeline = pipeline
        self._scope = scope
        self._password = password
        self._places = [Address.parse(path) if path.startswith("s3://") else Path(path) for path in paths]

    async def _objects(self, prefix: Address) -> AsyncIterator[Found]:
        buckets = self._pipeline.services.stores.buckets
        try:
            async for listed in buckets.list(prefix):
                below = listed.address.key[prefix.key.rfind("/") + 1 :].split("/")
                if below[-1] and not any(map(is_clutter, below)) and not buckets.is_own(listed.address):
                    yield Found(str(listed.address), listed.etag, listed)
        except (BadInput, NotFound) as error:
            raise UsageError(str(error)) from error

    async def listing(self) -> dict[str, Found]:
        """By origin. Raises UsageError if any place cannot be listed whole, so that nothing is taken for gone."""
        home = self._pipeline.services.settings.home.resolve().as_uri()
        own = (f"{home}/objects/", f"{home}/pagetrail.db")  # The data folder may lie inside one that is fed.
        found: dict[str, Found] = {}
        for place in self._places:
            if isinstance(place, Path):
                files = await asyncio.to_thread(list, _walk(place))
                found |= {each.origin: each for each in files if not each.origin.startswith(own)}
            else:
                found |= {each.origin: each async for each in self._objects(place)}
        return found

    async def ingest(self, found: Found, flow: Flow, doc_id: str | None = None) -> Status:
        if isinstance(found.file, Path):
            upload = Upload(found.file.name, found.file, found.origin, password=self._password)
            return await self._pipeline.ingest(self._scope, upload, flow, doc_id)
        return await self._pipeline.ingest_object(self._scope, found.file, flow, doc_id, self._password)

    async def prune(self, present: dict[str, Found]) -> AsyncIterator[str]:
        """Deletes the documents that came from these folders and prefixes and are there no more. Yields their ids."""
        roots = tuple(
            _origin(place).rstrip("/") + "/" if isinstance(place, Path) else str(place) for place in self._places
        )
        async for doc_id, entry in self._pipeline.services.catalog.documents.scan(scope_key(self._scope)):
            origin = entry.wanted and entry.wanted.origin
            if origin and origin.startswith(roots) and origin not in present:
                with suppress(NotFound):
                    await self._pipeline.delete(self._scope, doc_id)
                    yield doc_id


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
