"""A model adds to the duties that rules found. Every part that it gives must be the text's own words."""

from functools import partial
from typing import cast, get_args

from msgspec.structs import replace

from streams.catalog.duties import FoundDuty, Kind, Words
from streams.extraction.answers import Item, words
from streams.extraction.asking import Question
from streams.extraction.chunk_extraction import ChunkExtraction, Rejected, required
from streams.extraction.duties.chinese.clauses import MODAL
from streams.extraction.duties.deadlines import deadline
from streams.extraction.duties.document import in_its_provision
from streams.extraction.duties.english.modals import binds_nobody, modals
from streams.extraction.evidence import Locator, Span
from streams.extraction.modes import GROUND_RULES, answer_as, prompt
from streams.extraction.task import Task
from streams.models.chat import TEXT, list_of, object_of, one_of, or_null
from streams.structure.provisions.tree import Tree

INSTRUCTIONS = (
    "List the duties, bans, permissions and rights that the text lays down. Copy the party, the action, and each "
    f"condition, exception and deadline exactly from the text. The party is null if the text names none. {GROUND_RULES}"
)

_LISTS = ("conditions", "exceptions", "deadlines")
_RECORD = {"party": or_null(TEXT), "kind": one_of(get_args(Kind)), "action": TEXT}
_RECORD |= {**dict.fromkeys(_LISTS, list_of(TEXT)), "quote": TEXT}


async def extract(task: Task) -> None:
    """A model takes nothing away from what rules found, and is not asked about recitals."""
    mode, extraction, tree = task.processors.modes["duties"], task.extraction, await task.tree()
    held = tree.holding(extraction.chunk.passage.start_pos)
    if not any(each.kind == "recital" for each in tree.lineage(held)):
        question = Question(
            prompt(mode.prompt or INSTRUCTIONS, answer_as({"duties": _RECORD})), {"duties": object_of(_RECORD)}
        )
        parsed = await task.asker.records(question, extraction.text)
        extraction.sift("duties", parsed, partial(accept, extraction, tree))
    extraction.duties.sort(key=lambda each: (each.start_pos, each.action.start_pos))


def _located(extraction: ChunkExtraction, within: Span, role: str, given: str) -> Words:
    passage = extraction.chunk.passage
    if not (span := Locator(passage.content[slice(*within)]).find(given)):
        raise Rejected(f"The {role} {given[:80]!r} is not in the words that were quoted.")
    start, end = within[0] + span[0], within[0] + span[1]
    return Words(passage.content[start:end], passage.start_pos + start, passage.start_pos + end)


def _modal(extraction: ChunkExtraction, sentence: Span, kind: Kind, action: Words) -> Words:
    """The last before the action. The kind must be the one that it gives."""
    content, offset = extraction.chunk.passage.content, extraction.chunk.passage.start_pos
    span = sentence[0], action.end_pos - offset
    found: list[tuple[int, int, str]] = [(each.start, each.end, each.kind or "") for each in modals(content, *span)]
    found += [(*each.span(), each.lastgroup or "") for each in MODAL.finditer(content, *span)]
    before = [each for each in found if each[0] < action.start_pos - offset]
    if not found:
        return Words("", action.start_pos, action.start_pos)
    start, end, said = max(before) if before else min(found)
    if said != kind and {said, kind} != {"may", "right"}:
        raise Rejected(f"The text says {content[start:end]!r}, which is not of the kind {kind}.")
    if " " not in content[start:end].removesuffix(" not") and binds_nobody(content, end + 1, sentence[1], kind):
        raise Rejected("The sentence binds nobody.")
    return Words(content[start:end], offset + start, offset + end)


def _claimed(extraction: ChunkExtraction, item: Item, tree: Tree) -> FoundDuty:
    passage, kind = extraction.chunk.passage, required(item, "kind")
    if kind not in get_args(Kind):
        raise Rejected(f"There is no kind {kind!r}.")
    sentence = extraction.widened(extraction.proof(item, required(item, "action", None)))
    action = _located(extraction, sentence, "action", words(item["action"]))
    modal = _modal(extraction, sentence, cast(Kind, kind), action)
    if not modal.text:
        extraction.check_negation(sentence, f"{'must not' if kind == 'must_not' else 'must'} {action.text}")

    def each_of(name: str, within: Span) -> tuple[Words, ...]:
        given = item.get(name) or []
        texts = filter(None, map(words, given if isinstance(given, list) else [given]))
        return tuple(_located(extraction, within, name[:-1], each) for each in texts)

    party = words(item.get("party"))
    is_in_sentence = party and Locator(passage.content[slice(*sentence)]).find(party)
    found = FoundDuty(
        kind=cast(Kind, kind),
        modal=modal,
        party=_located(extraction, sentence if is_in_sentence else (0, sentence[1]), "party", party) if party else None,
        action=action,
        conditions=each_of("conditions", (0, sentence[1])),
        exceptions=each_of("exceptions", (0, len(passage.content))),
        deadlines=tuple(map(deadline, each_of("deadlines", sentence))),
        start_pos=passage.start_pos + sentence[0],
        end_pos=passage.start_pos + sentence[1],
        origin="model",
    )
    return in_its_provision(found, tree, action.start_pos)


def _overlap(one: Words, other: Words) -> bool:
    return one.start_pos < other.end_pos and other.start_pos < one.end_pos


def _improved(duty: FoundDuty, claimed: FoundDuty) -> FoundDuty:
    known = [*duty.conditions, *duty.exceptions, *[each.words for each in duty.deadlines]]

    def is_new(part: Words) -> bool:
        return not any(_overlap(part, each) for each in known)

    improved = replace(
        duty,
        party=duty.party or claimed.party,
        conditions=(*duty.conditions, *filter(is_new, claimed.conditions)),
        exceptions=(*duty.exceptions, *filter(is_new, claimed.exceptions)),
        deadlines=(*duty.deadlines, *[each for each in claimed.deadlines if is_new(each.words)]),
    )
    return duty if improved == duty else replace(improved, origin="model")


def accept(extraction: ChunkExtraction, tree: Tree, item: Item) -> None:
    """Adds the record to the duties, or to those of them whose action it shares."""
    claimed, passage, duties = _claimed(extraction, item, tree), extraction.chunk.passage, extraction.duties
    same = [
        at for at, each in enumerate(duties) if any(_overlap(claimed.action, w) for w in (*each.lead_in, each.action))
    ]
    if not same:
        duties.append(claimed)
    for at in same:
        # Another chunk states the rest of a duty that is cut, and must state the same.
        if passage.start_pos <= duties[at].start_pos and duties[at].end_pos <= passage.end_pos:
            duties[at] = _improved(duties[at], claimed)
