"""Numbers, their units, and dates."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from streams.extraction import values
from streams.text.numerals import CHINESE, ONES, ORDINALS, SPELLED, value_of

_UNITS = {
    "seconds": "seconds?|secs?|秒",
    "minutes": "minutes?|mins?|分钟",
    "hours": "hours?|hrs?|h|个?小时",
    "working days": "(?:working|business)[ _]days?|个?工作日",
    "days": "(?:calendar )?days?|个?自然日|日|天",
    "weeks": "weeks?|周(?![岁年])|个?星期",
    "months": "(?:calendar )?months?|个?月",
    "years": "years?|周?年|周?岁",
    "percent": "%|per ?cent|百分之",
    "euros": "€|eur|euros?|欧元",
    "dollars": r"(?:us)?\$|usd|dollars?|美元",
    "pounds": "£|gbp|pounds?|英镑",
    "yuan": "¥|rmb|cny|yuan|元",
    "kilometres": "km|kilomet(?:re|er)s?|公里|千米",
    "metres": "m|met(?:re|er)s?|米",
    "miles": "miles?",
    "feet": "ft|feet|foot",
    "kilograms": "kg|kilograms?|公斤|千克",
    "tonnes": "tonnes?|tons?|吨",
    "times": "times|倍|次",
}
_UNIT = f"(?:{'|'.join(_UNITS.values())})(?![a-z])"
_OTHER_WORDS = {"zero": 0, "nil": 0, "once": 1, "twice": 2, "double": 2, "half": 0.5, "半": 0.5, "a": 1, "an": 1}
_OTHER_WORDS |= {word: number for number, word in enumerate(ORDINALS, 1)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
_SCALES |= {"万": 10**4, "亿": 10**8}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? ?\d{{4}}|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH},? \d{{4}}"
    rf"|[\d{CHINESE}]{{4}} ?年 ?[\d{CHINESE}]{{1,2}} ?月 ?[\d{CHINESE}]{{1,3}} ?日"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
)
_WORD = rf"(?:{SPELLED}|{'|'.join(word for word in _OTHER_WORDS if word.isascii())}|(?:{ONES})(?= hundred))"
_QUANTITY = re.compile(
    r"(?:(?P<before>[$€£¥]|\b(?:eur|usd|gbp|rmb|cny)|百分之) ?)?"
    rf"(?P<number>\d{{1,3}}(?:[, ]\d{{3}}(?!\d)){{1,6}}(?:\.\d{{1,9}})?|\d{{1,20}}(?:\.\d{{1,20}})?|\b{_WORD}\b"
    rf"|[{CHINESE}]{{1,12}}|半)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})(?![a-z])(?P<rest>[{CHINESE}]{{1,8}}| and {SPELLED})?)?"
    rf"(?: ?\(\d+\))?\)?(?:[ -]?(?:further |additional |full )?(?P<unit>{_UNIT}))?"
)


class Quantity(NamedTuple):
    value: float
    unit: str | None
    written: str
    is_plain: bool
    """Not such as "one" in "one of them" or 一 in 一方, which count nothing."""


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def unit_named(words: str) -> str | None:
    """The unit that a word is, or that a field's name ends in: deadline_hours."""
    words = _plain(re.sub("(?<=[a-z])(?=[A-Z])", "_", words))
    found = (name for name, forms in _UNITS.items() if re.search(rf"(?:^|[ _(])(?:{forms})\)?$", words))
    return next(found, None)


def _number(written: str) -> float | None:
    written = written.removeprefix(" and ")
    if written[0].isdecimal():
        return float(re.sub("[, ]", "", written))
    return _OTHER_WORDS.get(written, value_of(written))


def _quantities(text: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text):
        if (value := _number(match["number"])) is not None:
            value = value * _SCALES.get(match["scale"], 1) + ((_number(match["rest"]) or 0) if match["rest"] else 0)
            unit = unit_named(written) if (written := match["before"] or match["unit"]) else None
            counts = match["number"][0].isdecimal() or match[0] == text or (unit and match["number"] not in ("a", "an"))
            yield Quantity(round(value, 9), unit, match[0], bool(counts))


def _days(written: str) -> set[str]:
    """Both readings of 01/02/2024."""
    swapped = re.fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", written)
    days = set()
    for form in (swapped.expand(r"\3-\2-\1"), swapped.expand(r"\3-\1-\2")) if swapped else (written,):
        with suppress(ValueError):
            days.add(values.day(re.sub(r"\bsept\b", "sep", form)))
    return days


def is_quantity(claim: str) -> bool:
    """Whether the words are a number, an amount or a date, and no more."""
    claim = _plain(claim).lstrip("-−+")
    return bool(_DATE.fullmatch(claim) or _QUANTITY.fullmatch(claim))


def has_unit(claim: str) -> bool:
    return any(each.unit and each.is_plain for each in _quantities(_plain(claim)))


def unborne(claim: str, quote: str, header: str = "", unit: str | None = None) -> str | None:
    """`header` is that of the quote's table, which may give the unit. `unit` is the one that a bare number is in."""
    claim, quote = _plain(claim), _plain(quote)
    days = {day for each in _DATE.findall(quote) for day in _days(each)}
    for written in _DATE.findall(claim):
        if days.isdisjoint(_days(written)) and written not in quote:
            return f"The quote does not give the date {written}."
    stated = [*_quantities(quote), *_quantities(re.sub(r"(?<=\d) (?=\d)", "; ", quote))]
    for each in _quantities(_DATE.sub(" ", claim)):
        units = {other.unit for other in stated if other.value == each.value}
        if not each.is_plain:
            continue
        if not units:
            return f"The quote does not give the number {each.written}."
        claimed = each.unit or unit
        elsewhere = claimed and re.search(rf"(?<![a-z])(?:{_UNITS[claimed]})(?![a-z])", _plain(f"{header} {quote}"))
        if claimed and claimed not in units and not (None in units and (elsewhere or not each.unit)):
            return f"The quote does not give {each.value:g} in {claimed}."
    return None
