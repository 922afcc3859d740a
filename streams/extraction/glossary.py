"""What only the whole document can tell about one of its chunks: its terms, short forms, clauses and duties."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Generic, TypeVar

from streams.catalog.duties import FoundDuty
from streams.extraction.citations import Citations
from streams.extraction.duties.document import Document
from streams.extraction.duties.english.parties import is_actor_word
from streams.extraction.duties.finding import find
from streams.extraction.patterns.definitions import Definition, definitions
from streams.extraction.patterns.prose import Prose
from streams.extraction.patterns.short_forms import ShortForm, as_short_form, introduced
from streams.extraction.spelling import name_key
from streams.records import Passage
from streams.structure.analysis import Structure
from streams.text.scanning import scan
from streams.text.scripts import UNSPACED

T = TypeVar("T", Definition, ShortForm)

_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+[+#]*|[^\s-]")
_PLURAL = re.compile(r"(?:(?<=ss|ch|sh|.x)e|(?<=\w[^s]))s$")
_WITHIN_SENTENCE = re.compile(r"(?<=[a-z] )[A-Za-z]+")
_LONGEST_TERM = 32
"""In words, or in Chinese characters."""
_BINDING = re.compile(r"\b(?:shall|must|SHALL|MUST)\b|应当|應當|不得(?![不了])|必须|应[支符满具提采按包]")
_CHARACTERS_A_DUTY = 2500
"""A text that says "shall" or 应当 at least this often lays down rules."""
_OPENING_WORDS = 8
_PREPOSITIONS = ("of", "to", "by", "for", "with", "from", "about", "that", "which", "between")


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    """The same for a noun and its plural."""
    return _PLURAL.sub("", re.sub("ies$", "y", word.lower()))


def _stems(term: str) -> tuple[str, ...]:
    return tuple(map(_stem, _TOKEN.findall(term)))


class _Spans(Generic[T]):
    def __init__(self, found: Iterable[T]) -> None:
        self._found: list[T] = sorted(found, key=lambda each: each.start)
        self._longest = max((each.end - each.start for each in self._found), default=0)

    def overlapping(self, start: int, end: int) -> list[T]:
        first, last = (bisect_left(self._found, at, key=lambda each: each.start) for at in (start - self._longest, end))
        return [each for each in self._found[first:last] if each.end > start]


class Glossary:
    """Follows from the text and its structure alone, so every worker builds the same one."""

    def __init__(self, text: str = "", structure: Structure | None = None) -> None:
        prose = Prose(text)
        bracketed = [*introduced(prose)]
        defined = [*definitions(prose), *[each for each in bracketed if isinstance(each, Definition)]]
        shortened = [each for each in bracketed if isinstance(each, ShortForm)]
        shortened += filter(None, map(as_short_form, defined))
        self.definitions, self.short_forms = _Spans(defined), _Spans(shortened)

        self._meanings = {name_key(each.term): each.meaning for each in reversed(defined)}
        self._long_forms = _unambiguous(shortened)
        named = [each.short for each in shortened] + [each.term for each in defined if each.tracked]
        self.terms = frozenset(named)
        self._terms = {_stems(term): term for term in reversed(named) if len(term) > 1}
        self._cased = _cased(self.terms, prose.text)
        self._prefixes = {
            stems[:size] for stems in self._terms for size in range(1, min(len(stems), _LONGEST_TERM) + 1)
        }

        self.lays_down_rules = sum(1 for _ in scan(_BINDING, text)) * _CHARACTERS_A_DUTY >= max(len(text), 1)
        self.citations = Citations(structure)

        self.register = find(Document(text, prose, structure), self.is_actor, self.lays_down_rules)
        self._longest_duty = max((each.end_pos - each.start_pos for each in self.register.duties), default=0)

    def duties_in(self, passage: Passage) -> list[FoundDuty]:
        """Those that share a character with it."""
        duties, edges = self.register.duties, (passage.start_pos - self._longest_duty, passage.end_pos)
        first, last = (bisect_left(duties, at, key=lambda each: each.start_pos) for at in edges)
        return [each for each in duties[first:last] if each.end_pos > passage.start_pos]

    def term(self, name: str) -> str | None:
        """The term as the document defines it, given that or its plural."""
        return self._terms.get(_stems(name))

    def long_form(self, name: str) -> str:
        """The name itself, unless the document gives it as short for another."""
        return self._long_forms.get(name_key(name), name)

    def meaning(self, name: str) -> str | None:
        return self._meanings.get(name_key(self.term(name) or name))

    def is_actor(self, name: str) -> bool:
        """Whether the name is a term that is short for a name, or whose meaning opens with a person or a body."""
        if not (term := self.term(name)):
            return False
        opening, long = re.findall(r"[A-Za-z]+", self.meaning(term) or "")[:_OPENING_WORDS], self.long_form(term)
        is_name = long != term and long.istitle() and not long.endswith(("Act", "Agreement", "Regulation", "Directive"))
        return is_name or any(map(is_actor_word, takewhile(lambda word: word not in _PREPOSITIONS, opening)))

    def uses(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each term that stands in the text, with its span. Of "personal data breach", only the longest counts."""
        tokens = [*_TOKEN.finditer(text)] if self._terms else []
        stems, at = [_stem(token[0]) for token in tokens], 0
        while at < len(tokens):
            size, found = 1, None
            while at + size <= len(tokens) and (key := tuple(stems[at : at + size])) in self._prefixes:
                if (term := self._terms.get(key)) and (term not in self._cased or term.startswith(tokens[at][0][:2])):
                    found = key
                size += 1
            if found:
                yield self._terms[found], tokens[at].start(), tokens[at + len(found) - 1].end()
            at += len(found) if found else 1


def _cased(named: Collection[str], text: str) -> set[str]:
    """The terms whose capitals are part of them: acronyms, and those that mostly keep a capital within a sentence.

    A contract's "Services" are not just any services, but a statute that defines "Consumer" goes on with "consumer".
    """
    capitalised = [term for term in named if term[0].isupper()]
    lead = Counter[str]()
    for word, times in Counter(each[0] for each in scan(_WITHIN_SENTENCE, text if capitalised else "")).items():
        lead[_stem(word)] += times if word[0].isupper() else -times
    return {term for term in capitalised if term[:2].isupper() or lead[_stems(term)[0]] > 0}


def _unambiguous(shortened: list[ShortForm]) -> dict[str, str]:
    """A short form that stands for two different names joins neither."""
    meant: dict[str, dict[tuple[str, ...], str]] = {}
    for each in shortened:
        meant.setdefault(name_key(each.short), {}).setdefault(_stems(name_key(each.long).replace("_", " ")), each.long)
    return {short: next(iter(longs.values())) for short, longs in meant.items() if len(longs) == 1}
