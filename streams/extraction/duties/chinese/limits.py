"""The conditions, exceptions and deadlines in Chinese words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from streams.catalog.duties import Kind
from streams.extraction.duties.drafts import Limits
from streams.extraction.patterns.prose import Span
from streams.text.lazy import lazy
from streams.text.numerals import CHINESE

NUMBER = rf"(?:[{CHINESE}]{{1,6}}|\d{{1,4}}|半)"
UNIT = r"个?(?:工作日|自然日|小时|日|天|周|星期|月|年)"
_PERIOD = rf"{NUMBER} ?{UNIT}"
_DEADLINE = lazy(
    rf"(?:[在于]?自|[在于从])[^，,；;在自]{{0,40}}?{_PERIOD}(?:[以之]?内|前)|{_PERIOD}[以之]?内|(?:至少)?提前{_PERIOD}"
    rf"|(?:[在于](?![^，,；;]{{0,30}}的(?:范围|条件))[^，,；;在]{{2,30}}?(?:(?:(?<=合同)"
    rf"|(?<![小同及临按随]))时(?![间期效限])|(?<![提目以])之?前(?![款条提])|期限内|期限届满前))"
    r"|(?<![需须必未不])(?:立即|及时|即时|当场|事先|事前)|每年(?:至少)?(?!度)|按月"
)
_BESIDES = re.compile(r"除了?(?:应当|可以|须|依法|依照.*[处罚偿]外|.*(?:条款|事项|内容|材料)以?外)")
CLOSING_EXCEPTION = re.compile(r"(?:除外|不在此限|(?:从|依照|按照|适用)其(?:约定|规定)|不受.{0,20}限制)$")
_ENDS_CONDITION = re.compile(r"(?:的|合同时|(?<![小同及临按随])时|后|期间|[中内下])$")
_NO_CONDITION = re.compile(
    r"但是?$|其中$|同时$|此外$|不属于|视为|是.*(?<!的)$|.*由.{2,20}[约规确制]定$|.*具有.{0,4}力$"
)
_GROUND = re.compile(r"为了?|根据|依照|按照|依据")
"""A reason or a legal ground is no condition, unless it is part of one."""
_LINK = re.compile(r"(?:但是?|并且?|而且)?")


def deadlines(text: str, start: int, end: int, kind: Kind) -> tuple[Span, ...]:
    """可以立即 gives leave to act at once, and sets no time."""
    found = _DEADLINE.finditer(text, start, end) if kind != "must_not" else ()
    return tuple(each.span() for each in found if kind == "must" or (len(each[0]) > 2 and each[0][-1] in "内前"))


def is_condition(text: str, clause: Span) -> bool:
    return text[clause[1] - 1] == "的"


def _exception(text: str, clauses: Sequence[Span]) -> tuple[Span, int] | None:
    """除…外 in the first clause or from it on, and how many clauses it takes."""
    start, end = clauses[0]
    if text.startswith("除非", start):
        return clauses[0], 1
    closing = next((at for at, each in enumerate(clauses) if text[each[1] - 1] == "外"), None)
    opening = text.find("除", start, end)
    if closing is None or opening < 0 or (closing and opening > start):
        return None
    return (opening, clauses[closing][1]), closing + 1


def _condition(text: str, clauses: Sequence[Span]) -> int:
    """How many clauses the condition takes that the first one opens. A的，或者B的 is one, with two branches."""
    for at, (before, clause) in enumerate(pairwise(clauses), 1):
        has_ended = _ENDS_CONDITION.search(text, *before) and not text.startswith(("或者", "以及"), clause[0])
        if has_ended or _exception(text, clauses[at:]) or _NO_CONDITION.match(text, *clause) or _is_time(text, clause):
            return at
    return len(clauses)


def _is_time(text: str, clause: Span) -> bool:
    return bool(_DEADLINE.fullmatch(text, *clause) and re.search(_PERIOD, text[slice(*clause)]))


def in_front(text: str, clauses: Sequence[Span]) -> Limits:
    """Of the clauses that lead up to a modal."""
    found = Limits()
    while clauses:
        first, taken = clauses[0], 1
        is_ground = _GROUND.match(text, *first) and not any(is_condition(text, each) for each in clauses)
        if exception := _exception(text, clauses):
            words, taken = exception
            found += Limits(exceptions=() if _BESIDES.match(text, *words) else (words,))
        elif _is_time(text, first):
            found += Limits(deadlines=(first,))
        elif not (is_ground or _NO_CONDITION.match(text, *first)):
            taken, link = _condition(text, clauses), _LINK.match(text, first[0], first[1] - 1)
            found += Limits(((link.end() if link else first[0], clauses[taken - 1][1]),))
        clauses = clauses[taken:]
    return found


def before_modal(text: str, start: int, end: int) -> Limits:
    """Of the words between a party and its modal."""
    due = deadlines(text, start, end, "must")
    if due and due[-1][1] == end and _is_time(text, due[-1]):
        return Limits(deadlines=due)
    return Limits(((start, end),)) if text[start] in "对向" else in_front(text, [(start, end)])
