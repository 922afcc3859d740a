"""A duty's id follows from its words, so it is the same in every run that reads them alike."""

from collections import Counter
from collections.abc import Iterable

from streams.catalog.duties import FoundDuty, Words
from streams.errors import NotFound
from streams.names import digest
from streams.structure.comparison.words import wording


def parts(duty: FoundDuty) -> list[Words]:
    """All that it says, in the order of reading."""
    due = [each.words for each in duty.deadlines]
    return [*filter(None, [duty.party]), *duty.lead_in, duty.action, *duty.conditions, *duty.exceptions, *due]


def content(duty: FoundDuty) -> str:
    """Equal for two duties that a reader would call the same, wherever they stand."""
    return digest(duty.kind, len(duty.exceptions), [wording(each.text) for each in parts(duty)])[:12]


def keyed(duties: Iterable[FoundDuty]) -> dict[str, FoundDuty]:
    """A text may lay down the same duty twice."""
    seen, found = Counter[str](), {}
    for duty in duties:
        seen[key := content(duty)] += 1
        found[key if seen[key] == 1 else f"{key}-{seen[key]}"] = duty
    return found


def duty_id(doc_id: str, key: str) -> str:
    return f"{doc_id}:{key}"


def split_id(given: str) -> tuple[str, str]:
    doc_id, _, key = given.strip().rpartition(":")
    if not doc_id:
        raise NotFound(f"There is no duty {given[:80]!r}. Give a duty's whole id, as `duties` lists it.")
    return doc_id, key
