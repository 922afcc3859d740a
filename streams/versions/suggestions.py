"""Says when a document looks like a version of another. Nothing changes until a person accepts that."""

import asyncio
import shlex
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import date

from msgspec import Struct

from streams.catalog.entries import DocumentEntry
from streams.documents import content
from streams.documents.changes import Change
from streams.documents.view import View
from streams.errors import NotFound, UsageError
from streams.structure.comparison.dates import Role, dates, effective_day
from streams.structure.comparison.signature import ALIKE, shared
from streams.structure.comparison.words import wording

_ALIKE_WITH_ONE_TITLE = 0.05
_MOST_NOTICES = 3


class QuotedDate(Struct, kw_only=True):
    date: date
    role: Role
    quote: str
    start_pos: int
    end_pos: int
    page_nums: list[int]


class Candidate(Struct, kw_only=True):
    doc_id: str
    doc_name: str
    effective: date | None
    """The day that it has, or else the one that accepting would give it."""
    dates: list[QuotedDate]


class Suggestion(Candidate, kw_only=True):
    work: str
    """The other document's, or else a name for a new one."""
    likeness: float
    """About what share of their wording the two have in common."""
    version_of: Candidate

    @property
    def notice(self) -> str:
        lines = [f"{self.doc_id} looks like a version of {self.version_of.doc_id}."]
        for each in (self, self.version_of):
            lines.append(f"  {each.doc_name} takes effect on {each.effective or 'a day that its text leaves open'}.")
            lines += [f"    {found.role} {found.date}: {' '.join(found.quote.split())}" for found in each.dates]
        options = [
            name for name, each in (("effective", self), ("other-effective", self.version_of)) if not each.effective
        ]
        command = " ".join(["pagetrail accept", shlex.quote(self.doc_id), *(f"--{name} DATE" for name in options)])
        return "\n".join([*lines, f"  To accept: {command}"])


async def suggestion(view: View, doc_id: str) -> Suggestion | None:
    """None for a document that has a work already."""
    entry = await view.held(doc_id)
    if entry.details.work or not (found := await _most_alike(view, doc_id, entry)):
        return None
    likeness, other_id = found
    other, work = await view.held(other_id), await _work_name(view, other_id)
    ours, theirs = await _candidate(view, doc_id, entry), await _candidate(view, other_id, other)
    if ours.effective == theirs.effective and (likeness < 1 or await _differ(view, doc_id, other_id)):
        # Two wordings cannot both date from that day. One has kept the other's closing article, and no text says which.
        ours.effective, theirs.effective = entry.details.effective, other.details.effective
    return Suggestion(
        doc_id=doc_id,
        doc_name=ours.doc_name,
        effective=ours.effective,
        dates=ours.dates,
        work=work,
        likeness=round(likeness, 2),
        version_of=theirs,
    )


async def _differ(view: View, *doc_ids: str) -> bool:
    """Likeness comes from a sample, which mostly misses one changed number in a long law."""
    return len({await asyncio.to_thread(wording, await content.text(view, each)) for each in doc_ids}) > 1


async def suggestions(view: View) -> AsyncIterator[Suggestion]:
    """Two documents that point at each other are listed once, under the one that came later."""
    found = {id_: each async for id_, _ in view.entries() if (each := await suggestion(view, id_))}
    came = {doc_id: ((await view.live(doc_id)).stored.added_at, doc_id) for doc_id in found}
    for doc_id, each in found.items():
        back = found.get(each.version_of.doc_id)
        if not (back and back.version_of.doc_id == doc_id and came[back.doc_id] > came[doc_id]):
            yield each


async def notices_of(view: View, doc_ids: Sequence[str]) -> list[str]:
    """What to tell whoever has just added these documents."""
    found: list[Suggestion] = []
    for doc_id in reversed(doc_ids):
        if any(each.version_of.doc_id == doc_id for each in found):
            continue
        with suppress(NotFound):  # It was deleted meanwhile.
            found += filter(None, [await suggestion(view, doc_id)])
        if len(found) > _MOST_NOTICES:
            return [*(each.notice for each in found[:-1]), "`pagetrail suggestions` lists more."]
    return [each.notice for each in found]


async def accepted(
    view: View, doc_id: str, work: str | None, effective: date | str | None, other_effective: date | str | None
) -> tuple[str, dict[str, Change]]:
    """The work's name and what to set on each document, all checked. In this order, a crash leaves the suggestion."""
    if not (found := await suggestion(view, doc_id)):
        has = (await view.held(doc_id)).details.work
        why = f"is a version of {has!r} already" if has else "looks like no other document"
        raise NotFound(f"{doc_id} {why}. `set --work` gives it any work.")
    name, other = (work or "").strip() or found.work, found.version_of
    if (await view.held(other.doc_id)).details.work not in (None, name):
        raise UsageError(f"{other.doc_id} is a version of {found.work!r} already, so the work has its name.")
    changes = {}
    for each, day in ((other, other_effective), (found, effective)):
        changes[each.doc_id] = Change.of(work=name, effective=day or each.effective)
        if not changes[each.doc_id].applied((await view.held(each.doc_id)).details).effective:
            view.warn(f"{each.doc_id} has no effective date, so every day shows it. `set --effective` gives it one.")
    return name, changes


async def _most_alike(view: View, doc_id: str, entry: DocumentEntry) -> tuple[float, str] | None:
    signatures = view.services.catalog.signatures
    if not (entry.live and (own := await signatures.get(view.scope, entry.live.part_id("structure")))):
        return None
    found = []
    for each in await signatures.near(view.scope, own):
        other = await view.entry(each.doc_id)
        if other and other.live and other.live.part_id("structure") == each.part_id:
            is_namesake = await view.title(doc_id) == await view.title(each.doc_id)
            if (likeness := shared(own.hashes, each.hashes)) >= (_ALIKE_WITH_ONE_TITLE if is_namesake else ALIKE):
                found.append((likeness, each.doc_id))
    return max(found, default=None)


async def _work_name(view: View, doc_id: str) -> str:
    """A new work must not take the name of one that exists."""
    if work := (await view.held(doc_id)).details.work:
        return work
    title = await view.title(doc_id)
    return doc_id if await view.members(title) else title


async def _candidate(view: View, doc_id: str, entry: DocumentEntry) -> Candidate:
    text, pages = await content.text(view, doc_id), await content.pages(view, doc_id, with_text=False)
    found = dates(text)
    quoted = [
        QuotedDate(
            date=day,
            role=role,
            quote=text[start:end],
            start_pos=start,
            end_pos=end,
            page_nums=[page.page_num for page in pages if page.start_pos < end and start < page.end_pos],
        )
        for day, role, start, end in found
    ]
    effective = entry.details.effective or effective_day(found)
    return Candidate(doc_id=doc_id, doc_name=entry.current.doc_name, effective=effective, dates=quoted)
