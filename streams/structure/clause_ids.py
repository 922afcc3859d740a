"""The one grammar of clause ids: reads them however they are written, and writes them as a lawyer cites them."""

import re
import unicodedata
from typing import NamedTuple

from streams.text.lazy import lazy
from streams.text.numerals import CHINESE, ORDINALS, ROMAN, SPELLED, chinese, roman, value_of
from streams.text.scripts import HAN

TIAO = "条"
BARE = ""
CHINESE_LEVELS = "款项目"
"""What a 条 is divided into, from the top."""

_WORDS = {
    "Article": "articles?|arts?",
    "Section": "sections?|secs?",
    "Clause": "clauses?",
    "Rule": "rules?",
    "Regulation": "regulations?",
    "Artikel": "artikel",
    "Artículo": "art[ií]culos?",
}
_LATIN = ("bis", "ter", "quater", "quinquies", "sexies", "septies")

GAP = r"[^\S\n]{0,8}"
_DOTTED = r"\d{1,5}(?:[.．]\d{1,5}){0,7}"
_HAN_NUMBER = rf"[{CHINESE}](?:{GAP}[{CHINESE}]){{0,8}}"
_TIAO = re.compile(
    rf"第{GAP}(?P<number>{_HAN_NUMBER}|\d(?:{GAP}[\d.．]){{0,11}}?)(?:-(?P<dashed>\d{{1,3}}))?{GAP}[条條]"
    rf"(?:{GAP}[之の]{GAP}(?P<insert>[{CHINESE}]{{1,3}}|\d{{1,2}}))?"
)
_LETTERS = r"(?:[A-Z]{1,3}|[a-z]{1,2})"
_DASHED = rf"(?:[-–]\d{{1,4}}+(?!\.\d){_LETTERS}?)"
_AFTER_DOTTED = r"(?:(?<=\.\d)|(?<=\.\d\d)|(?<=\.\d{3})|(?<=\.\d{4}))"
_TAX_RULE = rf"{_AFTER_DOTTED}[A-Z]?(?:\([a-z\d]{{1,2}}\)){{1,3}}{_DASHED}"
"""As in § 1.401(a)-1, which is a whole section. Without the dash, brackets name a part of one."""
# In a mention, Chinese may stand right after the number, so only Latin letters and digits go on with it.
_NUMBER = (
    rf"(?:(?P<number>(?>{_DOTTED}))"
    rf"(?P<insert> ?(?:{'|'.join(_LATIN)})|{_TAX_RULE}|{_LETTERS}?{_DASHED}{{1,2}}|-?{_LETTERS})?"
    rf"|(?P<lettered>{ROMAN}|(?=[A-Z]){SPELLED}))(?![A-Za-z\d/%])[º°]?"
)
_WORD = "|".join(f"(?P<{style}>{forms})" for style, forms in _WORDS.items())
_LEAD = rf"(?P<word>(?<![A-Za-z])(?i:{_WORD})(?:\.|(?![A-Za-z]))|§§?){GAP}"
_NAMED = lazy(rf"{_LEAD}(?P<bracket>(?<=(?i:article) )\()?{_NUMBER}(?(bracket)\))")
_SPACED = rf"\d{{1,2}}(?: ?[.．] ?\d{{1,2}}){{1,4}}(?=[^\S\n]+[{HAN}]|[^\S\n]*\n[{HAN}])"
"""Chinese standards are often set as "3. 1. 2"."""
_IN_A_CODE = r"(?<!\d{3})(?:-\d{1,3}[a-z]?-\d{1,4}|-\d{3,4})(?:\.\d{1,2})?(?=\.\s{1,4}[A-Z])"
"""A state code prints "30-14-101. Title". Without the title it may be a date or a range."""
_BARE = lazy(
    rf"(?P<number>{_SPACED}|(?>{_DOTTED}))"
    rf"(?P<insert>[A-Z]{{1,3}}(?:\.\d{{1,3}}){{0,3}}(?=[.\s]|$)|[a-z]{{1,2}}(?=\.(?:\s|\(|$))|{_IN_A_CODE})?"
)
_ONLY_NUMBER = lazy(_NUMBER)
_SPAN = re.compile(r"[-–]\d+$")
"""After a plural, 12-14 is a range and no inserted clause."""
_PLACE = re.compile(r"\d+|[a-z]")
_LEADING_NUMBER = re.compile(r"^[\d.]+")


def _without_groups(pattern: str) -> str:
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


