"""The page table as a Faust table on RocksDB."""

import fcntl
import itertools
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path

import faust

from streams.engine.kafka.topics import CHANGELOG
from streams.errors import Unavailable
from streams.settings import Settings


@contextmanager
def own_folder(settings: Settings) -> Iterator[Path]:
    """The first folder that no other worker holds. A worker that restarts finds its table again."""
    parent = settings.home / "tables"
    parent.mkdir(parents=True, exist_ok=True)
    for number in itertools.count():
        folder = parent / f"{settings.kafka.prefix}{CHANGELOG}-{number}"
        with Path(f"{folder}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield folder
            return


class FaustPages(MutableMapping[str, bytes]):
    """The table is only a cache, so a fault in it is an outage and never the fault of a document."""

    def __init__(self, app: faust.App, prefix: str) -> None:
        self.fault: Exception | None = None
        app.boot_strategy.enable_kafka_producer = True
        changelog = app.topic(prefix + CHANGELOG, key_type=bytes, value_type=bytes, acks=False, allow_empty=True)
        self._table = app.Table(
            CHANGELOG,
            store="rocksdb:pages",  # A URL with no path counts as none, and Faust would keep the table in memory.
            key_type=bytes,
            value_type=bytes,
            changelog_topic=changelog,
            options={"write_buffer_size": 4 * 2**20, "block_cache_size": 8 * 2**20, "max_open_files": 64},
        )

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except KeyError:
            raise
        except Exception as error:  # RocksDB raises plain Exceptions.
            self.fault = error
            raise Unavailable("The page table", error) from error

    def __getitem__(self, key: str) -> bytes:
        with self._guarded():
            return self._table[key]

    def __setitem__(self, key: str, value: bytes) -> None:
        with self._guarded():
            self._table[key] = value

    def __delitem__(self, key: str) -> None:
        with self._guarded():
            del self._table[key]

    def __iter__(self) -> Iterator[str]:
        return (key.decode() for key in self._table)

    def __len__(self) -> int:
        return len(self._table)
