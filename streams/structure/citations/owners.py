"""Whose provisions a citation names: this law's, or those of the law that stands beside it."""

import re
from bisect import bisect_left
from typing import NamedTuple

from streams.structure.citations.addresses import Phrase
from streams.structure.citations.english_lists import SPACE
from streams.structure.citations.laws import ZH_KIND, Law, laws, with_short_name
from streams.structure.citations.names import name_key
from streams.structure.wording import plain
from streams.text.lazy import lazy
from streams.text.scripts import HAN

THIS = ""
"""In place of a name, where the text says that the provision is its own."""

_KIND = r"(?i:act|regulations?|directive|decision|treaty|charter|convention|code|law|ordinance|rules|agreement|statute)"
ACRONYM = r"(?![IVXLC]+\b|(?:AND|THE|NOT|FOR|SHALL|PART|RULE|TITLE|ANNEX|USD|EUR|GBP)\b)[A-Z][A-Za-z]?[A-Z]{2,7}\d?\b"
_BEFORE_NAME = re.compile(
    rf"(?:{SPACE}\([^()\n]{{4,80}}\))?(?:,?{SPACE}(?:of|(?P<loose>to|in)){SPACE}|,? )(?:the{SPACE})?"
)
_UNLISTED = lazy(
    rf"(?P<that>(?:that|those|said|same|such){SPACE}(?:\d{{4}} )?(?P<kind>{_KIND}))\b"
    rf"|(?P<name>{ACRONYM}(?: Act| Rulebook| Rules| Regulations?| Directive)?"
    rf"|(?:\d{{4}} )?(?:[A-Z][\w’'-]{{1,24}} (?:(?:and|of|on|for) )?){{0,7}}(?=[A-Z])(?:{_KIND}|Rulebook|Standards?"
    r"|Policy|Constitution|Protocol|Order|Guidance)\b(?: No\. \d{1,4})?(?:(?: of|,)? \d{4})?)"
    rf"|(?P<unclear>{_KIND}\b)"
)
_THEREOF = re.compile(rf",?{SPACE}there(?:of|to)\b")
_NAME_BEFORE = re.compile(rf"(?<![\w/])({ACRONYM}(?: Act)?)(?: Rulebook)?,?{SPACE}$")
_ZH_THIS = re.compile(
    rf"(?<![基资日])本(?:(?:实施)?(?:{ZH_KIND}|办法)|合同|协议|标准|文件|[编章节])(?:[总分附]则)?的?\s?$"
)
_ZH_NAME = lazy(rf"([{HAN}]{{1,24}}{ZH_KIND})[的中]?\Z")
_ZH_TITLE = re.compile(r"《([^《》]{1,80})》(?:[(（][^()（）]{1,40}[)）])?[的中]?\s?$")
_ZH_LEAD_IN = re.compile(
    r"^.*(?:依照|依据|根据|按照|参照|违反|适用|符合|属于|具有|构成|触犯|执行|履行|考虑|以及|或者"
    r"|[的除依按与及在于因是将受为就]|(?<![国所])有|(?<!意)见|对(?!外)|(?<!共)和)"
)
_ZH_THAT = re.compile(rf"(?:该|同|上述|前述|原|其|有关|相关)?{ZH_KIND}")
_LOOKS_BACK = 3000


class Owner(NamedTuple):
    name: str | None
    """THIS, or None for another law that the text only points at."""
    start_pos: int
    end_pos: int
    """With `start_pos`, the span of the citation and the name together."""


