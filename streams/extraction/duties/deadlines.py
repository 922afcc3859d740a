"""A deadline's number, its unit and what starts it."""

import re

from streams.catalog.duties import Deadline, Unit, Words
from streams.extraction.duties.chinese import limits as chinese
from streams.extraction.duties.english import times as english
from streams.text.numerals import value_of

_PERIOD = re.compile(
    rf"\b(?P<number>{english.NUMBER})[\s-]+{english.UNIT}|(?P<zh_number>{chinese.NUMBER})\s?{chinese.UNIT}",
    re.IGNORECASE,
)
_UNITS: dict[Unit, str] = {
    "working day": "working|business|工作日",
    "hour": "hour|小时",
    "day": "day|日|天",
    "week": "week|周|星期",
    "month": "month|月",
    "year": "year|年",
}
_DATE = re.compile(r"年.{1,3}月|月.{1,3}日|\d{4} ?年")
_REGULAR: dict[str, tuple[int, Unit]] = {
    "annually|once (?:a|per|every) year|每年": (1, "year"),
    "quarterly": (3, "month"),
    "once (?:a|per|every) month|按月": (1, "month"),
}
_AFTER = re.compile(r"\b(?:after|of|from|following|upon)\s+(?P<event>.+)", re.IGNORECASE | re.DOTALL)
_BEFORE = re.compile(r"\b(?:before|prior\s+to|in\s+advance\s+of)\s+(?P<event>.+)", re.IGNORECASE | re.DOTALL)
_ZH_AFTER = re.compile(r"[在于]?[自从]?(?P<event>.+?)(?:之?起|[之以]?后)的?\s*$", re.DOTALL)
_ZH_BEFORE = re.compile(r"[在于]?(?P<event>.+?)[之以]?前$", re.DOTALL)


def _event(words: Words, match: re.Match[str] | None) -> Words | None:
    return match and Words(match["event"], words.start_pos + match.start("event"), words.start_pos + match.end("event"))


def deadline(words: Words) -> Deadline:
    text = words.text
    for wording, (times, each) in _REGULAR.items():
        if re.search(wording, text, re.IGNORECASE):
            return Deadline(words, times, each, "every")
    period = None if _DATE.search(text) else _PERIOD.search(text)
    if not period:
        if event := _event(words, _BEFORE.search(text) or (None if text == "事前" else _ZH_BEFORE.match(text))):
            return Deadline(words, direction="before", event=event)
        event = _event(words, _AFTER.search(text) if re.search(r"\b(?:after|upon|following)\b", text) else None)
        return Deadline(words, direction="after" if event else None, event=event)
    number = (period["number"] or period["zh_number"]).partition(" (")[0]
    amount = {"a": 1, "an": 1, "半": 0.5}.get(number.lower()) or value_of(number)
    unit = next(name for name, wording in _UNITS.items() if re.search(wording, period[0][len(number) :], re.IGNORECASE))
    ahead, rest = text[: period.start()], period.end() + 1
    if ahead.lower().endswith("every "):
        return Deadline(words, amount, unit, "every")
    before = _BEFORE.match(text, rest) or _ZH_BEFORE.match(ahead)
    if before or "提前" in ahead or text.endswith(("前", "in advance")):
        return Deadline(words, amount, unit, "before", None if "提前" in ahead else _event(words, before))
    return Deadline(words, amount, unit, "after", _event(words, _AFTER.match(text, rest) or _ZH_AFTER.match(ahead)))
