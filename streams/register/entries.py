"""One document's register: its duties, each with the review that it has or that an earlier version hands down."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from streams.catalog.duties import Found, FoundDuty
from streams.catalog.entries import Run
from streams.catalog.reviews import Change, StoredReview
from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.register import keys
from streams.register.matching import Match, Matcher, Text
from streams.services import Services
from streams.structure.comparison.differences import Difference
from streams.versions.comparing import comparison

CORRECTIONS = ("party", "kind", "action", "conditions", "exceptions", "deadlines")


class Entry(NamedTuple):
    key: str
    duty: FoundDuty
    review: StoredReview | None = None
    """As it applies to this duty now. What is stored may be older, or be an earlier version's."""
    review_key: str | None = None
    is_obsolete: bool = False
    """The text no longer has it. Its offsets then count in the text that had."""


async def found_in(services: Services, run: Run) -> Found:
    chunks = await services.catalog.duties.values(run.id)
    return Found([duty for each in chunks for duty in each.duties], [one for each in chunks for one in each.unread])


def applied(review: StoredReview, run: Run, match: Match) -> StoredReview:
    """A decision on other words is to be made again, and corrections to them no longer hold."""
    moved = replace(review, doc_id=run.metadata.id, duty=match.duty)
    if match.is_same:
        return moved
    taken_back = dict.fromkeys(field for field in CORRECTIONS if field in review.values())
    change = Change(run.created_at, None, {"state": "recheck", **taken_back}, automatic=True)
    return replace(moved, was=review.was or review.duty, history=(*review.history, change))


def _entries(run: Run, reviews: Mapping[str, StoredReview], matches: Mapping[str, Match]) -> list[Entry]:
    return [
        Entry(match.key or f"r{name}", match.duty, applied(review, run, match), name)
        if (match := matches.get(name))
        else Entry(f"r{name}", review.duty, review, name, is_obsolete=True)
        for name, review in reviews.items()
    ]


def _matched(run: Run, text: Text, reviews: Mapping[str, StoredReview]) -> list[Entry]:
    duties = {name: review.duty for name, review in reviews.items()}
    return _entries(run, reviews, Matcher(text).match(duties, [*reviews]))


def _handed_down(run: Run, text: Text, earlier: Sequence[Entry], pairs: Sequence[Difference]) -> list[Entry]:
    """What had vanished before comes back only with the same words."""
    reviews = {each.review_key: each.review for each in earlier if each.review and each.review_key}
    present = {each.review_key or f"unreviewed {each.key}": each.duty for each in earlier if not each.is_obsolete}
    matches = Matcher(text, pairs).match(present, [name for name in reviews if name in present])
    taken = {each.key for each in matches.values()}
    for name in (name for name in reviews if name not in present):
        if (key := keys.content(reviews[name].duty)) in text.duties and key not in taken:
            matches[name] = Match(key, text.duties[key], True)
    return _entries(run, reviews, matches)


async def _earlier_runs(view: View, doc_id: str) -> list[Run]:
    """The readable versions before this one, from the first that has a review."""
    work, catalog = (await view.held(doc_id)).details.work, view.services.catalog
    members = [each.doc_id for each in (await view.members(work) if work else ()) if each.structure]
    earlier = members[: members.index(doc_id)] if doc_id in members else []
    while earlier and not await catalog.reviews.of(view.scope, earlier[0]):
        del earlier[0]
    return [await view.live(each) for each in earlier]


async def _of_run(view: View, run: Run, before: tuple[Run, list[Entry]] | None) -> list[Entry]:
    services = view.services
    found, own = await found_in(services, run), await services.catalog.reviews.of(view.scope, run.metadata.id)
    duties = await asyncio.to_thread(keys.keyed, found.duties)
    entries = {key: Entry(key, duty) for key, duty in duties.items()}
    if own or before:
        structure = await structure_of(services, run)
        text = Text(await structure.text(), structure.tree, duties, found.unread)
        if before:
            pairs = (await comparison(view, before[0].metadata.id, run.metadata.id)).differences
            inherited = await asyncio.to_thread(_handed_down, run, text, before[1], pairs)
            entries |= {each.key: each for each in inherited if each.review_key not in own}
        entries |= {each.key: each for each in await asyncio.to_thread(_matched, run, text, own)}
    return sorted(
        entries.values(), key=lambda each: (each.is_obsolete, each.duty.start_pos, each.duty.action.start_pos)
    )


async def of(view: View, run: Run) -> list[Entry]:
    """In the text's order, and then the obsolete ones."""
    before = None
    for each in await _earlier_runs(view, run.metadata.id):
        before = each, await _of_run(view, each, before)
    return await _of_run(view, run, before)
