"""Cuts a Chinese sentence into clauses, and finds the modal of each."""

import re
from collections.abc import Sequence

from streams.extraction.duties.chinese import limits, parties
from streams.extraction.duties.drafts import trimmed
from streams.extraction.patterns.prose import Span
from streams.text.lazy import lazy

MODAL = lazy(
    r"(?P<must_not>(?<![恨怪舍巴由免顾记见])不得(?![不了已而])|不应当?|不[准许](?![确备可])"
    r"|(?<![令被所律规])禁止(?![性的])|严禁|无权(?![代处利]))"
    r"|(?P<must>(?:应当|應當|必须|必須)(?!知道)|(?<=[方人者位司器构门关，,均还也并])(?:应该?"
    r"|须)(?![用急聘届对收付税诉有纳得承尽缴当])|有义务|负有(?=.{2,30}义务$))"
    r"|(?P<may>可以(?!是)|只能)"
    r"|(?P<right>(?<![所享具没特])有权(?![利益限力机])|享有(?=[^的]{2,30}(?:的权利|权)$))"
)
LISTED = re.compile("下列|以下|如下")
_CLAUSE = re.compile(r"(?:[^，,：:。\n]|(?<=\d),(?=\d))+")
_OPENING = re.compile(r"(?:但是?|并且?|而且|且|同时|则|否则|或者|其中| )*")
_REPORTED = re.compile(r"(?:认为|发现|知道|证明).{0,12}$|[自按有]$|作出$|(?<![照据的])[规约]定$|是指|所称")
"""Before a modal, these make it part of what somebody thinks or states, as in 认为应当考虑的因素."""


def clauses(text: str, start: int, end: int) -> list[Span]:
    spans = (trimmed(text, *clause.span()) for clause in _CLAUSE.finditer(text, start, end))
    return [span for span in spans if span[1] > span[0]]


def after_opening(text: str, start: int, end: int) -> int:
    """Past such words as 但是 and 并且."""
    return opening.end() if (opening := _OPENING.match(text, start, end)) else start


def main_modal(text: str, clause: Span) -> re.Match[str] | None:
    """Not one inside a condition or an exception, nor one that describes a noun."""
    if limits.is_condition(text, clause) or (text[clause[1] - 1] == "外" and "除" in text[slice(*clause)]):
        return None
    found = MODAL.finditer(text, *clause)
    return next((each for each in found if not _REPORTED.search(text, clause[0], each.start())), None)


def through_conditions(text: str, some: Sequence[Span]) -> int:
    """How many clauses there are up to the last that ends in 的."""
    return max((at + 1 for at, each in enumerate(some) if limits.is_condition(text, each)), default=0)


def without_closing_exception(text: str, some: list[Span]) -> tuple[list[Span], tuple[Span, ...]]:
    """Takes off 但…的除外, or …另有约定的，从其约定."""
    if not some or not limits.CLOSING_EXCEPTION.search(text, *some[-1]):
        return some, ()
    buts = [at for at, (start, _) in enumerate(some) if text.startswith("但", start)]
    after_modals = [at + 1 for at, each in enumerate(some[:-1]) if main_modal(text, each)]
    first = (buts or after_modals or [0])[-1]
    return some[:first], ((some[first][0], some[-1][1]),)


def leads_on(text: str, clause: Span) -> bool:
    """Whether a clause between two modals belongs to the second."""
    start, end = clause
    has_party = parties.leading(text, after_opening(text, start, end), end) is not None
    return has_party or text.startswith(("但", "对", "除"), start) or text[end - 1] in "的时后"