class Owners:
    def __init__(self, text: str) -> None:
        self._text = text
        self.laws = list(laws(text))
        self._starting = {law.start_pos: law for law in self.laws}
        self._ending = {law.end_pos: law for law in self.laws}
        self._starts = [law.start_pos for law in self.laws]
        self._long_names = {name_key(law.short): law.name for law in reversed(self.laws) if law.short}
        self._short_names = {name_key(law.name): law.short for law in self.laws if law.short}
        titles = {law.name.removeprefix("中华人民共和国") for law in self.laws if not law.name.isascii()}
        self._chinese = titles | {law.short for law in self.laws if law.short}

    def synonyms(self, name: str) -> list[str]:
        """The other names that the text gives the same law."""
        key = name_key(name)
        return [each for each in (self._long_names.get(key), self._short_names.get(key)) if each]

    def short_names(self) -> list[str]:
        """Those that tell a law wherever they stand, as GDPR does and "Act" does not."""
        return sorted({each for each in self._short_names.values() if not re.fullmatch(_KIND, each)})

    def around(self, position: int) -> Law | None:
        index = bisect_left(self._starts, position + 1) - 1
        return self.laws[index] if index >= 0 and position < self.laws[index].end_pos else None

    def first_in(self, start: int, end: int) -> Law | None:
        index = bisect_left(self._starts, start)
        return self.laws[index] if index < len(self.laws) and self._starts[index] < end else None

    def of(self, phrase: Phrase, is_chinese: bool) -> Owner | None:
        """None if the text does not say."""
        if phrase.anchor == "law":
            return Owner(THIS, phrase.start_pos, phrase.end_pos)
        if phrase.anchor:
            return None
        return self._chinese_owner(phrase) if is_chinese else self._after(phrase) or self._before(phrase)

    def _last(self, position: int, kind: str = "") -> str | None:
        """The law that "that Directive" stands for."""
        last = bisect_left(self._starts, position)
        recent = self.laws[max(bisect_left(self._starts, position - _LOOKS_BACK), last - 20) : last]
        return next((law.name for law in reversed(recent) if kind.lower().rstrip("s") in law.name.lower()), None)

    def _after(self, phrase: Phrase) -> Owner | None:
        text, start = self._text, phrase.start_pos
        if thereof := _THEREOF.match(text, phrase.end_pos):
            return Owner(self._last(start), start, thereof.end())
        if not (link := _BEFORE_NAME.match(text, phrase.end_pos)):
            return None
        says_of = "of" in link[0].split()
        # An annex is "to" a law. Otherwise a name without "of" must follow at once, as in "Article 16 TFEU".
        is_linked = says_of or (link["loose"] and not phrase.items[-1].address.is_clause)
        if law := self._starting.get(link.end()):
            return Owner(law.name, start, law.end_pos) if is_linked or link[0] == " " else None
        if not (match := _UNLISTED.match(text, link.end())):
            return None
        if match["that"] and is_linked:
            return Owner(self._last(start, match["kind"]), start, match.end())
        if match["name"] and (is_linked or (link[0] == " " and re.match(ACRONYM, match["name"]))):
            name = plain(match["name"])
            if short := with_short_name(text, name, *match.span()).short:
                self._short_names.setdefault(name_key(name), short)
            is_vague = re.fullmatch(rf"(?:\d{{4}} )?{_KIND}", name)
            return Owner(self._long_names.get(name_key(name), f"the {name}") if is_vague else name, start, match.end())
        return Owner(None, start, match.end()) if match["unclear"] and says_of else None

    def _before(self, phrase: Phrase) -> Owner | None:
        text, start = self._text, phrase.start_pos
        gap = len(text[max(start - 3, 0) : start]) - len(text[max(start - 3, 0) : start].rstrip(" ,\xa0\u200e"))
        if (law := self._ending.get(start - gap)) and phrase.items[0].address.head:
            return Owner(law.name, law.start_pos, phrase.end_pos)
        named = _NAME_BEFORE.search(text, max(start - 28, 0), start)
        if named and phrase.items[0].address.head and "\n" not in named[0] and "," not in named[0]:
            return Owner(named[1], named.start(), phrase.end_pos)
        return None

    def _chinese_owner(self, phrase: Phrase) -> Owner | None:
        text, start, end = self._text, phrase.start_pos, phrase.end_pos
        if this := _ZH_THIS.search(text, max(start - 8, 0), start):
            return Owner(THIS, this.start(), end)
        if "》" in text[max(start - 45, 0) : start] and (titled := _ZH_TITLE.search(text, max(start - 130, 0), start)):
            return Owner("".join(titled[1].split()), titled.start(), end)
        before = text[max(start - 30, 0) : start].rstrip(" ")
        known = next((before[at:] for at in range(len(before)) if before[at:] in self._chinese), None)
        if not (known or (named := _ZH_NAME.search(before))):
            return None
        name = known or _ZH_LEAD_IN.sub("", named[1] if named else "")
        name_start = text.rfind(name, max(start - 30, 0), start)
        return Owner(self._last(start) if not name or _ZH_THAT.fullmatch(name) else name, name_start, end)
