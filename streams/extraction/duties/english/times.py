"""The deadlines in English words."""

import re

from streams.extraction.duties.drafts import trimmed
from streams.extraction.patterns.prose import Span
from streams.text.numerals import SPELLED

NUMBER = rf"(?:\d{{1,4}}|{SPELLED}|an?)(?: \(\d{{1,4}}\))?"
UNIT = (
    r"(?:(?:further|additional|full|consecutive|clear) )?(?:(?:working|business|calendar) )?(?:hour|day|week|month"
    r"|year)s?"
)
_PERIOD = (
    rf"(?:(?:an? |the )?(?:maximum )?(?:period|time limit|deadline) of |a maximum of )?(?:up to )?{NUMBER}[ -]{UNIT}"
)
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DATE = rf"(?:\d\d? {_MONTH}(?: \d{{4}})?|{_MONTH} \d\d?(?:, \d{{4}})?|the (?:end|\w+ day) of)"
DEADLINE = re.compile(
    r"(?<![\w-])(?=[abefinopqw])(?:"
    r"(?P<soon>without (?:\w+ ){0,2}delay|immediately(?! (?:preced|follow|prior|before|adjacent|available"
    r"|applicable))|promptly"
    r"|forthwith|as soon as (?:\w+ly )?(?:possible|practicable)|in (?:a timely (?:manner|fashion)|good time|due time)"
    rf"|(?:at least )?(?:annually|quarterly(?! \w+s?\b(?<!to))|once (?:a|per|every) (?:year|month)"
    rf"|every {NUMBER} {UNIT}))"
    rf"|(?P<period>(?:at the latest )?(?:within|not? later than|at the latest(?: by)?) {_PERIOD}(?: at the latest)?"
    rf"|(?:by|not? more than) {_PERIOD}(?= (?:after|before|from|following|prior))"
    rf"|(?:at least|not? less than) {_PERIOD}(?= (?:before|prior|in advance))|(?:by|on or before|before) {_DATE}"
    r"|within (?:a|the) (?:\w+ ){0,2}(?:period|time(?: ?limit|frame)?|deadline)s?(?: of time)?)"
    r"|(?P<event>(?:by )?not? later than|at the latest(?= (?:at|by|when|on|within))|on or before|prior to|as soon as"
    r"|before(?! Parliament| Congress| (?:the|an?|any) (?:\w+ )?(?:court|tribunal|authorit))|at the time (?:when"
    r"|of)))\b",
    re.IGNORECASE,
)
_FROM = re.compile(r" (?:of|after|from|following|before|prior to|in advance|upon|referred|laid|set|specified)\b", re.I)
_TAIL_END = re.compile(
    r"[;:]|,(?! \d{4})| (?:together|with|and (?:in any|at the latest|shall|to|provide|inform)|in (?:accordance|order"
    r"|writing)"
    r"|by means|by an?|that the|of the reasons|about|whether)\b",
    re.IGNORECASE,
)
_JOINED = re.compile(r",? (?:and|but|or),? (?:in any (?:event|case),? |in no (?:event|case) |where \w+, )?|,? ", re.I)


def deadlines(text: str, start: int, end: int) -> list[Span]:
    """Each with what starts it. "Without delay and in any event within a month" is one."""
    found: list[Span] = []
    while match := DEADLINE.search(text, start, end):
        start = match.end()
        counts_from = _FROM.match(text, start, end) and not (match["soon"] and text.startswith(" of", start))
        if match["event"] or counts_from or match[0].endswith(" of"):
            stop = _TAIL_END.search(text, start, end)
            start = stop.start() if stop else end
        if match["event"] and start == match.end():
            continue
        is_joined = found and _JOINED.fullmatch(text, found[-1][1], match.start())
        found.append(trimmed(text, found.pop()[0] if is_joined else match.start(), start))
    return found
