"""Finds the citations in a text, in either language, with the law that each names."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from streams.structure.citations import chinese, english
from streams.structure.citations.addresses import Phrase
from streams.structure.citations.english_lists import is_quantity
from streams.structure.citations.laws import CODE
from streams.structure.citations.owners import Owner, Owners
from streams.structure.clause_ids import BARE
from streams.text.scanning import scan

_BEGINS = re.compile(
    rf"(?=[§第前上本该該同附])(?:§|(?P<chinese>{chinese.BEGINS}))|(?<![A-Za-z\d])(?=[\dA-EIPR-Ua-eipr-u])"
    rf"(?:{english.BEGINS}|(?:to|in|under) \u200e?(?P<part>)(?=\()"
    rf"|(?<![.,/$€£-])(?:(?P<code>{CODE}\s{{1,2}}(?=\d))|(?P<bare>\d{{1,4}}\.\d)))"
)
"""The look-aheads change nothing that it finds, and make it much quicker."""


class Cited(NamedTuple):
    phrase: Phrase
    owner: Owner | None
    is_bare: bool
    """No word says that it is a citation. It may be any number, as 6.4 may."""


def cited(text: str, owners: Owners, limit: Callable[[int], int]) -> Iterator[Cited]:
    """In order. `limit` gives the position that a citation from a given one cannot pass."""
    position = 0
    while begins := next(scan(_BEGINS, text, position), None):
        start, position = begins.start(), max(begins.end(), begins.start() + 1)
        end = limit(start)
        if begins["chinese"]:
            phrase = chinese.phrase_at(text, start, end)
        elif begins["code"]:
            phrase = english.phrase_at(text, begins.end(), end, "§")
        elif begins["bare"] or begins["part"] is not None:
            phrase = english.phrase_at(text, start if begins["bare"] else begins.end(), end, BARE)
        else:
            phrase = english.phrase_at(text, start, end)
        if not phrase or owners.around(phrase.items[0].start_pos):  # As the year in "Markets Regulations 2015".
            continue
        owner = owners.of(phrase, bool(begins["chinese"]))
        position = max(position, owner.end_pos if owner else phrase.end_pos)
        is_bare = bool(begins["bare"]) or begins["part"] is not None
        if not (is_bare and is_quantity(text, phrase.end_pos)):
            yield Cited(phrase, owner, is_bare)
