"""The dates that a text gives for its own adoption, amendment and taking effect."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from streams.structure.splitting import strip
from streams.text.numerals import CHINESE, value_of

Role = Literal["effective", "amended", "adopted"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_GAP = r"\s{1,4}"
_DIGIT = rf"(?:[\d{CHINESE}]\s{{0,2}})"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<year>{_DIGIT}{{4}})年\s{{0,2}}(?P<month>{_DIGIT}{{1,2}})月\s{{0,2}}(?P<day>{_DIGIT}{{1,3}})日",
        rf"\b{_DAY}{_GAP}(?:(?:day{_GAP})?of{_GAP})?{_MONTH},?{_GAP}{_YEAR}",
        rf"\b{_MONTH}{_GAP}{_DAY},?{_GAP}{_YEAR}",
        rf"(?<![\d-]){_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)(?![\d-])",
    )
]
_EFFECTIVE_BEFORE = re.compile(
    r"(?:(?:appl(?:y|ies)|applicable) (?:as )?from|in(?:to)? (?:force|operation|effect)(?: on| from| as of)?"
    r"|(?:takes?|took|has|have) effect (?:on|from|as of)|effective(?: date)?(?: is| on| from| as of)?"
    r"|commence(?:s|ment)(?: date| on)?)[:*\s]{0,6}(?:the)?$|(?:施行|生效|实施)(?:日期|时间)[:*\s]{0,6}$",
    re.IGNORECASE,
)
_EFFECTIVE_AFTER = re.compile(r"\s?起?\s?(?:正式|开始)?(?:施行|生效|实施|执行)")
_AMENDED_BEFORE = re.compile(r"(?i:amended|revised|updated|consolidated)\b[^.;]{0,40}$|修订日期")
_AMENDED_AFTER = re.compile("修[正订訂改]")
_ADOPTED_BEFORE = re.compile(r"(?i:(?:^|\n)of|done at [^.;]{1,30}|adopted(?: on)?|dated|assented to|made)[:,\s]{1,4}$")
_ADOPTED_AFTER = re.compile("通[过過]|[公发]布")
_NAMES_A_LAW = re.compile(r"起?\w\w的《")
_ENDS_IN_A_LAW = re.compile(r"》\s?(?:自|已?于)?\s?$")
_BOUNDARY = re.compile(r"[。；;]|\.\s|\n\s*\n|\n(?=[A-Z第])|(?<=）)\n|\n(?=\d{4}年)")
_FRONT = 3000
_REACH = 160
_MOST = 12


class FoundDate(NamedTuple):
    day: date
    role: Role
    start_pos: int
    end_pos: int
    """The span is the sentence or note around the date."""


def dates(text: str) -> list[FoundDate]:
    """In the text's order. Adoption and amendment count only near its start, where a law records its own history."""
    days = sorted(_days(text))
    found: dict[tuple[date, Role], FoundDate] = {}
    for number, (start, end, day) in enumerate(days):
        first = max(0, start - _REACH)
        for boundary in _BOUNDARY.finditer(text, first, start + 5):
            first = boundary.end() if boundary.end() <= start else first
        last = match.start() if (match := _BOUNDARY.search(text, end, end + _REACH)) else min(len(text), end + _REACH)
        own_last = min(last, days[number + 1][0]) if number + 1 < len(days) else last
        if role := _role(text[first:start], text[end:own_last], start < _FRONT):
            if role != "effective" and text[end - 1] == "日":  # A note of history strings dates together.
                first, last = start, own_last
            found.setdefault((day, role), FoundDate(day, role, *strip(text, first, last)))
    return [*found.values()][:_MOST]


def _days(text: str) -> Iterator[tuple[int, int, date]]:
    for match in (match for form in _FORMS for match in form.finditer(text)):
        name = match["month"][:3].lower()
        month = _MONTHS.index(name) + 1 if name in _MONTHS else value_of(match["month"])
        try:
            yield *match.span(), date(value_of(match["year"]) or 0, month or 0, value_of(match["day"]) or 0)
        except ValueError:
            continue


def _role(before: str, after: str, is_in_front: bool) -> Role | None:
    after = "".join(unicodedata.normalize("NFKC", after).split())
    spaced = " ".join(unicodedata.normalize("NFKC", before).split())
    if _EFFECTIVE_BEFORE.search(spaced) or _EFFECTIVE_AFTER.match(after):
        is_of_another_law = _NAMES_A_LAW.match(after) or (_ENDS_IN_A_LAW.search(spaced) and not is_in_front)
        return None if is_of_another_law else "effective"
    if not is_in_front:
        return None
    if _AMENDED_BEFORE.search(spaced) or _AMENDED_AFTER.search(after):
        return "amended"
    return "adopted" if _ADOPTED_BEFORE.search(before) or _ADOPTED_AFTER.search(after) else None


def effective_day(found: Sequence[FoundDate]) -> date | None:
    """The one day on which this version says that it takes effect, if it names one.

    An amended law keeps the closing article of its first version, so a day before the last amendment is not its own.
    """
    amended = max((each.day for each in found if each.role == "amended"), default=date.min)
    days = {each.day for each in found if each.role == "effective" and each.day >= amended}
    return days.pop() if len(days) == 1 else None
