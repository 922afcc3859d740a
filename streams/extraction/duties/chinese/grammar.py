"""Reads the duties of a Chinese sentence, clause by clause, and tells what its list is to them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from streams.catalog.duties import Kind
from streams.extraction.duties.chinese import clauses, limits, parties
from streams.extraction.duties.chinese.topics import Topics
from streams.extraction.duties.drafts import Context, Draft, Limits, ListRole, roles, trimmed
from streams.extraction.patterns.prose import Span
from streams.text.scanning import scan

_KINDS: dict[str, Kind] = {"must": "must", "must_not": "must_not", "may": "may", "right": "right"}
_PLAINLY_BINDING = ("应当", "不得", "必须", "禁止", "严禁")
_ADVERBS = re.compile(r"(?:[还也均都仍则并亦就又 ]|一般|同时|仍然|依法|原则上|一律|不仅){0,3}$")
_BINDS_NOBODY = re.compile(r"认定[为其]|视为|推定|理解为|对抗|适用|参照适用")
_DONE_TO = re.compile(
    r"[并单判]?处(?![理分置])|从[轻重]|减轻|免[除予]|不予|(?:依法)?(?:给予.{0,4}处[罚分]|追究)|责令|吊销|没收|宣告"
    r"|假释|减刑|酌情|对其"
)
"""With the subject left out, these are done to the one who was named, and not by them."""
_DEFINES = re.compile("是指|(?<!是本法)所称")
_MEASURE = re.compile("超过|[少低高多长短]于")
_OUTCOME = re.compile("由|依法|责令|处")
_PART = re.compile("[^；;]+")
_REQUESTS = re.compile("提出|要求|请求|申请")
_STEP_OF_A_REQUEST = re.compile("提[交供]|书面|向|说明|持|符合|具备|自|在")
_PART_OF_THE_ACTION = ("只能", "享有", "负有")
_ONE_OF = re.compile("之一|任一|一项或者?[多几]项")


class Chinese:
    def __init__(self, text: str, lays_down_rules: bool) -> None:
        self._text, self._lays_down_rules = text, lays_down_rules

    def duties(self, sentence: Span, context: Context) -> list[Draft]:
        text, found = self._text, list[Draft]()
        if not clauses.MODAL.search(text, *sentence) and "有" not in text[slice(*sentence)]:
            return []
        # A party is carried into an item from its lead-in, but not from one sentence to the next.
        topics = Topics(text, None if text.endswith("。", 0, sentence[0]) else context.party)
        for part in _PART.finditer(text, *sentence):
            some, exceptions = clauses.without_closing_exception(text, clauses.clauses(text, *part.span()))
            own = [*self._part(some, topics, trimmed(text, *sentence))]
            excepted = [each.limited(Limits(exceptions=exceptions)) for each in own or found]
            found = [*found, *excepted] if own else excepted
        if self._lays_down_rules:
            return found
        return [each for each in found if each.party and text[slice(*each.modal)] in _PLAINLY_BINDING]

    def _part(self, some: list[Span], topics: Topics, sentence: Span) -> Iterator[Draft]:
        """Of the clauses between two semicolons."""
        text = self._text
        if any(_DEFINES.search(text, *each) for each in some[:2]):
            return
        modals = {at: modal for at, each in enumerate(some) if (modal := clauses.main_modal(text, each))}
        if not modals:
            outcomes = (at for at, each in enumerate(some) if _OUTCOME.match(text, each[0]))
            conditions = clauses.through_conditions(text, some) or next(outcomes, 0)
            topics.leading_up(some[:conditions], opens_part=True)
            topics.note(some[conditions:])
        held, done = Limits(), 0
        for at, following in zip(modals, [*[*modals][1:], None], strict=False):
            modal, before = modals[at], some[done:at]
            is_carried = clauses.after_opening(text, *some[at]) >= modal.start() - 1
            front = topics.leading_up(before, not done, is_carried)
            if is_carried and before and self._is_anothers(before[-1], modal, topics.party):
                topics.party = None
            # A second condition adds to the first, unless it opens with 但.
            if text.endswith(("还", "也"), 0, modal.start()):  # 除…外，还应当 adds a duty, and excepts nothing.
                front = replace(front, exceptions=())
            held = front if front.conditions and text.startswith("但", front.conditions[0][0] - 1) else held + front
            onward = (later for later in range(at + 1, following or 0) if clauses.leads_on(text, some[later]))
            done = next(onward, following or len(some))
            yield from (each.limited(held) for each in self._drafts(some[at:done], modal, topics, sentence))
            held = replace(held, deadlines=())

    def _is_anothers(self, before: Span, modal: re.Match[str], party: Span | None) -> bool:
        """One who asks for something is not the one who must grant it, and no party "exceeds two years"."""
        text = self._text
        if _MEASURE.match(text, modal.end()):
            return not limits.is_condition(text, before)
        asks = party and modal.lastgroup == "must" and _REQUESTS.match(text, party[1])
        return bool(asks) and not _STEP_OF_A_REQUEST.match(text, modal.end())

    def _drafts(self, some: list[Span], modal: re.Match[str], topics: Topics, sentence: Span) -> Iterator[Draft]:
        """`some` are the modal's clause and those that go on with its action."""
        text, end = self._text, some[0][1]
        kind, verb = _KINDS[modal.lastgroup or ""], modal.end()
        start = clauses.after_opening(text, some[0][0], modal.start())
        adverbs = _ADVERBS.search(text, start, modal.start())
        party, thing, own = topics.subject(start, adverbs.start() if adverbs else modal.start())
        banned = parties.described(text, verb, end) if modal[0] in ("禁止", "严禁") else None
        if _BINDS_NOBODY.match(text, verb):
            return
        if text.startswith("由", verb):
            party, thing = parties.leading(text, verb + 1, end), thing or (start, start)
        elif banned and banned[1] < end and text[banned[1]] != "的":
            party, verb = banned, banned[1]
        elif start == modal.start() and (_DONE_TO.match(text, verb) or (topics.authority and kind == "may")):
            party = topics.authority

        first = modal.start() if thing or modal[0] in _PART_OF_THE_ACTION else verb
        lead_in = (thing,) if thing and thing[0] < start else ()
        first = start if thing and not lead_in else first
        # 并 opens a second thing that must be done, which may have a deadline of its own.
        cuts = [at for at in range(1, len(some)) if kind == "must" and party and text.startswith("并", some[at][0])]
        for since, until in zip([0, *cuts], [*cuts, len(some)], strict=True):
            action = trimmed(text, clauses.after_opening(text, *some[since]) if since else first, some[until - 1][1])
            due = limits.deadlines(text, max(action[0], verb), action[1], kind)
            yield Draft(kind, modal.span(), party, action, sentence, own + Limits(deadlines=due), lead_in)

    def item(self, words: Span) -> tuple[Span, Limits, int]:
        text, some = self._text, clauses.clauses(self._text, *words)
        for clause in some:
            if (modal := clauses.main_modal(text, clause)) and "的" not in text[modal.end() : clause[1]][-8:]:
                return (words[0], words[0]), Limits(), words[0]
        some, exceptions = clauses.without_closing_exception(text, some)
        if not some:
            return trimmed(text, *words), Limits(), words[1]
        conditions = clauses.through_conditions(text, some) % len(some)  # An item that ends in 的 names a case.
        action = some[conditions][0], some[-1][1]
        own = Limits((), exceptions, limits.deadlines(text, *action, "must"))
        return action, limits.in_front(text, some[:conditions]) + own, words[1]

    def context(self, lead_in: Span) -> Context:
        text, some, topics = self._text, clauses.clauses(self._text, *lead_in), Topics(self._text, None)
        topics.note(some)
        return Context(topics.party, limits.in_front(text, some[: clauses.through_conditions(text, some)]))

    def role(self, lead_in: Span, found: Limits) -> ListRole:
        own = ((role, words) for role, words in roles(found) if words[0] >= lead_in[0])
        return next((role for role, words in own if clauses.LISTED.search(self._text, *words)), ListRole("action"))

    def is_choice(self, lead_in: Span, items: list[Span]) -> bool:
        return _ONE_OF.search(self._text, *lead_in) is not None

    def modal(self, words: Span) -> Span | None:
        found = next(scan(clauses.MODAL, self._text[slice(*words)]), None)
        return found and (words[0] + found.start(), words[0] + found.end())
