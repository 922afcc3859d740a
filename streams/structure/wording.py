"""What the words of a short span show: a title or a sentence, a rule or a report."""

import re

from streams.text.scripts import HAN

_MARKUP = re.compile(r"^[#>\s]+|[*_`]{2,}|\s#+$|\n[=-]+$")
_SPACED_OUT = re.compile(f"(?<![{HAN}])[{HAN}](?: [{HAN}](?![{HAN}]))+")
_SENTENCE = re.compile(
    r"[。；！？;]|[:：，,]\s*$|\b(?:shall|must|may|should|will|is|are|was|were|means|has|have|applies)\b.*[.:]\s*$",
    re.MULTILINE,
)
_LEADER = re.compile(r"(?:(?:[.·．_-] ?){4}|…|⋯)[ (（]{0,3}(?:\d{1,4}|[ivxIVXⅠ-Ⅻ]{1,5})\b[)）]?\s*$|(?:\. ?){8}|…{4}")

OBLIGES = re.compile(r"\b(?:shall|SHALL|MUST|SHOULD)\b|应当|應當|不得|不应|应符合|严禁")
"""Wording that papers and novels seldom have."""

RULES = re.compile(
    rf"{OBLIGES.pattern}|\b(?:must|may not|means|applies|muss|dürfen|doit|deberá)\b"
    r"|(?<![对相响效反适供感答回])应(?!用|该)|應|必须|禁止|有权|负责|规定|适用|施行|是指|本(?:法|条例|办法|标准|合同)"
)

SELF_REFERENCE = re.compile(
    r"\b(?:[Tt]h(?:is|ese)|THIS) (?i:act|ordinance|law|regulations?|rules|order|code|by-?laws?|agreement|contract"
    r"|deed|lease|licen[cs]e|constitution|terms)\b|\b(?i:be it enacted|an act to)\b"
    r"|本(?:法|条例|办法|规定|细则|规则|合同|协议)"
)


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


def is_contents_entry(line: str) -> bool:
    """Whether dots lead from it to a page number."""
    return _LEADER.search(line) is not None
