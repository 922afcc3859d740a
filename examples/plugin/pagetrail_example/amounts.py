"""An extractor: the sums in euros that a clause names."""

import re
from collections.abc import Iterator

from pagetrail.plugins import Passage, Statement


def find(chunk: Passage) -> Iterator[Statement]:
    for amount in re.finditer(r"EUR \d+(?:[,. ]\d{3})*(?:[.,]\d\d)?", chunk.content):
        yield Statement(None, "names the amount", amount[0], *amount.span(), is_value=True)
