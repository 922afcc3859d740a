"""A broker takes any bytes as a header's name, but aiokafka raises on one that is not UTF-8, at every fetch again."""

from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record.default_records import DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords, _MemoryRecordsPy


class _ForgivingBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        part = super().__getitem__(index)
        return _ForgivingBytes(part) if isinstance(index, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _ForgivingBatch(_DefaultRecordBatchPy):
    _buffer: bytearray

    def _maybe_uncompress(self) -> None:
        super()._maybe_uncompress()
        self._buffer = _ForgivingBytes(self._buffer)


class _ForgivingRecords(_MemoryRecordsPy):
    def next_batch(self) -> Any:
        data = self._next_slice
        if isinstance(batch := super().next_batch(), DefaultRecordBatch):
            return _ForgivingBatch(data)
        return batch


def _read(data: bytes) -> Any:
    """The fast reader, unless a trial shows that it would raise."""
    trial = MemoryRecords(data)
    try:
        while trial.has_next():
            for _ in trial.next_batch() or ():
                pass
    except UnicodeDecodeError:
        return _ForgivingRecords(data)
    return MemoryRecords(data)


def forgive_header_names() -> None:
    """For every consumer in this process: such a name gets replacement characters, and its partition moves on."""
    fetcher.MemoryRecords = _read
