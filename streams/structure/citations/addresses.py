"""Where a citation points within a law, and what the grammars read from a text."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from streams.structure.clause_ids import (
    ANNEX_WORDS,
    BARE,
    CHINESE_LEVELS,
    DIVISION_WORDS,
    TIAO,
    ClauseId,
    Division,
    id_at,
)
from streams.structure.provisions.markers import readings
from streams.text.numerals import chinese, roman

RECITAL = "recital"
LONGEST_RANGE = 200
"""Of a longer range, only the two ends are kept."""


class Address(Struct, frozen=True, omit_defaults=True):
    head: str = ""
    """As it is cited: Article 6, 第三十九条, Annex III. Empty in "paragraph 1", which depends on where it stands."""
    word: str = ""
    """What the head is, in lower case: article, section, recital, chapter. Empty for a bare number."""
    number: str = ""
    """The head's number, alike in every style."""
    parts: tuple[str, ...] = ()
    """The markers below the head, without brackets. A 款 that is not named is an empty one."""
    within: "Address | None" = None
    """The chapter in "Chapter III, Section 2"."""

    @classmethod
    def of_clause(cls, clause: ClauseId, parts: tuple[str, ...] = ()) -> "Address":
        return cls(clause.text, clause.style.lower(), clause.key, parts)

    @classmethod
    def of_division(cls, division: Division) -> "Address":
        return cls(division.text, division.word, division.number)

    @property
    def is_clause(self) -> bool:
        """A section counts as one, though in a European act it is a heading."""
        return bool(self.head) and (self.word == "section" or self.word not in (RECITAL, *ANNEX_WORDS, *DIVISION_WORDS))

    @property
    def head_key(self) -> str:
        """As `Provision.key` has it."""
        return self.number.replace(".", "/") if self.is_clause else f"{self.word}/{self.number}"

    @property
    def head_keys(self) -> list[str]:
        """With the other keys that a law may have for it, since some call a heading a section or a clause a chapter."""
        others = {"section": [f"section/{self.number}"], "chapter": [self.number], "part": [self.number]}
        only = [f"{self.word}/", f"{self.word}/1"] if self.word in ANNEX_WORDS and self.number in ("", "1") else []
        return [self.head_key, *others.get(self.word, only)]

    @property
    def key(self) -> str:
        """Where no law is at hand to tell, a 款 that is not named is taken for the first."""
        return "/".join((self.head_key, *[part or "1" for part in self.parts]))

    @property
    def pinpoint(self) -> str:
        if self.word == TIAO and all(part.isdecimal() for part in self.parts if part):
            levels = zip(self.parts, CHINESE_LEVELS, strict=False)
            return self.head + "".join(f"第{chinese(int(part))}{level}" for part, level in levels if part)
        own = self.head + "".join(f" {part}" if part.startswith("“") else f"({part})" for part in self.parts)
        if self.within and self.within.head.startswith("第"):
            return self.within.pinpoint + own
        return f"{self.within.pinpoint}, {own}" if self.within else own


class Reference(Struct, kw_only=True, omit_defaults=True):
    """One target of a citation, as the text gives it. Another law's provision is looked up when this is read."""

    start_pos: int
    end_pos: int
    provision_id: str | None = None
    """The smallest provision that holds the words."""
    law: str | None = None
    """As the text names it, with "that Directive" spelt out. None for the document itself."""
    law_keys: tuple[str, ...] = ()
    """Of that name, and of the others that the text gives the same law."""
    address: Address | None = None
    """None for a whole law."""
    target_id: str | None = None
    """The provision or division that it names in the document itself. None if the document lacks it."""


class Item(NamedTuple):
    """One member of a list of citations."""

    address: Address
    start_pos: int
    end_pos: int
    ends_range: bool = False
    """It is the 15 in "Articles 12 to 15"."""


Anchor = Literal["", "law", "clause", "paragraph", "definition", "cited", "paragraphs before", "clauses before"]


class Phrase(NamedTuple):
    """Citations that stand together, and so belong to one law."""

    start_pos: int
    end_pos: int
    items: list[Item]
    anchor: Anchor = ""
    """What they are counted from: this law, this clause, the clause that was cited last, and so on."""
    unit: str = ""
    """What an address with no head calls its first part, such as "paragraph"."""
    reach: int = 1
    """How many paragraphs or clauses before."""
    term: str = ""
    """In "paragraph (1) of the definition of health plan in …", the words that begin with the term."""


def top_key(key: str) -> str:
    """What the catalog lists a provision under: 6 for 6/1/f, 164 for 164/512, and annex/3 for annex/3/1."""
    parts = key.split("/")
    return "/".join(parts[: 2 if parts[0].isalpha() else 1])


def spelt_out(items: Sequence[Item]) -> Iterator[Address]:
    for index, item in enumerate(items):
        if item.ends_range and index:
            yield from between(items[index - 1].address, item.address)
        yield item.address


def between(first: Address, last: Address) -> Iterator[Address]:
    """What a range holds besides its ends, as far as the numbers alone tell."""
    if first.head == last.head and first.parts and last.parts and first.parts[:-1] == last.parts[:-1]:
        for label in _labels_between(first.parts[-1], last.parts[-1]):
            yield replace(first, parts=(*first.parts[:-1], label))
        return
    (above, _, low), (same, _, high) = first.number.rpartition("."), last.number.rpartition(".")
    if above != same or not (low.isdecimal() and high.isdecimal()) or int(high) - int(low) > LONGEST_RANGE:
        return
    for each in range(int(low) + 1, int(high)):
        number = f"{above}.{each}" if above else str(each)
        yield Address(_head_like(first, number), first.word, number, (), first.within)


def _head_like(model: Address, number: str) -> str:
    if model.head.startswith("第"):
        clause = id_at(f"第{number}条")
        return clause.id.text[:-1] + model.head[-1] if clause else number
    word, _, written = model.head.rpartition(" ")
    return f"{word} {roman(int(number)) if written.isalpha() else number}" if model.word != BARE else number


def _labels_between(first: str, last: str) -> list[str]:
    if not (first and last):
        return []
    pairs = [(a, b) for a in readings(first) for b in readings(last) if a.style == b.style and a.number < b.number]
    if not pairs:
        return []
    low, high = min(pairs, key=lambda pair: pair[1].number - pair[0].number)
    numbers = range(low.number + 1, high.number) if high.number - low.number <= LONGEST_RANGE else ()
    style = low.style.strip("()")
    if style in ("a", "A"):
        return [chr(ord(style) + (number - 1) % 26) * (1 + (number - 1) // 26) for number in numbers]
    if style in ("i", "I"):
        return [roman(number) if style == "I" else roman(number).lower() for number in numbers]
    return [str(number) for number in numbers] if style == "1" else []
