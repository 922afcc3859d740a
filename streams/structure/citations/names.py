"""The names by which a law is known, as keys that are alike however a name is spelt."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from pathlib import PurePosixPath

from streams.structure.citations.laws import CODE, STANDARD
from streams.text.scripts import HAN
from streams.text.simplified import simplified

_LONGEST_KEY = 120
_FRONT = 2500
_MOST_FILE_WORDS = 8
_SMALL_WORDS = frozenset(("a", "an", "and", "for", "in", "of", "on", "the", "to"))
_KINDS = frozenset(("act", "law", "regulation", "regulations", "directive", "code", "rules", "rulebook", "ordinance"))
_NOT_A_NAME = _SMALL_WORDS | _KINDS | {"en", "zh", "eu", "us", "uk", "cn", "final", "draft", "copy", "new", "old"}
_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+|\d+")
_EU_NUMBER = re.compile(
    r"(?:(directive|decision|recommendation)|regulation|^\(?e[uc]\b|^)[^\d]{0,20}?(\d{1,4}/\d{1,4})\b"
)
_NOISE = re.compile(
    r"^the |中[华華]人民共和[国國]|\([^()]{0,12}(?:修正|修订|年|版)\)$| of the people.s republic of china"
)
_YEAR = re.compile(r"(?:,? of|,)? ?\(?(?:1[789]|20)\d\d\)?$")
_OWN_NUMBER = re.compile(
    r"^[#* ]{0,8}(?:(?:COUNCIL|COMMISSION) )?(?:(?:IMPLEMENTING|DELEGATED) )?"
    r"((?:REGULATION|DIRECTIVE|DECISION|(?:Regulation|Directive|Decision)(?=.{5,30} of the European Parl))"
    r"\s(?:\(\w{2,7}\)\s)?(?:No\s)?\d{1,4}/\d{1,4})"
    rf"|^[#* ]{{0,8}}({CODE}|{STANDARD}|Public Law \d{{2,3}}[–-]\d{{1,3}})",
    re.MULTILINE,
)
_CODE_TITLE = re.compile(r"^[#* ]{0,8}(?i:title) (\d{1,2})\s?[—–:-]", re.MULTILINE)
_SELF_NAMED = re.compile(r"[Tt]h(?:is|ese) (?:Rulebook|Rules|Regulations|Code|Act) \((?:the )?[“\"]([A-Z]{2,8})[”\"]\)")


class Fit(IntEnum):
    """How surely a name stands for a law. Of the laws that a name fits, only the surest count."""

    GIVEN = 0
    """An alias, the title or the official number."""
    SHORTENED = 1
    """The title without its year, its initials, or the file's whole name."""
    FILE_START = 2
    FILE_WORDS = 3


def name_key(name: str) -> str:
    """Alike for 《中华人民共和国劳动合同法》 and 劳动合同法, or for "Regulation (EU) 2016/679" and "2016/679"."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).strip('《》"“” ')
    if (number := _EU_NUMBER.search(name)) and number.start() < 30:
        return f"{number[1] or ''}{number[2]}"
    name = re.sub(r" of (?=\d{4}$)", " ", _NOISE.sub("", name))
    return "".join(_WORD.findall(simplified(name)))[:_LONGEST_KEY]


def cited_keys(name: str) -> list[str]:
    """Under which to look for a law that somebody calls so, the likeliest first."""
    shorter = re.sub(r"(?i)^(?:eu|uk|prc) | (?:rulebook|rules|module)$", "", name.strip())
    keys = [name_key(name), name_key(shorter), name_key(_YEAR.sub("", name))]
    if is_code(name):  # A part of the CFR seldom says which title it is of.
        keys.append(keys[0].lstrip("0123456789"))
    return [key for key in dict.fromkeys(keys) if key]


def is_code(name: str) -> bool:
    """Whether it is a title of the US Code or the CFR."""
    return re.fullmatch(CODE, name.strip(), re.IGNORECASE) is not None


def may_be_called(name: str, title: str, fit: Fit, is_typed: bool) -> bool:
    """Rules out an act of another year. In a text, only a short name such as COBS can be a word of a file's name."""
    years = [re.findall(r"(?<![\d/])(?:1[789]|20)\d\d(?![\d/])", each)[-1:] for each in (name, title)]
    if all(years) and years[0] != years[1] and fit != Fit.GIVEN:
        return False
    return is_typed or fit <= Fit.SHORTENED or not name.isascii() or name.split()[0][-2:].isupper()


def own_names(text: str, clause_id: str | None) -> list[str]:
    """The official number, and other names that a law gives itself besides its title. `clause_id` is its first."""
    front = text[:_FRONT]
    numbers = [match[1] or match[2] for match in _OWN_NUMBER.finditer(front)][:1]
    if clause_id and clause_id.startswith("§"):
        code = "CFR" if "." in clause_id else "USC"
        numbers += [f"{title} {code}" for title in _CODE_TITLE.findall(front)[:1]]
        if code == "CFR" and not any(name_key(each).endswith("cfr") for each in numbers):
            numbers.append(code)
    return [" ".join(name.split()) for name in (*numbers, *_SELF_NAMED.findall(front)[:1])]


def known_as(title: str | None, file_name: str = "", names: Iterable[str] = ()) -> dict[str, Fit]:
    """Every key that may stand for a law. `names` are its aliases and own names."""
    found: dict[str, Fit] = {}
    stem = PurePosixPath(file_name).stem
    title = None if title in (file_name, stem) else title
    fitted = [
        *((name, Fit.GIVEN) for name in (*names, title or "")),
        *((name, Fit.SHORTENED) for name in (*_shortened(title or ""), stem)),
        *_file_words(stem),
    ]
    for name, fit in fitted:
        if (key := name_key(name)) and key not in _NOT_A_NAME:
            found.setdefault(key, fit)
    return found


def _shortened(title: str) -> Iterator[str]:
    title = _YEAR.sub("", title)
    yield title
    words = [word for word in re.findall(r"[a-z]+", _NOISE.sub("", title.lower())) if word not in _SMALL_WORDS]
    if 3 <= len(words) <= 8:
        initials = "".join(word[0] for word in words)
        yield initials
        if words[-1] in _KINDS:  # The AI Act.
            yield initials[:-1] + words[-1]


def _file_words(stem: str) -> Iterator[tuple[str, Fit]]:
    """Each run of up to four words of a file's name, unless it is only numbers and words that any law has."""
    words = _WORD.findall(unicodedata.normalize("NFKC", stem).casefold())[:_MOST_FILE_WORDS]
    for first in range(len(words)):
        for last in range(first, min(first + 4, len(words))):
            run = words[first : last + 1]
            if any(len(word) > 1 and not word.isdecimal() and word not in _NOT_A_NAME | {"ver"} for word in run):
                yield " ".join(run), Fit.FILE_WORDS if first else Fit.FILE_START