# Whatever else looks for a number in a text builds its pattern from these. They capture nothing.
CHINESE_CLAUSE = _without_groups(f"(?:{_TIAO.pattern})")
NAMED_CLAUSE = _without_groups(f"(?:{_LEAD}{_NUMBER})")
CHINESE_DIVISION = rf"第{GAP}(?:[{CHINESE}\d]{GAP}){{1,6}}(?:分[编編]|部分|[编編篇章节節])(?:之[{CHINESE}])?"
NAMED_DIVISION = (
    r"(?i:chapter|part|subpart|title|section|annex|appendix|schedule|exhibit) "
    r"(?:\d+[A-Za-z]?(?:[.-]\d+)*|[IVXLC]+|[A-Z])\b"
)
NUMBERED = f"(?:{CHINESE_CLAUSE}|{NAMED_CLAUSE}|{CHINESE_DIVISION}|{NAMED_DIVISION})"
"""The number of a clause or of anything above one, with the word that says which."""

ANNEX_WORDS = ("annex", "schedule", "appendix", "exhibit", "attachment", "annexure")
DIVISION_WORDS = ("book", "title", "subtitle", "part", "subpart", "chapter", "subchapter", "division", "section")
_IN_ENGLISH = {
    **dict.fromkeys(("编", "編", "篇"), "book"),
    **dict.fromkeys(("分编", "分編", "部分"), "part"),
    **dict.fromkeys(("节", "節"), "section"),
    **dict.fromkeys(("附录", "附錄"), "appendix"),
    "章": "chapter",
    "附件": "annex",
    "附表": "schedule",
    "anhang": "annex",
    "anlage": "annex",
    "app": "appendix",
    "kapitel": "chapter",
    "abschnitt": "section",
    "teil": "part",
}
_SHORT_WORDS = {"chapter": "chp", "subchapter": "subchp", "division": "dvs", "section": "section", "": "hdg"}
_DIVISION = lazy(
    rf"(?P<word>(?i:{'|'.join([*ANNEX_WORDS, *DIVISION_WORDS, *filter(str.isascii, _IN_ENGLISH)])}))"
    r"(?:[^\S\n]{1,3}(?:[–-] )?|-|(?=\d))\u200e?"
    rf"(?P<number>(?>{_DOTTED})[A-Z]?|{ROMAN}[Aa]?|[A-Z]|(?=[A-Z]){SPELLED})(?![A-Za-z\d/])"
    rf"|(?i:(?:the )?(?:(?P<ordinal>{'|'.join(ORDINALS)}) )?(?P<only>{'|'.join(ANNEX_WORDS)}))\b"
    rf"|第{GAP}(?P<han_number>{_HAN_NUMBER}|\d{{1,3}}){GAP}(?P<han>分[编編]|部分|[编編篇章节節])"
    rf"|(?P<attached>附{GAP}[件录錄表]){GAP}(?P<attached_number>[{CHINESE}]{{1,3}}|\d{{1,2}}|[A-Z](?![A-Za-z]))?"
    rf"|(?P<bare>(?>{_DOTTED}))(?=[.\s{HAN}])"
)


class ClauseId(NamedTuple):
    text: str
    """As it is cited: 第十二条, 第一百二十条之一, Article 5, § 164.502, 6.4.1."""
    style: str
    """TIAO, BARE, "§", or a word such as "Article"."""
    number: tuple[int, ...]
    insert: int = 0
    """Which of the clauses that were later put in behind `number`, as 之一, 5a and 5 bis are. Only its order counts."""

    @property
    def order(self) -> tuple[tuple[int, ...], int]:
        return self.number, self.insert

    @property
    def key(self) -> str:
        """Alike in every style: "5" for Article V and 第五条, "5a" for Section 5A, "5-1" for 第五条之一."""
        number = ".".join(map(str, self.number))
        if not self.insert:
            return number
        if self.style == TIAO:
            return f"{number}-{self.insert}"
        return number + _LEADING_NUMBER.sub("", self.text.removeprefix(self.style).strip()).replace(" ", "").lower()


class Division(NamedTuple):
    """The label of an annex, or of a heading above clauses."""

    text: str
    """As it is cited: Chapter III, Annex II, 第三章, 附件一, 6.8."""
    word: str
    """In lower case, and the same in both languages: "chapter" for 章. Empty for a bare number."""
    number: str
    """In digits, if it is a number. Empty for an only annex."""
    end_pos: int

    @property
    def is_annex(self) -> bool:
        return self.word in ANNEX_WORDS

    @property
    def short(self) -> str:
        """Its part of an id, as Akoma Ntoso abbreviates it."""
        return f"{_SHORT_WORDS.get(self.word, self.word)}_{self.number or 1}"


class Mention(NamedTuple):
    start_pos: int
    end_pos: int
    id: ClauseId


