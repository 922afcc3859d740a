"""Patterns that are compiled when they are first used. One with a class of Chinese characters takes milliseconds."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods. The functions of `re` do not take it, and it is not the `re` of its matches."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
