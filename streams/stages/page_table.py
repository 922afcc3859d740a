"""The page table: each page's text, marks and image, from when it is decoded until its document is chunked."""

from collections.abc import Iterable, MutableMapping

import msgspec

from streams.records import Page


class Entry(msgspec.Struct):
    page: Page
    """Without its lines."""
    layout_key: str
    """The object that has them."""


_decode = msgspec.json.Decoder(Entry).decode


class PageTable:
    """One run's view of the table. A crash may lose any of its entries."""

    def __init__(self, table: MutableMapping[str, bytes], run_id: str, page_count: int) -> None:
        self._table = table
        self._keys = [f"{run_id}/{number}" for number in range(1, page_count + 1)]

    def enter(self, pages: Iterable[Page], layout_key: str) -> None:
        for page in pages:
            entry = Entry(msgspec.structs.replace(page, lines=[]), layout_key)
            self._table[self._keys[page.page_num - 1]] = msgspec.json.encode(entry)

    def is_complete(self) -> bool:
        return all(key in self._table for key in reversed(self._keys))

    def entries(self) -> list[Entry]:
        return [_decode(self._table[key]) for key in self._keys]

    def clear(self) -> None:
        for key in self._keys:
            if key in self._table:
                del self._table[key]
