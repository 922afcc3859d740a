"""A provision through all the versions of its work, whatever numbers it had."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct

from streams.documents.in_force import Standing
from streams.documents.provisions import citing
from streams.documents.provisions.laws import Laws
from streams.documents.view import View
from streams.errors import NotFound, UsageError
from streams.records import ChangeKind
from streams.structure.comparison.differences import Comparison, Place, Source, WordEdit
from streams.structure.comparison.pairs import change_of
from streams.structure.provisions.tree import Provision
from streams.versions.comparing import comparison, source


class Wording(Struct, kw_only=True):
    """A provision as one version has it. A split gives a version several."""

    doc_id: str
    doc_name: str
    effective: date | None
    standing: Standing | None
    change: ChangeKind | None
    """From the version before. None in the first version."""
    pinpoint: str | None
    """None in the version that deleted it."""
    content: str | None
    edits: list[WordEdit]
    place: Place | None


async def history(view: View, written: str) -> list[Wording]:
    """Oldest first. The citation counts in the version that the view shows. Raises NotFound."""
    doc_id, provision = await _named(view, written)
    doc_ids = await _versions(view, doc_id)
    steps = [await comparison(view, old, new) for old, new in pairwise(doc_ids)]
    sources = (
        [steps[0].old, *(step.new for step in steps)]
        if steps
        else [await source(view.services, await view.live(doc_id))]
    )
    start = doc_ids.index(doc_id)
    held: dict[int, list[Provision]] = {start: [provision]}
    for at in range(start, 0, -1):
        held[at - 1] = _distinct([was for each in held[at] for was in steps[at - 1].origins.of(each)])
    for at in range(start, len(steps)):
        held[at + 1] = _distinct([now for each in held[at] for now in steps[at].succession.of(each)])

    found = []
    for at, side in enumerate(sources):
        before = held.get(at - 1, [])
        present: Sequence[Provision | None] = held[at] or ([None] if before else [])
        for each in present:
            was = _origin(steps[at - 1], each, before) if before else None
            edits = steps[at - 1].edits_between(was, each) if was and each else []
            change = change_of(was, each, edits) if at else None
            found.append(await _wording(view, side, each, change, edits))
    return found


async def _named(view: View, written: str) -> tuple[str, Provision]:
    laws, citation = Laws(view), citing.read(written)
    if len(citation.addresses) != 1:
        raise UsageError(f"A history is of one provision, such as “Art 6(1)(f) GDPR”, unlike {written!r}.")
    found = {each.structure.run.metadata.id: each.provision for each in reversed(await citing.find(laws, citation))}
    if not found:
        raise NotFound(await citing.why_not(laws, citation))
    if len(found) > 1:
        raise UsageError(f"{written!r} is in {', '.join(sorted(found))}. Name the law, or one of these with --doc.")
    doc_id, provision = found.popitem()
    if provision.kind == "division":
        raise UsageError(f"{provision.pinpoint} is a heading. A history is of a clause, a part of one, or an annex.")
    return doc_id, provision


async def _versions(view: View, doc_id: str) -> list[str]:
    if not (work := (await view.held(doc_id)).details.work):
        view.warn(f"{doc_id} belongs to no work, so it has no other versions. `set --work` gives it one.")
        return [doc_id]
    kept = []
    for each in await view.members(work):
        if each.doc_id == doc_id or (each.effective and each.structure):
            kept.append(each.doc_id)
        else:
            view.warn(
                f"{each.doc_id} is left out: it {'cannot be read' if each.effective else 'has no effective date'}."
            )
    return kept


def _distinct(provisions: list[Provision]) -> list[Provision]:
    return sorted({each.provision_id: each for each in provisions}.values(), key=lambda each: each.start_pos)


def _origin(step: Comparison, provision: Provision | None, before: list[Provision]) -> Provision:
    """Of those that were merged into it, the longest."""
    origins = [each for each in before if provision in step.succession.of(each)] or before
    return max(origins, key=lambda each: each.end_pos - each.start_pos)


async def _wording(
    view: View, side: Source, provision: Provision | None, change: ChangeKind | None, edits: list[WordEdit]
) -> Wording:
    entry = await view.held(side.doc_id)
    content, place = side.whole(provision)
    return Wording(
        doc_id=side.doc_id,
        doc_name=entry.current.doc_name,
        effective=entry.details.effective,
        standing=(await view.standing(side.doc_id, entry)).standing,
        change=change,
        pinpoint=provision.pinpoint if provision else None,
        content=content,
        edits=edits,
        place=place,
    )
