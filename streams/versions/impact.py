"""What cites the provisions that changed between two versions, and where those citations now lead."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from streams.documents.provisions import references
from streams.documents.provisions.laws import Laws
from streams.documents.provisions.references import ReferenceView
from streams.documents.provisions.stored import StoredStructure
from streams.documents.view import View
from streams.records import ChangeKind, Evidence
from streams.structure.comparison.differences import Comparison, WordEdit
from streams.structure.comparison.pairs import change_of
from streams.structure.provisions.tree import Provision
from streams.versions.comparing import comparison

LeadsTo = Literal["changed_words", "another_provision", "nothing"]


class Impact(Struct, kw_only=True):
    """A citation in another document, read as meaning the old version."""

    doc_id: str
    title: str
    pinpoint: str | None
    """Of the provision that cites."""
    evidence: list[Evidence]
    target: str
    change: ChangeKind
    """What became of the target."""
    now: list[str]
    """The target's pinpoints in the new version."""
    edits: list[WordEdit]
    leads_to: LeadsTo
    """What the citation, left as it is, names in the new version."""
    old_text: str
    new_text: str | None
    """The words that it names there."""


async def impact(view: View, old_id: str, new_id: str) -> list[Impact]:
    """`view` chooses the citing documents. The law's own versions are left out."""
    compared, laws, everything = await comparison(view, old_id, new_id), Laws(view), View(view.services, view.scope)
    old, new = await laws.structure(old_id), await laws.structure(new_id)
    works = {(await view.held(doc_id)).details.work for doc_id in (old_id, new_id)}
    own = {old_id, new_id, *[each.doc_id for work in works if work for each in await view.members(work)]}
    found: list[Impact] = []
    by_target: dict[str, Impact | None] = {}
    for each in await references.to_provision(everything, old_id, None):
        target = old.get(each.target_provision_id)
        if target and each.doc_id not in own and await laws.shown(each.doc_id):
            if target.provision_id not in by_target:
                by_target[target.provision_id] = _impact(each, target, compared, new)
            if first := by_target[target.provision_id]:
                citing = {"doc_id": each.doc_id, "title": each.title, "pinpoint": each.pinpoint}
                found.append(replace(first, **citing, evidence=each.evidence))
    return found


def _impact(reference: ReferenceView, target: Provision, compared: Comparison, new: StoredStructure) -> Impact | None:
    namesakes = [each for each in (*new.provisions, *new.divisions) if each.key == target.key]
    successors = namesakes[:1] if target.kind == "division" else compared.succession.of(target)
    kept = next((each for each in successors if each in namesakes), None)
    successor, named = kept or next(iter(successors), None), kept or next(iter(namesakes), None)
    edits = compared.edits_between(target, successor) if successor else []
    if kept and not edits:
        return None
    return Impact(
        doc_id=reference.doc_id,
        title=reference.title,
        pinpoint=reference.pinpoint,
        evidence=reference.evidence,
        target=target.pinpoint,
        change=change_of(target, successor, edits),
        now=[each.pinpoint for each in successors],
        edits=edits,
        leads_to="changed_words" if kept else "another_provision" if named else "nothing",
        old_text=compared.old.text[target.start_pos : target.end_pos],
        new_text=compared.new.text[named.start_pos : named.end_pos] if named else None,
    )
