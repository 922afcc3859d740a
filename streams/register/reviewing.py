"""A person confirms, rejects, corrects or adds a duty. Each change is added to its history by compare-and-set."""

from collections.abc import Mapping, Sequence
from typing import cast, get_args

from msgspec.structs import replace

from streams.catalog.duties import Kind
from streams.catalog.entries import Run
from streams.catalog.reviews import Change, StoredReview, Value
from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.errors import Conflict, NotFound, UsageError
from streams.extraction.duties.document import in_its_provision
from streams.names import digest, now
from streams.register import entries, keys, placing
from streams.register.duty import Duty, fields, locate, shown
from streams.register.entries import CORRECTIONS, Entry
from streams.register.listing import one_of
from streams.register.matching import Match

FIELDS = ("state", "owner", "note", "applies", *CORRECTIONS)
LISTS = CORRECTIONS[3:]
LONGEST_VALUE = 30_000
_MOST_CHANGES = 1000

Given = Mapping[str, str | bool | Sequence[str] | None]
"""By field. None leaves a field as it is, and an empty value clears it."""


def _text(field: str, value: object) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_VALUE:
        raise UsageError(f"The {field} must be text of at most {LONGEST_VALUE:,} characters.")
    return value.encode(errors="replace").decode().strip()


def _value(field: str, value: str | bool | Sequence[str]) -> Value:
    if field in LISTS:
        texts = value if isinstance(value, list | tuple) else [value]
        if len(texts) > 100:
            raise UsageError(f"A duty has at most 100 {field}.")
        return tuple(filter(None, (_text(field, each) for each in texts)))
    if field == "applies":
        if not (isinstance(value, bool) or value == ""):
            raise UsageError("`applies` is true or false, or empty for not yet known.")
        return value if isinstance(value, bool) else None
    text = _text(field, value)
    if field == "state":
        return one_of("state that a person sets", text or "unreviewed", ("confirmed", "rejected", "unreviewed"))
    if field == "kind":
        return one_of("kind", text, get_args(Kind))
    return text if field == "party" else text or None


def checked(given: Given) -> dict[str, Value]:
    if unknown := given.keys() - FIELDS:
        raise UsageError(f"A review has no field {min(unknown)!r}. It has {', '.join(FIELDS)}.")
    return {field: _value(field, value) for field, value in given.items() if value is not None}


def _changed(review: StoredReview, values: dict[str, Value], by: str | None, revision: int | None) -> StoredReview:
    """A correction that equals the text's own words is none."""
    own, standing = fields(review.duty) | {"state": "unreviewed"}, review.values()
    own["party"] = own["party"] or ""
    values = {field: None if value == own.get(field) else value for field, value in values.items()}
    values = {field: value for field, value in values.items() if value != standing.get(field)}
    for change in review.history[revision:] if revision is not None else ():
        if clash := sorted(values.keys() & change.values.keys()):
            who = "A change in the text" if change.automatic else change.by or "Somebody else"
            raise Conflict(f"{who} changed the {clash[0]} meanwhile. Nothing was saved: read the duty again.")
    if not values:
        return review
    if len(review.history) >= _MOST_CHANGES:
        raise UsageError(f"A review holds at most {_MOST_CHANGES:,} changes.")
    was = None if "state" in values else review.was
    return replace(review, was=was, history=(*review.history, Change(now(), by, values)))


class Register:
    """One document's, read once for any number of changes."""

    def __init__(self, view: View, run: Run, title: str, found: list[Entry]) -> None:
        self._view, self._run, self._title = view, run, title
        self._entries = {each.key: each for each in found}

    @classmethod
    async def of(cls, view: View, doc_id: str) -> "Register":
        run = await view.live(doc_id)
        return cls(view, run, await view.title(doc_id), await entries.of(view, run))

    def entry(self, key: str) -> Entry:
        if not (entry := self._entries.get(key)):
            name = keys.duty_id(self._run.metadata.id, key[:80])
            raise NotFound(f"There is no duty {name!r}. Its words may have changed: list the duties again.")
        return entry

    async def duty(self, key: str) -> Duty:
        entry, structure = self.entry(key), await structure_of(self._view.services, self._run)
        return await locate(shown(self._run.metadata.id, self._title, entry), entry, structure)

    async def change(self, key: str, values: dict[str, Value], by: str | None, revision: int | None = None) -> bool:
        """With the `revision` that the person saw, raises Conflict if one of these fields was changed since."""
        entry, run, reviews = self.entry(key), self._run, self._view.services.catalog.reviews
        if entry.is_obsolete and "state" in values:
            raise UsageError("The duty is obsolete, so it cannot be confirmed or rejected.")
        name = entry.review_key or self._free_key(key)
        seen = entry.review or StoredReview(doc_id=run.metadata.id, duty=entry.duty)
        by, results = _text("name", by or "")[:200] or None, [seen, seen]

        def change(stored: StoredReview | None) -> StoredReview | None:
            latest = seen
            if stored and stored.history != seen.history[: len(stored.history)]:  # Written since it was read.
                is_reworded = seen.was is not None and keys.content(stored.duty) != keys.content(entry.duty)
                latest = entries.applied(stored, run, Match(key, entry.duty, not is_reworded))
            results[:] = latest, _changed(latest, values, by, revision)
            return stored if results[1] is latest else results[1]

        await reviews.table.update(reviews.partition(self._view.scope, run.metadata.id), name, change)
        before, after = results
        if after.history:
            self._entries[key] = entry._replace(review=after, review_key=name)
        return after is not before

    def _free_key(self, key: str) -> str:
        """Another duty's review may have it, from the time when that duty had these words."""
        taken = {each.review_key for each in self._entries.values()}
        while key in taken:
            key += "x"
        return key

    async def add(
        self, quote: str, values: dict[str, Value], by: str | None, near: int | None = None, revision: int | None = None
    ) -> tuple[str, bool]:
        """Returns its key, and whether anything changed. The same words and values again give the same duty."""
        structure = await structure_of(self._view.services, self._run)
        places = placing.occurrences(await structure.text(), _text("quote", quote))
        if not places:
            raise UsageError(f"The document does not have the words {quote[:80]!r}. Quote it exactly.")
        if len(places) > 1 and near is None:
            raise UsageError(
                "The document has these words more than once. Quote more of them, or say where they start."
            )
        if not values.get("kind"):
            raise UsageError(f"Give the duty's kind: {', '.join(get_args(Kind))}.")
        words = min(places, key=lambda each: abs(each.start_pos - (near or 0)))
        duty = in_its_provision(placing.whole(words, cast(Kind, values["kind"])), structure.tree)
        name = digest(keys.content(duty), duty.pinpoint or words.start_pos, values.get("party"), values.get("action"))[
            :12
        ]
        self._entries.setdefault(key := f"r{name}", Entry(key, duty, None, name))
        return key, await self.change(key, {"state": "confirmed", **values}, by, revision)


async def hand_on(view: View, doc_id: str) -> None:
    """Before a version is deleted: stores under the next one the reviews that it has from this one."""
    work, reviews = (await view.held(doc_id)).details.work, view.services.catalog.reviews
    members = [each.doc_id for each in (await view.members(work) if work else ()) if each.structure]
    if doc_id not in members[:-1]:
        return
    heir = members[members.index(doc_id) + 1]
    for entry in await entries.of(view, await view.live(heir)):
        if entry.review and entry.review_key:
            await reviews.table.put_if_absent(reviews.partition(view.scope, heir), entry.review_key, entry.review)
