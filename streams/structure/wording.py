"""What the words of a short span show: a title or a sentence, a rule or a report."""

import re

from streams.text.lazy import lazy
from streams.text.scripts import HAN

TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sup|font|ins|p|h\d|center|div)(?: [^<>\n]{0,200})?>")
"""Markdown may hold HTML."""

_MARKUP = re.compile(rf"^[#>\s]+|[*_`]{{2,}}|\s#+$|\n[=-]+$|{TAG.pattern}|^Part \d{{1,3}}[A-Z]?\.(?=Chapter )")
_SPACED_OUT = lazy(f"(?<![{HAN}])[{HAN}](?: [{HAN}](?![{HAN}]))+")
_SENTENCE = re.compile(
    r"[。；！？;]|[:：，,]\s*$|\b(?:shall|must|may|should|will|is|are|was|were|means|has|have|applies)\b.*[.:]\s*$",
    re.MULTILINE,
)
_CAPTION = re.compile(r"([A-Z][^.:\n]{2,90})(?:[.:][*_]{0,3}(?:\s|[—–-]|$)|(?<![,;])$)")
_LEADER = re.compile(
    r"(?:(?:[.·．_-] ?){4}|[…⋯‥])[ (（]{0,3}(?:\d{1,4}|[ivxIVXⅠ-Ⅻ]{1,5})\b[)）]?\s*$|(?:\. ?){8}|[…⋯‥]{4}"
)

OBLIGES = re.compile(r"\b(?:shall|SHALL|MUST|SHOULD)\b|应当|應當|不得|不应|应符合|严禁")
"""Wording that papers and novels seldom have."""

RULES = re.compile(
    rf"{OBLIGES.pattern}|\b(?:must|may not|means|applies|agrees?|entitled|liable|muss|dürfen|doit|deberá)\b"
    r"|(?<![对相响效反适供感答回])应(?!用|该)|應|必须|禁止|有权|负责|规定|适用|施行|是指|本(?:法|条例|办法|标准|合同)"
)

SMALL_WORDS = ("with", "from", "into", "upon", "under", "after", "between", "against", "über")
"""The longer words that a title leaves in lower case."""

STATUTE_WORDS = (
    r"act|regulations?|code|ordinance|rules|convention|charter|by-?laws?|constitution|law|order|decree|statute|treaty"
)
INSTRUMENT_WORDS = (
    rf"{STATUTE_WORDS}|agreement|contract|lease|deed|licen[cs]e|award|addendum|indenture|rulebook|terms|conditions|bill"
)
CHINESE_STATUTE_WORDS = (
    "(?<![方想看做说算写用])法|法典|条例|條例|规定|細則|细则|规则|規則|章程|规范|通则|准则|守则|决定|解释"
)
"""What the name of a law, or of any legal text, ends in."""


def plain(text: str) -> str:
    """A heading on one line, without Markdown's signs, and with 总 则 closed up."""
    words = " ".join(_MARKUP.sub("", text.strip()).split())
    return _SPACED_OUT.sub(lambda match: match[0].replace(" ", ""), words)


def columns(text: str) -> int:
    """Roughly how wide it prints: a Chinese character takes two columns."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


def is_title(text: str, most_columns: int = 250) -> bool:
    """Whether it is short and holds no sentence. Nothing at all counts too."""
    if len(text) > 2 * most_columns or columns(text := text.strip()) > most_columns:
        return False
    return not _SENTENCE.search(text) and not (text.endswith(".") and len(text.split()) > 16)


def opens_with_caption(text: str) -> bool:
    """As "Fees and Costs. The owner pays" does."""
    if not (match := _CAPTION.match(text)):
        return False
    words = [word for word in match[1].split() if len(word) > 3 and word not in SMALL_WORDS]
    return all(word[0].isupper() for word in words) or (
        text.count(" ", 0, match.end(1)) < 5 and is_title(f"{match[1]}.")
    )


def is_contents_entry(line: str) -> bool:
    """Whether dots lead from it to a page number."""
    return _LEADER.search(line) is not None
