"""The words of a query that may be the name of a law. Which of them is one, only a collection can tell."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from streams.structure.citations.laws import ZH_KIND, laws
from streams.structure.citations.owners import ACRONYM
from streams.text.keywords import content_terms
from streams.text.scripts import HAN

_MOST_WORDS = 9
_MOST_CHARACTERS = 24
_SHORT_QUERY = 12
"""Words. In a longer one, only capitals or a word such as "Act" mark a name, as each guess costs a look-up."""

_KINDS = (
    r"(?i:act|law|regulations?|code|rules?|rulebook|directive|ordinance|constitution|agreement|standard|convention)"
)
_WORD = re.compile(rf"[^\W_{HAN}]+(?:['’]s\b)?")
_KIND = re.compile(rf"\b{_KINDS}\b(?:(?:,| of)? (?:1[789]|20)\d\d\b)?")
_CAPITALISED = re.compile(r"\b[A-Z][\w-]{0,30}(?: (?:(?:of|and|for|on|at) )?[A-Z][\w-]{0,30}){1,8}")
_STATUTE = re.compile(r"(?:[A-Z][\w-]* (?:(?:of|and|for|on) )?){1,8}(?:Act|Law|Code|Ordinance|Directive)\b.{0,8}")
_OPENS_SENTENCE = re.compile(r"(?:Wh(?:at|ich)|Does|Do|Is|Under|In|The|Can|This|That|Any) ")
_ACRONYM = re.compile(rf"(?<![A-Za-z\d]){ACRONYM}", re.ASCII)
_LAW_LIKE = re.compile(r"[A-Z]{2,}(?:PA|RA|PR|PL|SA|AA|CA)")
"""Initials that end as "Privacy Act" or "Protection Law" do."""
_BEFORE_LAW = re.compile(r"(?i)(?:\b(?:under|pursuant to|according to|violat(?:e|es|ing))(?: the)? |根据|依据|按照)$")
_BRACKETED = re.compile(r"《[^《》]{1,80}》")
_HAN_KIND = re.compile(rf"(?:{ZH_KIND}|(?<=[理行施])办法)(?![律定院官人庭]|规(?!定))")
_HAN_RUN = re.compile(rf"[{HAN}]+$")
_NO_LAW = re.compile(r"[方做说违合非依无司执立用算想看犯守手办]法$(?<![理行施]办法)")
_HAN_OPENING = re.compile(r"^.*(?:根据|依据|按照|依照|违反|现行|我国|中国|[的在和与对])|^")


class Name(NamedTuple):
    text: str
    start: int
    end: int
    form: Literal["law", "initials", "words", "word"]
    """A "law" is one whether it is stored or not. So are "initials", unless the texts use them for something else."""


def possible_names(query: str) -> list[Name]:
    """The longest first. They may overlap."""
    found: dict[tuple[int, int], Name] = {}
    for start, end, form in (*_marked(query), *_english(query), *_chinese(query)):
        found.setdefault((start, end), Name(query[start:end], start, end, form))
    return sorted(found.values(), key=lambda name: (name.start - name.end, name.start))


_Span = tuple[int, int, Literal["law", "initials", "words", "word"]]


def _marked(query: str) -> Iterator[_Span]:
    for each in _BRACKETED.finditer(query):
        yield each.start(), each.end(), "law"
    for law in laws(query):
        if law.name.isascii() and not _OPENS_SENTENCE.match(law.name):
            yield law.start_pos, law.end_pos, "law"


def _english(query: str) -> Iterator[_Span]:
    words = [*_WORD.finditer(query)]
    for ending in (*_KIND.finditer(query), *_CAPITALISED.finditer(query)):
        earliest = 0 if ending.re is _KIND else ending.start()
        for first in [word for word in words if earliest <= word.start() and word.end() < ending.end()][-_MOST_WORDS:]:
            if content_terms(first[0]) and (ending.re is not _KIND or first.start() < ending.start()):
                name = query[first.start() : ending.end()]
                is_statute = _STATUTE.fullmatch(name) and not _OPENS_SENTENCE.match(name)
                yield first.start(), ending.end(), "law" if is_statute else "words"
    for each in _ACRONYM.finditer(query):
        is_cited = _LAW_LIKE.fullmatch(each[0]) or _BEFORE_LAW.search(query[max(each.start() - 20, 0) : each.start()])
        opens_name = query[each.end() : each.end() + 2].strip().isupper()  # As PRC does in "the PRC Civil Code".
        yield each.start(), each.end(), "initials" if is_cited and not opens_name else "words"
    for word in words if len(words) <= _SHORT_QUERY else ():
        bare = re.sub("['’]s$", "", word[0])
        if len(bare) > 2 and bare[0].isalpha() and content_terms(bare):
            yield word.start(), word.start() + len(bare), "word"


def _chinese(query: str) -> Iterator[_Span]:
    """No space shows where such a name begins, so each beginning is tried."""
    unbracketed = _BRACKETED.sub(lambda each: " " * len(each[0]), query)
    for kind in _HAN_KIND.finditer(unbracketed):
        run = _HAN_RUN.search(unbracketed[max(kind.end() - _MOST_CHARACTERS, 0) : kind.end()])
        if not run or _NO_LAW.search(run[0][-3:]):
            continue
        own = _HAN_OPENING.sub("", run[0], count=1)
        start = kind.end() - len(own)
        is_cited = query[kind.end() :].startswith(("第", "规定", "中", "的", "对")) or _BEFORE_LAW.search(
            query[:start][-2:]
        )
        if is_cited and kind[0] in ("法", "法典", "条例") and own[:-1] not in ("", "本", "该") and own != kind[0]:
            yield start, kind.end(), "law"
        yield from ((kind.end() - size, kind.end(), "words") for size in range(len(kind[0]) + 1, len(run[0]) + 1))


_BEFORE_NAME = re.compile(r"(?i)(?:\b(?:under|in|of|by|per|according to|pursuant to) )?(?:\b\w{2,20}['’]s |\bthe )?$")
_HAN_BEFORE_NAME = re.compile(r"(?:根据|依据|按照|依照)?(?:现行|我国|中国)?$")
_AFTER_NAME = re.compile(r"(?:['’]s\b|[的中])?")


def without(query: str, names: list[Name]) -> str:
    """The query without the names, and without the small words that tie them to it."""
    for name in sorted(names, key=lambda name: -name.start):
        far, near = query[: max(name.start - 40, 0)], query[max(name.start - 40, 0) : name.start]
        near = _HAN_BEFORE_NAME.sub("", _BEFORE_NAME.sub("", near, count=1), count=1)
        query = f"{far}{near} {_AFTER_NAME.sub('', query[name.end :], count=1)}"
    return re.sub(r" (?=[?,.])", "", " ".join(query.split())).lstrip(",，:： ")
