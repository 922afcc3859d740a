"""Leads from each use of a defined term to its definition, within the scope that the law gives it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.structure.citations.addresses import Reference
from streams.structure.citations.locating import Locator
from streams.structure.provisions.tree import Provision, Span

_SCOPE = re.compile(
    r"(?i:\b(?:purposes? of|used in|in|throughout|apply to) )(?:(?i:th(?:is|ese)) (?P<word>[A-Za-z-]{3,14})"
    r"|(?=(?i:art|s[eu]|para|chap|part|rule|clause|§)))"
    r"|(?P<han>[本前])(?P<level>[条款项章节编法])(?:中|所称|所稱|规定的|下列|所说)"
)
_CLAUSE_WORDS = ("article", "section", "clause", "rule", "annex", "schedule", "条")
_PARAGRAPH_WORDS = ("paragraph", "subsection", "subparagraph", "point", "款", "项")
_HEADING_WORDS = {"章": "chapter", "节": "section", "编": "book"}
_LOOKS_BACK = 400


class Term(NamedTuple):
    term: str
    definition: Span
    scope: list[Provision]
    """Empty if it holds throughout the document."""
    uses: list[Span]


def terms(
    text: str, locator: Locator, references: Sequence[Reference], definitions: Iterable[tuple[str, int, int]]
) -> list[Term]:
    """`definitions` are each a term and a span. Where two of one term hold, a use leads to the narrower."""
    scopes = _Scopes(text, locator, references)
    found = [Term(term, (start, end), scopes.of(term, start, end), []) for term, start, end in definitions if term[1:]]
    by_key = defaultdict(list)
    for each in found:
        by_key[_key(each.term)].append(each)
    for rivals in by_key.values():
        rivals.sort(key=lambda each: sum(part.end_pos - part.start_pos for part in each.scope) or len(text))
    for match in _pattern(text, {each.term for each in found}).finditer(text) if found else ():
        rivals, at = by_key.get(_key(match[0]), []), match.start()
        meant = next((e for e in rivals if not e.scope or any(p.start_pos <= at < p.end_pos for p in e.scope)), None)
        if meant and not any(each.definition[0] <= at < each.definition[1] for each in rivals):
            meant.uses.append(match.span())
    return found


def _key(term: str) -> str:
    """The same for a noun and its plural."""
    return re.sub(r"(?:ies|y|e?s|e)$", "", " ".join(term.lower().split())).rstrip("s")


def _pattern(text: str, named: Iterable[str]) -> re.Pattern[str]:
    """Of "personal data breach", only the longest term counts. Grouping by first letter keeps the search quick."""
    by_first = defaultdict(list)
    for term in sorted(named, key=lambda each: (-len(each), each)):
        rest = re.escape(term[1:]).replace(r"\ ", r"\s")
        if term[-1].isascii() and term[-1].isalpha():
            rest = (f"{rest[:-1]}(?:ys?|ies)" if term.endswith("y") else f"{rest}(?:e?s)?") + "(?![A-Za-z])"
        for first in {term[0]} if _keeps_capital(term, text) else {term[0].lower(), term[0].upper()}:
            by_first[first].append(rest)
    return re.compile(
        "|".join(
            f"{re.escape(first)}{'(?<![A-Za-z].)' * first.isascii()}(?:{'|'.join(rests)})"
            for first, rests in by_first.items()
        )
    )


def _keeps_capital(term: str, text: str) -> bool:
    """A contract's "Services" are not any services, but a statute that defines "Consumer" goes on with "consumer"."""
    if not term[0].isupper():
        return False
    capital, lower = (text.count(f" {first}{term[1:]}") for first in (term[0], term[0].lower()))
    return term[1].isupper() or capital > lower


class _Scopes:
    def __init__(self, text: str, locator: Locator, references: Sequence[Reference]) -> None:
        self._text, self._locator, self._tree, self._references = text, locator, locator.tree, references
        self._divisions = {each.provision_id: each for each in locator.divisions}

    def of(self, term: str, start: int, end: int) -> list[Provision]:
        """The words nearest before the term say where it holds: those of its own sentence, or of a lead-in."""
        at = max(self._text.find(term, start, end), start)
        lineage = list(self._tree.lineage(self._tree.holding(at)))
        for low, high in self._introductions(lineage, at):
            for cue in reversed([*_SCOPE.finditer(self._text, max(low, high - _LOOKS_BACK), high)]):
                if cue["word"] or cue["level"]:
                    return self._around(lineage, cue, at)
                if named := self._named(cue.end()):
                    return named
        return []

    def _introductions(self, lineage: Sequence[Provision], at: int) -> Iterator[Span]:
        line = self._text.rfind("\n", 0, at) + 1
        yield max(line, self._text.rfind("。", line, at), self._text.rfind(". ", line, at)), at
        for child, parent in pairwise(lineage):
            yield child.lead_in or (parent.text_pos, self._tree.children(parent)[0].start_pos)
        if len(lineage) == 1 and lineage[0].text_pos < line:  # A clause's opening line, above plain definitions.
            yield lineage[0].text_pos, self._text.find("\n", lineage[0].text_pos)

    def _around(self, lineage: Sequence[Provision], cue: re.Match[str], at: int) -> list[Provision]:
        word = (cue["word"] or cue["level"]).lower().replace("-", "")
        if cue["han"] == "前":
            return self._named(cue.start())
        is_heading = word == "section" and self._locator.has_articles
        if word in _CLAUSE_WORDS and not is_heading:
            return [*lineage[-1:]]
        if word in _PARAGRAPH_WORDS:
            return [*lineage[-2:][:1]]
        prefix = f"{_HEADING_WORDS.get(word, word)}/"
        return [e for e in self._locator.divisions if e.key.startswith(prefix) and e.start_pos <= at < e.end_pos][-1:]

    def _named(self, position: int) -> list[Provision]:
        """The document's own provisions that a citation at this place names."""
        first, last = (
            bisect_left(self._references, at, key=lambda each: each.start_pos) for at in (position, position + 1)
        )
        targets = (each.target_id or "" for each in self._references[first:last])
        return [found for each in targets if (found := self._tree.get(each) or self._divisions.get(each))]
