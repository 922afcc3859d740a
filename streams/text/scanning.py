"""Work on a long text, a window at a time. One call to `re` or `str` holds up every thread until it returns."""

import re
from collections.abc import Iterator, Mapping

_WINDOW = 100_000
_LONGEST_MATCH = 1000


def scan(pattern: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """As `finditer`."""
    while start < len(text):
        edge = start + _WINDOW
        for match in pattern.finditer(text, start, edge + _LONGEST_MATCH):
            if match.start() >= edge:
                break
            yield match
            start = match.end()
        start = max(start, edge)


def translated(text: str, table: Mapping[int, str]) -> str:
    return "".join([text[start : start + _WINDOW].translate(table) for start in range(0, len(text), _WINDOW)])
