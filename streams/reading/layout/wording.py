"""What the words of a line say about its part in the layout."""

import re

from streams.structure.clause_ids import NUMBERED
from streams.text.lazy import lazy

_NUMERAL = "[〇零一二两三四五六七八九十百千0-9０-９]"
_DIVISION = f"{NUMBERED}|附 ?[录件则]"
_NUMBER = r"(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+\.?(?![\d%])|\d{1,3}[A-Z]?[.、．](?!\d)"
_ITEM = (
    rf"[(（](?:{_NUMERAL}{{1,4}}|[A-Za-z]{{1,2}}|[ivxIVX]{{1,5}})[)）]|{_NUMERAL}{{1,3}}、"
    r"|(?:[a-zA-Z]|[ivx]{1,5}|\d{1,2})[)）]|(?:[a-zA-Z]|[ivxIVX]{1,5})\.(?= |$)|\[[\w+]{1,8}\](?= |$)"
    r"|[•◦▪■□●○◆◇➢✓①-⑳]|[-–—*·](?= |$)|——"
)

DIVISION = lazy(_DIVISION)
"""The number of an article, a chapter or an annex."""
CLAUSE = lazy(f"{_DIVISION}|{_NUMBER}")
OPENER = lazy(f"{_DIVISION}|{_NUMBER}|{_ITEM}")
"""How a clause or an item of a list begins."""
LABEL = lazy(rf"(?:(?:{_NUMBER}|{_ITEM}|\d{{1,4}}[A-Z]{{0,2}}) ?){{1,3}}")
"""The numbers that hang beside a provision, such as "12", "(3)" or "12 (3) (a)"."""
ANNEX = re.compile(
    r"(?i:annex[eo]?|anhang|anlage|allegato|bijlage|appendix|schedule|exhibit|attachment|附 ?[件录錄表])"
    r"(?: ?(?:\d{1,2}|[IVX]{1,5}|[A-Z]|[一二三四五六七八九十]{1,2}))?[:：]?"
)
CAPTION = re.compile(
    r"(?i:Figure|Fig\.|Table|Abbildung|Tabelle) [A-Z]?[\dIVX.-]+(?:[:.]|$| [^a-z])|[图表] ?[A-Z]?[\d.-]+ "
)
BULLET = re.compile("[•◦▪■□●○◆◇➢✓]")

_END = re.compile(r"""(?:[.!?;:。！？；：؟…]["'”’)）\]」』》]*(?:\d{0,2}|[⁰¹²³⁴-⁹]{1,3})|[;,] (?:and|or))$""")
_DECIMAL = re.compile(r"\d[.:]\d+$")
_LEADER = re.compile(r"(?:[.·…‥．_] ?){4,} ?[(（]?[\divxlcIVXⅠ-Ⅻ]+[)）]?$|(?:[.·…] ?){8}$")
_HEADING_AFTER_NUMBER = re.compile(r"\.?(?:$|[ :：—–-]+[^a-z(\d ])")


def is_finished(text: str) -> bool:
    """Whether the text ends as a sentence or an item of a list does."""
    tail = text[-8:]
    return _END.search(tail) is not None and _DECIMAL.search(tail) is None


def introduces(text: str, following: str) -> bool:
    """Whether the text ends in the dash with which an act leads into a list, and the first item follows."""
    return text.endswith(("—", "–")) and not text[-2:-1].isdigit() and OPENER.match(following) is not None


def starts_mid_sentence(text: str) -> bool:
    return text[:1].islower() and not OPENER.match(text)


def is_contents_entry(text: str) -> bool:
    return _LEADER.search(text[-24:]) is not None


def starts_clause(text: str) -> bool:
    """As `starts_division`, and also true of "7.4.2 Replies" but not of "7.4.2 applies"."""
    return _starts(CLAUSE, text)


def starts_division(text: str) -> bool:
    """True of "第五条 为了" and "Article 5 Scope", but not of "第五条规定" or "Article 5 of"."""
    return _starts(DIVISION, text)


def _starts(numbering: re.Pattern[str], text: str) -> bool:
    number = numbering.match(text)
    return number is not None and _HEADING_AFTER_NUMBER.match(text, number.end()) is not None