def id_at(text: str, position: int = 0) -> Mention | None:
    """The id that starts exactly here. Any bare number counts."""
    if match := _TIAO.match(text, position):
        found = _tiao(match)
    elif match := _NAMED.match(text, position):
        found = _western(next((style for style in _WORDS if match[style]), "§"), match)
    elif match := _BARE.match(text, position):
        found = _western(BARE, match)
    else:
        return None
    return found and Mention(*match.span(), found)


def number_at(text: str, position: int, end: int, style: str, is_plural: bool = False) -> Mention | None:
    """The number of a clause whose word stands further back, as the 47 in "Article 46 or 47"."""
    if not (match := _ONLY_NUMBER.match(text, position, end)):
        return None
    span = _SPAN.search(text, position, match.end())
    if span and is_plural and (first := _ONLY_NUMBER.match(text, position, span.start())):
        match = first
    return Mention(position, match.end(), _western(style, match))


def division_at(text: str, position: int = 0) -> Division | None:
    """The label that starts exactly here."""
    if not (match := _DIVISION.match(text, position)):
        return None
    if match["bare"]:
        return Division(match["bare"], "", match["bare"], match.end())
    if match["only"]:
        number = str(ORDINALS.index(match["ordinal"].lower()) + 1) if match["ordinal"] else ""
        return Division(
            f"{match['ordinal'] or ''} {match['only']}".strip().title(), match["only"].lower(), number, match.end()
        )
    written = match["number"] or match["han_number"] or match["attached_number"] or ""
    # C and L are letters far more often than they are 100 and 50.
    value = None if written in ("", "C", "L") else value_of(written)
    number = str(value) if value else written.lower()
    if match["word"]:
        word = match["word"].lower()
        return Division(f"{word.title()} {written}", _IN_ENGLISH.get(word, word), number, match.end())
    if match["han"]:
        return Division(f"第{chinese(value or 0)}{match['han']}", _IN_ENGLISH[match["han"]], number, match.end())
    word = "".join(match["attached"].split())
    return Division(word + written, _IN_ENGLISH[word], number, match.end())


def canonical(written: str) -> str | None:
    """The cited form of what is an id and nothing else: 第19条 gives 第十九条, and "art. 17" gives "Article 17"."""
    written = written.strip().removesuffix(".")
    found = id_at(written)
    return found.id.text if found and found.end_pos == len(written) else None


def spellings(found: ClauseId) -> list[str]:
    """The ids under which a document may hold a clause that somebody calls `found`, the likeliest first."""
    bare = ".".join(map(str, found.number))
    if found.style == TIAO:
        return [found.text] if found.insert else [found.text, bare, f"Article {bare}"]
    number = found.text.removeprefix(found.style).strip()
    others = [f"{style} {number}".strip() for style in ("Section", "§", BARE)]
    if found.style == "Article" and not found.insert:
        others = [f"Article {bare}", f"Article {roman(found.number[0])}", _cited_tiao(found.number, 0)]
        others = others if len(found.number) == 1 else [bare]
    elif found.style == BARE:
        others += [f"Article {number}", f"Clause {number}", _cited_tiao(found.number, found.insert)]
    return [*dict.fromkeys([found.text, *others])]


def _cited_tiao(number: tuple[int, ...], insert: int) -> str:
    written = chinese(number[0]) if len(number) == 1 else ".".join(map(str, number))
    return f"第{written}条" + (f"之{chinese(insert)}" if insert else "")


def _tiao(match: re.Match[str]) -> ClauseId | None:
    parts = [value_of(part) for part in re.split("[.．]", match["number"])]
    insert = value_of(match["insert"] or match["dashed"] or "0")
    if insert is None or None in parts:
        return None
    number = tuple(part or 0 for part in parts)
    return ClauseId(_cited_tiao(number, insert), TIAO, number, insert)


def _western(style: str, match: re.Match[str]) -> ClauseId:
    written = match["number"] or match["lettered"]
    if re.fullmatch(SPELLED, written):
        written = str(value_of(written))
    written = unicodedata.normalize("NFKC", written).replace(" ", "")
    number = tuple(value_of(part) or 0 for part in written.split("."))
    suffix = (match["insert"] or "").strip().replace("–", "-")
    if suffix in _LATIN:
        insert, suffix = _LATIN.index(suffix) + 1, f" {suffix}"
    else:  # 5A, 5A-1, 5AA, 5B: each further letter or number orders within the one before.
        places = (int(each) if each.isdecimal() else 10_000 + ord(each) for each in _PLACE.findall(suffix.lower()))
        insert = sum(place * 11_000**depth for place, depth in zip(places, range(4, -1, -1), strict=False))
    return ClauseId(f"{style} {written}{suffix}".strip(), style, number, insert)
