"""Verbs of conduct. Most of all, they tell where an aside ends in "shall, on request, notice or order, reply"."""

import re

from streams.extraction.duties.english.modals import ADVERBS
from streams.text.lazy import lazy

_VERBS = """
abide accept act address adopt advise afford agree allocate allow alter amend apply appoint approve arrange ask assess
assign assist attach authorise authorize avoid be bear bring calculate cancel carry cause cease certify change charge
check collect commence communicate complete comply conclude conduct confirm consider construct consult contain continue
contribute convene cooperate coordinate correct create cure decide declare defend define delegate delete deliver
demonstrate deposit describe designate destroy determine develop direct discharge disclose dismiss display dispose
distribute do document draw elect employ enable encourage enforce engage ensure enter erase establish evaluate examine
exchange exclude execute exercise explain extend facilitate file forward furnish give grant have hold identify implement
impose include indemnify indicate inform initiate inspect install investigate invite issue keep lay limit lodge maintain
make manage meet mitigate modify monitor notify object observe obtain offer operate order pay perform permit place
prepare present prevent proceed process procure produce prohibit promote propose protect provide publish put receive
record recover rectify reduce refer refrain refund refuse register reimburse reject release remain remedy remove renew
repair repay replace reply report request require respect respond restore restrict retain return review revoke seek sell
send serve set share sign specify state store submit supply support surrender suspend take tell terminate transfer
transmit treat undertake update use verify withdraw withhold
"""
_DEED = re.compile(
    rf"{ADVERBS}(?:notify|inform|pay|repay|reimburse|submit|sign|consult|co-?operate|appoint|designate|indemnify|report"
    r"|keep|obtain|publish|decide|attend|wear|employ|dismiss|sell|buy|investigate|inspect|appeal|refuse|request)\b"
)
_OPENS_ASIDE = re.compile(r",| (?:without|within|in|at|on|upon|as|where|if|when|by|not? later)\b", re.IGNORECASE)
_AFTER_ASIDE = lazy(
    rf", (?={ADVERBS}(?:{'|'.join(_VERBS.split())})\b(?!,| (?:or|of)\b(?! \w+ (?:the|an?|any|protected)\b))"
    rf"|not (?!later|less|more))",
    re.IGNORECASE,
)
_OTHER_VERB = re.compile(r", (?=(?!and|or|if|of|in|on|at|to|by|as|for|with|\w+(?:ing|ed) )[a-z]+ (?:it|them)\b)")
_LONGEST_ASIDE = 400


def is_deed(text: str, verb: int, end: int) -> bool:
    """Only a person or a body does these, so its subject is one, whatever it is called."""
    return _DEED.match(text, verb, end) is not None


def verb_after_aside(text: str, start: int, end: int) -> int | None:
    """None if no aside follows the modal that ends at `start`, or if its end cannot be told."""
    if not _OPENS_ASIDE.match(text, start, end):
        return None
    end = min(end, start + _LONGEST_ASIDE)
    found = _AFTER_ASIDE.search(text, start + 1, end) or _OTHER_VERB.search(text, start + 1, end)
    return found.end() if found and not re.search("[;:]", text[start : found.start()]) else None
