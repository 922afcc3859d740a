"""The register of a collection, filtered, a document at a time."""

from collections.abc import AsyncGenerator, AsyncIterator
from typing import NamedTuple, get_args

from msgspec import Struct

from streams.catalog.duties import Kind
from streams.catalog.entries import Run
from streams.catalog.reviews import State
from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.errors import UsageError
from streams.extraction.evidence import fold
from streams.names import nearest
from streams.records import Evidence
from streams.register import entries
from streams.register.duty import Duty, locate, shown


class UnreadSentence(Struct, kw_only=True):
    """It has a modal and gave no duty."""

    doc_id: str
    title: str
    pinpoint: str | None
    modal: str
    sentence: str
    start_pos: int
    end_pos: int
    evidence: list[Evidence]


class Filter(NamedTuple):
    party: str | None = None
    """Some of the party's words. Case, width and spacing do not count."""
    kind: str | None = None
    state: str | None = None
    owner: str | None = None
    applies: bool | None = None
    contains: str | None = None

    def admits(self, duty: Duty) -> bool:
        review = duty.review
        limits = (*duty.conditions, *duty.exceptions, *duty.deadlines)
        said = (duty.pinpoint, duty.party, duty.lead_in, duty.action, *limits)
        return (
            self.kind in (None, duty.kind)
            and self.state in (None, review.state if review else "unreviewed")
            and self.applies in (None, review.applies if review else None)
            and _has(duty.party, self.party)
            and _has(review.owner if review else None, self.owner)
            and _has(" ".join(filter(None, said)), self.contains)
        )


def _has(text: str | None, words: str | None) -> bool:
    return not words or fold(words) in fold(text or "")


def one_of(what: str, given: str, choices: tuple[str, ...]) -> str:
    """Also as people type it: "Must not"."""
    if (value := "_".join(given.lower().replace("-", " ").split())) not in choices:
        raise UsageError(f"The {what} is one of {', '.join(choices)}, unlike {given[:80]!r}.{nearest(value, choices)}")
    return value


def checked(wanted: Filter) -> Filter:
    kind = one_of("kind", wanted.kind, get_args(Kind)) if wanted.kind else None
    return wanted._replace(kind=kind, state=one_of("state", wanted.state, get_args(State)) if wanted.state else None)


def _place(after: str | None) -> tuple[str, int]:
    doc_id, _, number = (after or "/0").rpartition("/")
    if not (number.isascii() and number.isdigit() and len(number) < 20):
        raise UsageError(f"{(after or '')[:80]!r} is not a place that a page of duties gave.")
    return doc_id, int(number)


async def _runs(view: View, first: str) -> AsyncIterator[Run]:
    """Warns of the documents that have no register, once the list has come to its end."""
    lacking: dict[str, list[str]] = {}
    async for metadata in view.shown_runs(first):
        run = await view.live(metadata.id)
        if not (await view.services.flows.of(run)).gives_facts:
            lacking.setdefault("their flow gives no facts. Use `process --flow graphrag`", []).append(metadata.id)
        elif not run.parts:
            lacking.setdefault("they are behind. Run `upgrade`", []).append(metadata.id)
        elif run.failed_chunks or run.failed_pages:
            view.warn(f"{metadata.id} is partial, so its register may lack duties. Run `retry`.")
        yield run
    for reason, doc_ids in lacking.items():
        more = f" and {len(doc_ids) - 3} more" * (len(doc_ids) > 3)
        view.warn(f"No duties were read from {', '.join(doc_ids[:3])}{more}: {reason}.")


async def duties(view: View, wanted: Filter, after: str | None = None) -> AsyncGenerator[tuple[str, Duty], None]:
    """Each with the `after` that leads past it."""
    first, passed = _place(after)
    async for run in _runs(view, first):
        doc_id = run.metadata.id
        title = await view.title(doc_id)
        for number, entry in enumerate(await entries.of(view, run), 1):
            if (doc_id, number) > (first, passed) and wanted.admits(duty := shown(doc_id, title, entry)):
                yield f"{doc_id}/{number}", await locate(duty, entry, await structure_of(view.services, run))


async def unread(view: View, after: str | None = None) -> AsyncGenerator[tuple[str, UnreadSentence], None]:
    """Without those from which a person has added a duty."""
    first, passed = _place(after)
    async for run in _runs(view, first):
        doc_id, structure = run.metadata.id, await structure_of(view.services, run)
        listed = await entries.of(view, run)
        added = [each.duty for each in listed if each.duty.origin == "person" and not each.is_obsolete]
        for number, each in enumerate((await entries.found_in(view.services, run)).unread, 1):
            start, end = each.sentence.start_pos, each.sentence.end_pos
            if (doc_id, number) <= (first, passed) or any(a.start_pos < end and start < a.end_pos for a in added):
                continue
            sentence = UnreadSentence(
                doc_id=doc_id,
                title=await view.title(doc_id),
                pinpoint=each.pinpoint,
                modal=each.modal,
                sentence=each.sentence.text,
                start_pos=start,
                end_pos=end,
                evidence=[await structure.evidence(start, end)],
            )
            yield f"{doc_id}/{number}", sentence
