"""The forms in which a law or a contract prints its own name, and the lines above it that are not its name."""

import re
from collections.abc import Sequence

from streams.structure.wording import CHINESE_STATUTE_WORDS, INSTRUMENT_WORDS, SMALL_WORDS, is_title, plain
from streams.text.lazy import lazy
from streams.text.scripts import HAN

_FRONT, _OPENING, _END = 3000, 15_000, 6000
_MOST_LINES = 3

_CITED_AS = re.compile(
    r"(?<![‘“'\"`])\b(?:This|These)\s+(?!title|subtitle|section|division|[Pp]art)\w+(?:\s+shall\s+be\s+known\s+and)?"
    r"\s+(?:may|shall)\s+be\s+(?:cited\s+as|called|known\s+as)\s+(?:the\s+)?[\"“‘'`]*"
    r"([A-Z](?:No\.|[^.\"”;]){3,160}?)[\"”’']*(?:(?<!No)\.|\sand\s(?:shall|comes?|is|extends?)\b)"
)
_EU_ACT = re.compile(
    r"^(?:[A-Z]+ ){0,2}(?:REGULATION|DIRECTIVE|DECISION|VERORDNUNG|RICHTLINIE) "
    r"(?:\([A-Za-z, ]{2,14}\) )?(?:No |Nr\. )?[\d.…]+/[\d.…]+(?:/[A-Z]{2,4})?",
    re.MULTILINE,
)
_KNOWN_AS = re.compile(
    r"\(([A-Z][\w -]{3,80}?(?: Act| Regulation| Directive|[Vv]erordnung|[Rr]ichtlinie))\)(?: \(Text with.*)?$",
    re.MULTILINE,
)
_EU_TITLE_REACH = 700
_RECITALS = re.compile(r"Having regard|gestützt auf|$")
_CHINESE = re.compile(
    rf"《?([{HAN}][\w《》〈〉、“”]{{1,80}}?(?:{CHINESE_STATUTE_WORDS}|合同|协议书?))》?(?:\s*[（(][^（(]{{1,200}}[）)])?"
)
_CHINESE_OPENING = lazy(rf"[{HAN}、 ]{{0,30}}关于[\w《》〈〉、“”]{{1,60}}(?<!公告|通知)")
_ISSUER = re.compile(rf"[{HAN}、 ]{{2,30}}(?:院|部|局|委员会|政府|总署)")
_WESTERN = re.compile(
    r"(?:Title: |(?i:act) A?\d+ (?=[A-Z]{3}))?"
    rf"((?:[A-Z][\w’'(),&./ -]{{1,120}} (?i:{INSTRUMENT_WORDS}|plan|policy|note|release)"
    r"|\w{0,40}(?:[Gg]esetz(?:buch)?|[Vv]erordnung)(?: (?:für|über|zum|zur) [\w -]{5,120})?"
    r"|(?i:terms (?:of|and) \w+)|(?i:(?:the )?constitution of) [A-Z][\w ]{2,60})"
    r"(?:,? (?:No\. ?\d+ )?(?i:of )?\d{4})?(?: \([A-Z]{2,8}\))?)"
)
_LOWER_CASE_WORD = re.compile(rf"(?<![\w’'-])(?!(?:{'|'.join(SMALL_WORDS)})\b)[a-z]{{4}}")
_JOINS = re.compile(r"(?i)(?:^| )(?:to|and|of|for|on|the|&)$|,$")
_LEANS_BACK = re.compile(rf"(?i)(?:to|and|of|for|on)(?: |$)|\(|(?:{INSTRUMENT_WORDS})\b[\W\d]*$")
_MASTHEAD = re.compile(
    r"(?i)(?:the )?(?:(?:revised |consolidated )?(?:laws|statutes|code of laws) of .{3,40}"
    r"|(?:[\d-]+ )?\w+ statutes\b.{0,20}"
    r"|(?:official )?(?:gazette|journal)(?: of .{3,50})?|.{3,30} gazette|statutory instruments?|parliament of .{3,80}"
    r"|an act|a bill|reprint|consolidation|(?:master )?circular|(?:regulation|directive|decision)s"
    r"|richtlinien|verordnungen)"
    rf"|[{HAN}]{{2,14}}(?:国家|行业|地方|团体)标准.{{0,24}}|[{HAN}]{{2,20}}(?:主席令|[院府部]令|公报)|公告"
)
_CODE_DIVISION = re.compile(r"^((TITLE|CHAPTER|PART) \d+[A-Z]?)(?:[—–\n]| - )([A-Z][A-Z ,;&’'-]{5,120})$", re.MULTILINE)
_CODE_SECTION = re.compile(r"^(?:§ ?\d|\d+\.\d\d)", re.MULTILINE)


def own_short_title(text: str) -> str | None:
    """The name that a law gives itself. One that it quotes from another law is not its own."""
    if act := _EU_ACT.search(text, 0, _FRONT // 3):
        long_title = text[act.start() : act.start() + _EU_TITLE_REACH]
        known = _KNOWN_AS.search(_RECITALS.split(long_title, maxsplit=1)[0])
        return plain(known[1] if known else act[0])
    return _cited_as(text, 0, _OPENING)


def closing_short_title(text: str) -> str | None:
    """A British act names itself in its last section, but an amending act may be printed there too."""
    return _cited_as(text, max(0, len(text) - _END), len(text))


def _cited_as(text: str, start: int, end: int) -> str | None:
    match = _CITED_AS.search(text, start, end)
    return match and plain(match[1]).strip("*_,")


def is_masthead(line: str) -> bool:
    """Whether it names a series or a maker, as "LAWS OF MALAYSIA" does, and not one document."""
    return _MASTHEAD.fullmatch(line) is not None


def chinese_name(lines: Sequence[str]) -> str | None:
    """The first among a document's opening lines. It may take several of them."""
    for index, line in enumerate(lines):
        if _CHINESE.fullmatch(line):
            start = index
            if "关于" not in line:
                above = range(index - 1, max(index - _MOST_LINES, -1), -1)
                start = next((each for each in above if _CHINESE_OPENING.fullmatch("".join(lines[each:index]))), index)
            if start and lines[start].startswith("关于") and _ISSUER.fullmatch(lines[start - 1]):
                start -= 1
            match = _CHINESE.fullmatch("".join(lines[start:index]).replace(" ", "、") + line)
            return match and match[1].removeprefix("中华人民共和国")
    return None


def western_name(lines: Sequence[str]) -> str | None:
    """The first among a document's opening lines. It may take several of them."""
    for index in range(len(lines)):
        start = index
        while start and index - start < _MOST_LINES and _belong_together(lines[start - 1], lines[start]):
            start -= 1
        for words in (" ".join(lines[first : index + 1]) for first in range(start, index + 1)):
            match = _WESTERN.fullmatch(words)
            if match and not (_LOWER_CASE_WORD.search(words) or is_masthead(words)) and is_title(f"{words}.", 160):
                return match[1]
    return None


def _belong_together(above: str, line: str) -> bool:
    return bool(_JOINS.search(above) or _LEANS_BACK.match(line)) and not is_masthead(above)


def code_division(front: str, text: str) -> str | None:
    """One title, chapter or part of a code is known by its heading."""
    match = _CODE_DIVISION.search(front)
    if not match or not _CODE_SECTION.search(text, match.end(), match.end() + _OPENING):
        return None
    labels = {each[1] for each in _CODE_DIVISION.finditer(text) if each[2] == match[2]}
    return f"{match[1]}—{match[3].strip()}" if len(labels) == 1 else None
