"""What a chunk's place in its law says for or against it. Each step takes and gives chunks best first."""

import re
from collections import Counter
from collections.abc import Callable

from streams.search.candidates import Candidates
from streams.search.points import Found, best_first, read
from streams.stores.vectors import Match
from streams.text.keywords import content_terms, fold, keywords
from streams.text.lazy import lazy
from streams.text.numerals import CHINESE

_FRONT_MATTER = 0.65
_FURTHER_PIECE = 0.8
_NO_PERIOD = 0.7

_ASKS_FOR_FRONT_MATTER = re.compile(r"(?i)\b(?:recitals?|preamble|contents|foreword)\b|序言|前言|目录|目錄")
_ASKS_FOR_MEANING = re.compile(
    r"(?:what (?:is|are|does|do|counts as|is meant by)|who (?:is|are|counts as)|how (?:is|are)|define"
    r"|(?:what is )?(?:the )?(?:definition|meaning) of|什么是|什么叫|何为|何谓)? ?(?:an? |the )?"
    r"[“\"‘']?(?P<term>[^“”\"]{2,60}?)[”\"’']?"
    r"(?: means?| defined| definition|是什么意思|是指什么|是什么|指什么|的定义(?:是什么)?|的含义(?:是什么)?)?"
    r"(?: (?:under|in|according to)(?: the)?)?[ ?.。]{0,4}"
)
_MEANS = r"[”\"’'*]{0,3},? ?(?:means|shall mean|has the (?:same )?meaning|是指|系指|指的是)"

_ASKS_FOR_START = lazy(
    r"(?i)\b(?:when|date|day)\b.{0,80}\b(?:(?:start|begin)s? (?:to apply|applying)|takes? effect"
    r"|in(?:to)? (?:force|effect)|(?:apply|applicable|effective|start|commence)\W*$)"
    r"|\b(?:effective|commencement|start) date\b"
    r"|(?:时候|何时|哪[天年]).{0,4}(?:施行|实施|生效)|(?:施行|实施|生效)的?(?:日期|时间)"
)
_STARTS = lazy(
    r"\bthis \w+ (?:shall |will )?(?:(?:enter|come)s? into (?:force|operation|effect)|takes? effect"
    r"|appl(?:y|ies) from)|本\w{1,3}自.{1,30}起(?:施行|实施|生效)"
)
_START_TERMS = "this enter into force effect commencement apply from 自 日起施行"

_ASKS_FOR_PERIOD = lazy(
    r"(?i)\bhow (?:long|soon|quickly|fast|often|many (?:hours|days|weeks|months|years))\b|\b(?:deadline|time limit)"
    r"|多久|多长时间|(?:几|多少)个?(?:小时|[天日月年])"
)
_PERIOD = lazy(
    r"(?:\d|\b(?:one|two|three|four|five|six|seven|ten|twelve|\w+teen|\w+ty))\)?[\s-](?:\w+\s)?"
    r"(?:hour|day|week|month|year)"
    rf"|(?<![\d年月])(?:[{CHINESE}两半]|\d{{1,3}})个?(?:小时|工作日|[日天月年])"
)


def enacted_first(query: str, ranked: list[Found]) -> list[Found]:
    """Lowers recitals, contents and other text that stands before a clause and is in none. Annexes stand behind."""
    if _ASKS_FOR_FRONT_MATTER.search(query):
        return ranked
    last_clause: dict[str, int] = {}
    for match, payload, _ in ranked:
        if payload.clause_id:
            last_clause[match.run_id] = max(payload.start_pos, last_clause.get(match.run_id, 0))

    def is_front(each: Found) -> bool:
        return not each.payload.clause_id and each.payload.start_pos < last_clause.get(each.match.run_id, 0)

    return best_first([each._replace(score=each.score * _FRONT_MATTER) if is_front(each) else each for each in ranked])


def asked_term(query: str) -> str | None:
    """The words whose meaning a query may ask for: all of a short one, or X in "What is X?"."""
    asked = _ASKS_FOR_MEANING.fullmatch(" ".join(fold(query).split()))
    return asked["term"] if asked and len(asked["term"].split()) <= 5 else None


async def defining_first(source: Candidates, query: str, tag: str | None, ranked: list[Found]) -> list[Found]:
    """Puts first the chunks that define the term itself, and not a longer one that ends in it."""
    if not (term := asked_term(query)) or not (terms := content_terms(term)):
        return ranked
    words = r"\s+".join(map(re.escape, term.removesuffix("s").split()))
    defines = re.compile(rf"(?:^|[“\"‘'*]|[.;:,)。] ?|所称的?)(?:an? |the )?{words}s?{_MEANS}", re.MULTILINE)
    # A term that a law defines is all over it, so its definition need not be among the best matches.
    further = await source.matching([*terms, *(["mean"] if term.isascii() else ["是指"]) * 3], tag)
    return _put_first(
        ranked, further.matches, lambda each: _may_define(each) and bool(defines.search(fold(each.payload.content)))
    )


def _put_first(ranked: list[Found], further: list[Match], answers: Callable[[Found], bool]) -> list[Found]:
    found = {each.key: each for each in (*(read(match)._replace(score=0) for match in further), *ranked)}
    answering = {key for key, each in found.items() if answers(each)}
    top = ranked[0].score if ranked else 0.0
    raised = [found[key]._replace(score=top + (1 + found[key].score) / 10) for key in answering]
    return best_first(raised + [each for each in ranked if each.key not in answering])


def _may_define(found: Found) -> bool:
    return "mean" in found.payload.content or "指" in found.payload.content


async def commencing_first(source: Candidates, query: str, tag: str | None, ranked: list[Found]) -> list[Found]:
    """If the query asks when a law starts to apply, the clause that says so is first. It has few of the same words."""
    if not _ASKS_FOR_START.search(query):
        return ranked
    further = await source.matching(keywords(_START_TERMS), tag)
    return _put_first(
        ranked, further.matches, lambda each: bool(_STARTS.search(" ".join(fold(each.payload.content).split())))
    )


def with_periods(query: str, ranked: list[Found]) -> list[Found]:
    """If the query asks how long, a chunk that states no period counts for less."""
    if not _ASKS_FOR_PERIOD.search(query):
        return ranked
    return best_first(
        [each if _PERIOD.search(each.payload.text) else each._replace(score=each.score * _NO_PERIOD) for each in ranked]
    )


def spread(ranked: list[Found]) -> list[Found]:
    """Each further piece of a clause counts for less, so that one long clause does not fill the list."""
    seen: Counter[tuple[str, str]] = Counter()
    lowered = []
    for each in ranked:
        clause = (each.match.run_id, each.payload.clause_id or each.match.id)
        lowered.append(each._replace(score=each.score * _FURTHER_PIECE ** seen[clause]))
        seen[clause] += 1
    return best_first(lowered)
