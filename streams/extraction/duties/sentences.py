"""A text as sentences, each with the list that it opens."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from streams.extraction.patterns.prose import ITEM, Prose, Span

_BRACKETED = re.compile(r"[(（](?:[^()（）\n]|[(（][^()（）\n]{0,60}[)）]){8,400}+(?=[)）])")
_MARKER = re.compile(rf" ?(?:{ITEM}|\d{{1,2}}[.、．](?!\d))")
_LEADS_IN = re.compile(
    r"(?:[:：—–]|[ a-z]-|,|\b(?:shall|must|may|not|to|if|where|unless|that|of|for|be)|as follows\.) ?$"
)
_STANDS_ALONE = re.compile(r"For (?:the )?purposes|Notwithstanding|(?:The|An?) [^,;:]{1,80} (?:shall|must|may) ")
_ONLY_A_LABEL = re.compile(r"(?:\d{1,3}\.){1,4}[a-z]{1,4}(?:\.[a-z]{1,4})?\n")
_GOES_ON = re.compile(r"(?:[;；,]|[;,] (?:and|or))\s*$")
_DEEPEST = 12


class Part(NamedTuple):
    """A provision, as far as sentences need to know it."""

    start: int
    end: int
    depth: int
    words: int
    """Where its words begin, behind its number and heading."""
    is_item: bool


@dataclass
class Sentence:
    start: int
    end: int
    opens: bool = False
    """It is the first of its paragraph or item."""
    items: list[list["Sentence"]] = field(default_factory=list)
    """The sentences of each item of its list."""
    closing: Span | None = None
    """The words that go on after the list."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def list_end(self) -> int:
        return self.items[-1][-1].whole_end if self.items else self.end

    @property
    def whole_end(self) -> int:
        return self.closing[1] if self.closing else self.list_end


class _Block(NamedTuple):
    start: int
    end: int
    depth: int
    is_item: bool


def without_asides(text: str) -> str:
    """Of the same length, with what stands in brackets blanked: it has no bearing on the build of its sentence."""
    return _BRACKETED.sub(lambda aside: aside[0][0].ljust(len(aside[0]), "_"), text)


def _style(marker: str, open_styles: Sequence[str]) -> str:
    """(i) is a letter only in a list of letters that has come as far as (h)."""
    name = marker.strip(" ()（）.、．")
    if re.fullmatch("[ivx]+", name) and f"a{chr(ord(name[0]) - 1)}" not in open_styles:
        return "i"
    if name.isascii() and name.isalpha():
        return ("a" if name.islower() else "A") + name[0]
    return ("1" if "(" in marker or "（" in marker else ".") if name.isdigit() else "一" if name.isalpha() else "-"


def _blocks(text: str, parts: Sequence[Part]) -> Iterator[_Block]:
    """Each line, cut at the edges of provisions. Where the tree knows no items, their markers' styles nest them."""
    starts, ends = {part.start for part in parts}, {min(part.end + 1, len(text)) for part in parts}
    words = 0
    cuts = sorted({0, len(text), *starts, *ends, *(line.end() for line in re.finditer("\n", text))})
    ordered, around, styles, entered = sorted(parts, key=lambda part: (part.start, part.depth)), list[Part](), [""], 0
    for start, end in pairwise(cuts):
        upto = bisect_right(ordered, start, lo=entered, key=lambda part: part.start)
        around, entered = [part for part in (*around, *ordered[entered:upto]) if part.end > start], upto
        marker = _MARKER.match(text, start, end)
        if start in starts or not marker:
            styles = []
        else:
            style = _style(marker[0], styles)
            level = next((at for at, each in enumerate(styles) if each[:1] == style[0]), len(styles))
            styles = [*styles[:level], style]
        words = max([words, start, *[part.words for part in around]])
        if text[start:end].strip() and not _ONLY_A_LABEL.fullmatch(text, start, end):
            is_item = marker is not None or (start in starts and bool(around) and around[-1].is_item)
            yield _Block(min(words, end), end, (around[-1].depth if around else 0) + len(styles), is_item)


class _Reader:
    def __init__(self, prose: Prose, text: str, parts: Sequence[Part]) -> None:
        self._prose, self._text = prose, text
        self._blocks = [*_blocks(text, parts)]
        self._at = 0

    def all(self) -> Iterator[Sentence]:
        while self._at < len(self._blocks):
            yield from self._block(0)

    def _next(self) -> _Block | None:
        return self._blocks[self._at] if self._at < len(self._blocks) else None

    def _split(self, block: _Block) -> list[Sentence]:
        found, start = list[Sentence](), block.start
        while (start := self._prose.after_numbering(start)) < block.end:
            end = self._prose.full_stop(start, block.end, self._text)
            if end > start:
                found.append(Sentence(start, min(end + 1, block.end) - (self._text[end : end + 1] == "\n"), not found))
            start = end + 1
        return found

    def _block(self, nesting: int) -> list[Sentence]:
        """The next block's sentences. The last takes the blocks of its list with it."""
        block = self._blocks[self._at]
        self._at += 1
        found, first = self._split(block), self._next()
        if found and first and not first.is_item and self._text[found[-1].end - 1] in ":：—":
            self._unmarked_list(found[-1], block.depth)
        if not (found and first and first.is_item and first.depth >= block.depth + block.is_item):
            return found
        last = found[-1]
        if nesting < _DEEPEST and _LEADS_IN.search(self._text, max(last.start, last.end - 12), last.end):
            self._list(last, first.depth, nesting + 1)
        return found + self._closing(last, block)

    def _list(self, lead_in: Sentence, depth: int, nesting: int) -> None:
        while (block := self._next()) and (block.depth > depth or (block.depth == depth and block.is_item)):
            if (
                block.depth == depth
                and self._has_ended(lead_in)
                and _STANDS_ALONE.match(self._text, self._prose.after_numbering(block.start), block.end)
            ):
                return
            if found := self._block(nesting):
                if block.depth == depth or not lead_in.items:
                    lead_in.items.append([])
                lead_in.items[-1] += found

    def _unmarked_list(self, lead_in: Sentence, depth: int) -> None:
        """Lines that end in a semicolon or a comma, and the one after them."""
        goes_on = False
        while (block := self._next()) and block.depth == depth and not block.is_item:
            before, goes_on = (
                goes_on,
                _GOES_ON.search(self._text, max(block.start, block.end - 9), block.end) is not None,
            )
            if not ((before or goes_on) and (found := self._split(block))):
                return
            self._at += 1
            lead_in.items.append(found)
            if not goes_on:
                return

    def _has_ended(self, lead_in: Sentence) -> bool:
        """Whether a list that goes on with semicolons has come to its full stop."""
        ends = [self._text[item[-1].whole_end - 1] for item in lead_in.items[-2:]]
        return len(ends) == 2 and ends[1] == "." and ends[0] != "."

    def _closing(self, lead_in: Sentence, block: _Block) -> list[Sentence]:
        """Notes the words that close the list, and returns the sentences after them."""
        after = self._next()
        if not (lead_in.items and after and after.depth == block.depth and not after.is_item):
            return []
        if not self._text[after.start].islower() or not (found := self._split(after)):
            return []
        self._at += 1
        lead_in.closing = found[0].span
        return found[1:]


def sentences(prose: Prose, text: str, parts: Sequence[Part]) -> Iterator[Sentence]:
    """Those that stand in no list, in order. `text` is the prose's, without its asides."""
    return _Reader(prose, text, parts).all()


def flattened(sentence: Sentence) -> Iterator[Sentence]:
    yield sentence
    for item in sentence.items:
        for each in item:
            yield from flattened(each)
