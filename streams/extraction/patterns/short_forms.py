"""Names that a text introduces in brackets: 以下简称, (the "Company"), and acronyms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.extraction.patterns.definitions import Definition
from streams.extraction.patterns.prose import Prose
from streams.extraction.spelling import without_article
from streams.structure.citations.laws import LAW
from streams.text.lazy import lazy


class ShortForm(NamedTuple):
    long: str
    short: str
    start: int
    end: int


_REACH = 240
"""How far before the bracket its long form may begin."""

_ZH = re.compile(
    r"[(（][^()（）\n]{0,30}?(?:(?:以下|下文|下|后)(?P<how>[简簡统合并均]{0,2})[称稱]|(?<=[(（，,])简称)[为作]?[:：]? ?"
    r"(?P<short>[^()（）\n]{1,40})[)）]"
)
_ZH_BEFORE = re.compile(r"(?:《[^《》\n]{1,80}》|[^，,。；;：:\n()（）《》 ]{2,60}) ?$")
_ZH_LEAD_IN = re.compile(
    r"^.*(?:应当|可以|不得|必须|依照|根据|按照|适用于?|设立的?|成立|委托|授权|规范|加强|是指|所称的?|属于|造成"
    r"|(?:[就由向经将](?![业营济理])|许可(?![证人]))(?!.*的))(?=.{4})|^(?:[与和及对在]|为了?)"
)
_ZH_DESCRIPTION = re.compile(r"[、的等]|或者|以及|及其|其他")

_EN = re.compile(
    r"\((?P<lead>(?:(?:here(?:in)?after|together|collectively|each|jointly|also|referred to(?: herein)? as|called"
    r"|the|this|an?),? ){0,6})"
    r"(?:[\"“'‘](?P<short>[^\"“”‘\n()]{2,60}?)[\"”'’](?: or (?:the )?[\"“'‘][^\n()]{2,40})?"
    r"|(?P<bare>[A-Z][\w -]{1,40}))\)"
)
_ACRONYM = re.compile(r"(?=(?:[^A-Z]*[A-Z]){2})[A-Z][A-Za-z&-]{1,9}")
_CAPITALISED = r"[A-Z][\w&'’.-]{0,30}"
_PROPER = (
    rf"{_CAPITALISED}(?:(?: (?:of|for|on|the|de|&)){{0,2}} (?:{_CAPITALISED}|\d{{4}})|,? "
    r"(?:Inc|Ltd|LLC|LLP|plc)\.?){0,11}"
)
_NAME_BEFORE = lazy(rf"(?<![\w-])(?P<name>{LAW}|{_PROPER})(?: of the European Parliament and of the Council)? $")
_PARTY_BEFORE = re.compile(
    rf"(?<![\w-])(?P<name>{_PROPER}),? "
    r"(?:an? (?:\w+ ){0,4}(?:company|corporation|partnership|bank)|incorporated|whose registered)\b[^()\n]*$"
)
_PHRASE_BEFORE = re.compile(r".*\b(?P<phrase>(?:an?|any|the) [^,;:()\n]{8,160}) $", re.IGNORECASE)
_KINDS = {"Act", "Directive", "Regulation"}
_SMALL_WORDS = {"of", "and", "for", "the", "on", "in", "to", "a", "an", "&", "with", "from", "at", "by", "or"}


def _before(text: str, at: int) -> tuple[int, str]:
    """The part of the paragraph that is within reach, and where it starts."""
    words = text[max(at - _REACH, 0) : at].rpartition("\n")[2]
    return at - len(words), words


def _chinese(prose: Prose) -> Iterator[Definition | ShortForm]:
    for match in _ZH.finditer(prose.text):
        offset, before = _before(prose.text, match.start())
        if not (found := _ZH_BEFORE.search(before, max(len(before) - 84, 0))):
            continue
        phrase = found[0].rstrip()
        long = phrase if phrase.startswith("《") else _ZH_LEAD_IN.sub("", _ZH_LEAD_IN.sub("", phrase))
        span = prose.original(offset + found.start() + len(phrase) - len(long), match.end())
        is_name = long.startswith("《") or not (match["how"] in ("统", "合") or _ZH_DESCRIPTION.search(long))
        for short in re.findall(r"[“\"《「]([^”\"》」]+)", match["short"]) or re.split("[，,]", match["short"])[:1]:
            if long and (short := short.strip()):
                yield ShortForm(long.strip("《》"), short, *span) if is_name else Definition(short, long, *span)


def _spells(letters: str, words: list[str]) -> bool:
    """Whether each word but a small one gives its initial, and perhaps the letters that follow it."""
    reached = {0}
    for word in words:
        capitals = "".join(filter(str.isupper, word)).lower()
        given = {word[:1].lower(), word[:2].lower(), word[:3].lower(), capitals} - {""}
        onward = {at + len(part) for at in reached for part in given if letters.startswith(part, at)}
        reached = onward | reached if word.lower() in _SMALL_WORDS else onward
    return len(letters) in reached


def _spelled_out(acronym: str, before: str) -> int | None:
    """Where the fewest words that spell the acronym start."""
    letters = "".join(filter(str.isalpha, acronym.removesuffix("s"))).lower()
    words = [*re.finditer(r"[^\s/-]+", before)][-2 * len(letters) - 2 :]
    for first in reversed(range(len(words) - 1)):
        names = [word[0].lstrip("\"“‘'") for word in words[first:]]
        if names[0].lower() not in _SMALL_WORDS and names[-1][-1:].isalnum() and _spells(letters, names):
            return words[first].end() - len(names[0])
    return None


def _english(prose: Prose) -> Iterator[Definition | ShortForm]:
    for match in _EN.finditer(prose.text):
        offset, before = _before(prose.text, match.start())
        short = without_article(match["short"] or match["bare"]).rstrip(",")
        if _ACRONYM.fullmatch(short) and (start := _spelled_out(short, before)) is not None:
            yield ShortForm(before[start:].rstrip(), short, *prose.original(offset + start, match.end()))
        elif not (match["short"] or re.search("here|referred", match["lead"])):
            continue
        elif name := _PARTY_BEFORE.search(before) or _NAME_BEFORE.search(before):
            long = re.sub(r"^(?:This|The|An?|THIS|BETWEEN|Between) ", "", name["name"])
            start = name.end("name") - len(long)
            # In "set up by this Regulation (the 'Board')", the nearest name is not the one that is meant.
            points_back = " " not in long and before[:start].endswith(("this ", "that ", "the "))
            of_several = re.search("together|collectively|each|jointly", match["lead"])
            # A law's title may end with another law that it amends.
            is_law = re.fullmatch(LAW, long) and not re.search("amending|repealing", before)
            fits = is_law or len(short.split()) <= 2 or (set(short.split()) & set(long.split()) - _KINDS)
            if short[0].isupper() and fits and not (points_back or of_several):
                yield ShortForm(long, short, *prose.original(offset + start, match.end()))
        elif (phrase := _PHRASE_BEFORE.match(before)) and (match["lead"] or " means " in before or short.istitle()):
            span = prose.original(offset + phrase.start("phrase"), match.end())
            yield Definition(short, phrase["phrase"], *span)


def as_short_form(definition: Definition) -> ShortForm | None:
    """A definition whose whole meaning is a name, as in "the Act means the Social Security Act"."""
    term, long = definition.term, without_article(definition.meaning)
    spelled = _ACRONYM.fullmatch(term) and _spelled_out(term, long) == 0
    is_name = spelled or re.fullmatch(rf"{LAW}|{_PROPER}|《[^《》]+》", long)
    if is_name and term[0] == term[0].upper() and len(long) > len(term) and (" " in long or long[0] == "《"):
        return ShortForm(long.strip("《》"), term, definition.start, definition.end)
    return None


def introduced(prose: Prose) -> Iterator[Definition | ShortForm]:
    """A short form of a name, or a definition where the words before the bracket describe and do not name."""
    yield from _chinese(prose)
    yield from _english(prose)
