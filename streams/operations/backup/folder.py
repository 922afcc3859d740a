"""What a backup's folder holds.

backup.json   its format version and totals; written last, so a folder without it is unfinished
items         the catalog's entries, facts, rows and vectors, one after another, each with its length
objects/      the objects, by their keys
"""

import errno
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from streams.catalog.entries import Run
from streams.errors import DiskFull, UsageError
from streams.records import Metadata, Row, RowSchema, Scope, Triple
from streams.stores.folder import FolderObjects
from streams.stores.vectors import Kind

FORMAT = 1


class Backup(Struct, kw_only=True):
    format: int = FORMAT
    id: str
    taken_at: int
    documents: int = 0
    objects: int = 0
    checksum: int = 0
    """The CRC-32 of `items`."""
    warnings: list[str] = []


class Entries(Struct, tag=True):
    table: str
    partition: str
    values: dict[str, bytes]


class Facts(Struct, tag=True):
    metadata: Metadata
    index: int
    triples: list[Triple]


class RunRows(Struct, tag=True):
    metadata: Metadata
    index: int
    schema: RowSchema
    rows: list[Row]


class Vector(Struct, array_like=True):
    id: str
    payload: str
    values: bytes
    """Little-endian, in single precision."""


class Vectors(Struct, tag=True):
    metadata: Metadata
    kind: Kind
    model: str
    vectors: list[Vector]


class Object(Struct, tag=True):
    key: str
    size: int


class Document(Struct, tag=True):
    """Stands after all that it names."""

    scope: Scope
    doc_id: str
    entry: bytes


class Unfinished(Struct, tag=True):
    """A run that began or was let go while the backup was taken. Some of its index entries may have been copied."""

    run: Run


Item = Entries | Facts | RunRows | Vectors | Object | Document | Unfinished


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.objects = FolderObjects(path / "objects")

    @contextmanager
    def writing(self, backup: Backup) -> Iterator[Callable[[Item], None]]:
        def write(item: Item) -> None:
            data = msgspec.msgpack.encode(item)
            file.write(data := len(data).to_bytes(4) + data)
            backup.checksum = zlib.crc32(data, backup.checksum)

        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(self.path.iterdir()):
                raise UsageError(f"{self.path} is not empty. A backup needs a new folder.")
            with (self.path / "items").open("wb") as file:
                yield write
                file.flush()
                os.fsync(file.fileno())
            (self.path / "backup.json").write_bytes(msgspec.json.format(msgspec.json.encode(backup)))
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise DiskFull(self.path) from error
            raise UsageError(f"Cannot write to {self.path}: {error.strerror}.") from error

    def items(self) -> Iterator[Item]:
        with (self.path / "items").open("rb") as file:
            while length := file.read(4):
                yield msgspec.msgpack.decode(file.read(int.from_bytes(length)), type=Item)

    def checked(self) -> Backup:
        """Raises UsageError unless the folder holds a whole backup that this release can read."""
        try:
            backup, checksum = msgspec.json.decode((self.path / "backup.json").read_bytes(), type=Backup), 0
            if backup.format > FORMAT:
                raise UsageError(
                    f"{self.path} has format version {backup.format}, and this release reads up to {FORMAT}."
                )
            with (self.path / "items").open("rb") as file:
                while block := file.read(2**20):
                    checksum = zlib.crc32(block, checksum)
            if checksum != backup.checksum:
                raise UsageError(f"The backup in {self.path} is damaged: its file `items` has changed.")
            for item in self.items():
                if isinstance(item, Object) and Path(self.objects.address(item.key)).stat().st_size != item.size:
                    raise UsageError(f"The backup in {self.path} is damaged: objects/{item.key} has changed.")
        except OSError as error:
            raise UsageError(f"{self.path} holds no whole backup: it lacks {error.filename}.") from error
        except msgspec.DecodeError as error:
            raise UsageError(f"The backup in {self.path} is damaged: backup.json cannot be read.") from error
        return backup
