"""The names of laws and standards in a text, and the short names that the text gives them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.structure.wording import plain
from streams.text.lazy import lazy
from streams.text.scripts import HAN

_WORD = (
    r"(?!(?:The|This|That|These|Such|An?|Any|Each|In|Under|See|If|Where|And|Of|Sections?|Articles?|Title|Part|Chapter"
    r"|Schedule)\b)[A-Z][a-z'’-]{1,24}"
)
_EU_KIND = r"(?:Regulation|Directive|Decision|Recommendation)"
_EU_NUMBER = r"(?:\((?:EU|EC|EEC|Euratom|EU, Euratom|EC, Euratom)\)\s)?(?:No\.?\s?)?\d{1,4}/\d{1,4}(?:/[A-Z]{2,4})?"
_EU = rf"(?:(?:Council|Commission)\s)?(?:(?:Implementing|Delegated|Framework)\s)?{_EU_KIND}\s{_EU_NUMBER}"
_ACT = (
    rf"{_WORD}(?:,?\s(?:(?:and|of|for|on|with|in)\s)?(?:{_WORD}|\({_WORD}(?: (?:and |of )?{_WORD}){{0,5}}\))){{0,9}}?\s"
    r"(?:Act|Ordinance|Regulations(?=,? \d{4})|Convention|(?<=Protection )Regulation|(?<=(?:venue|Civil|Penal) )Code)"
    r"(?:(?: of|,)? (?:1[789]|20)\d\d)?"
)
_TREATY = rf"(?:Treaty|Charter|Convention) (?:on|of|for) (?:the )?{_WORD}(?: (?:(?:of|and)(?: the)? )?{_WORD}){{0,8}}"
CODE = r"\d{1,2}\s?(?:U\.\s?S\.\s?C\.?|USC|C\.F\.R\.?|CFR)"
"""A title of the US Code or of the CFR. Its sections are cited with no word before them."""
_NUMBERED = (
    r"(?:Public Law|Pub\.\sL\.)\s(?:No\. )?\d{2,3}[–-]\d{1,3}"
    r"|(?:Act|Law|Decree|Ordinance) (?:No\.? ?)?\(?\d{1,4}\)? of (?:1[89]|20)\d\d"
)
STANDARD = r"(?:(?:GB|GM|GA|JR|YD)(?:/[TZ])?|ISO(?:/IEC)?|IEC) ?\d{3,5}(?:[.-]\d{1,2}(?!\d))?"

LAW = f"(?:{_EU}|{CODE}|{_NUMBERED}|{_TREATY}|{_ACT})"
"""A law's name in English, for use inside a pattern."""

ZH_KIND = "(?:法典|法|条例|條例|规定|规则|细则|决定|解释|公约|条约|通则|总则|通知|意见|规范|准则|章程|修正案)"

_NAMED = lazy(rf"(?<![A-Za-z\d])(?:{STANDARD}|{LAW})(?![A-Za-z\d])")
_CUE = re.compile(
    r"《|Act|Ordinance|Regulation|Convention|Code|Directive|Decision|Recommendation|Treaty|Charter|Pub|Law |Decree"
    r"|U\.? ?S\.? ?C|C\.?F\.?R|G[BMA]|JR|YD|ISO|IEC"
)
_TITLED = re.compile(rf"《([^《》]{{1,80}}?{ZH_KIND}(?:[(（][^()（）\n]{{1,8}}[)）])?)》")
_SEVERAL = re.compile(rf"({_EU_KIND})s\s(?={_EU_NUMBER})")
_ONE_OF_SEVERAL = re.compile(rf"({_EU_NUMBER})(?:\s?\(\d{{1,3}}\))?(?:,?\s(?:and|or)\s|,\s)?")
_REACH = 160
_SHORT_AFTER = lazy(
    rf"\s?[(（]以下[简簡统]?[称稱]为?[“《]?(?P<han>[{HAN}]{{2,20}})[”》]?[)）]"
    r"|,? \((?:hereinafter,? (?:referred to as )?)?(?:the )?"
    r"(?:[“\"‘'](?:the )?(?P<quoted>[A-Z\d][\w ]{1,40})[”\"’']|(?P<initials>[A-Z][A-Za-z]?[A-Z]{1,8}))\)"
    r"| of the [^\n]{10,500}?\((?P<titled>[A-Z][\w -]{3,80} (?:Act|Regulation|Directive))\) \(OJ"
)
_SHORT_BEFORE = re.compile(r"(?:^|[“\"‘')] ?)([A-Z][\w ]{1,30}?)[”\"’']? (?:means|stands for) (?:the )?$", re.MULTILINE)


class Law(NamedTuple):
    name: str
    start_pos: int
    end_pos: int
    short: str | None = None
    """What the text says here that it will call the law."""


def laws(text: str) -> Iterator[Law]:
    """In order. Names are looked for only around the words that end or begin one, since that is much quicker."""
    done = 0
    for cue in _CUE.finditer(text):
        if cue.start() < done:
            continue
        if titled := _TITLED.match(text, cue.start()):
            done = titled.end()
            yield with_short_name(text, "".join(titled[1].split()), *titled.span())
        elif several := _SEVERAL.match(text, cue.start()):
            done = several.end()
            while one := _ONE_OF_SEVERAL.match(text, done):
                done = one.end()
                yield Law(plain(f"{several[1]} {one[1]}"), *one.span(1))
        elif named := _around(text, max(done, cue.start() - _REACH), cue):
            done = named.end()
            yield with_short_name(text, plain(named[0]), *named.span())


def _around(text: str, earliest: int, cue: re.Match[str]) -> re.Match[str] | None:
    line = text.rfind("\n", earliest, cue.start())
    if line >= 0 and not text[max(line - 30, 0) : line].rpartition(" ")[2].islower():  # Perhaps a heading.
        earliest = line + 1
    for found in _NAMED.finditer(text, earliest, cue.end() + _REACH):
        if found.end() > cue.start():
            return found if found.start() <= cue.start() else None
    return None


def with_short_name(text: str, name: str, start: int, end: int) -> Law:
    if after := _SHORT_AFTER.match(text, end):
        return Law(name, start, end, after[after.lastindex or 0])
    before = _SHORT_BEFORE.search(text, max(start - 60, 0), start)
    return Law(name, start, end, before[1] if before else None)
