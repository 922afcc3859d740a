"""What changed between two versions in a row, as records for the provision-changes topic."""

from collections import Counter

from streams.documents.view import View
from streams.names import digest
from streams.records import ChangedWords, ProvisionChange, Scope
from streams.structure.comparison.differences import WordEdit
from streams.versions.comparing import comparison, of_provisions

_MOST_CHARACTERS = 50_000
_MOST_EDITS = 1000


def work_key(scope: Scope, work: str) -> str:
    """How the id of each change in a work begins."""
    return digest(scope.user, scope.collection, work)[:16]


def step_key(scope: Scope, work: str, old_id: str, new_id: str) -> str:
    """How the id of each change between two of its versions begins."""
    return work_key(scope, work) + digest(old_id, new_id)[:12]


async def change_records(view: View, work: str, old_id: str, new_id: str, revision: int) -> list[ProvisionChange]:
    step, run = step_key(view.scope, work, old_id, new_id), await view.live(new_id)
    seen: Counter[str] = Counter()
    records = []
    for each in of_provisions((await comparison(view, old_id, new_id)).differences):
        if each.change == "unchanged":
            continue
        old_pinpoint, new_pinpoint = (place.pinpoint if place else None for place in (each.old_place, each.new_place))
        seen[name := digest(old_pinpoint, new_pinpoint)] += 1  # A pinpoint can repeat, and a paragraph has none.
        edits = _fitting(each.edits)
        records.append(
            ProvisionChange(
                metadata=run.metadata,
                change_id=step + digest(name, seen[name])[:12],
                revision=revision,
                work=work,
                old_doc_id=old_id,
                new_doc_id=new_id,
                kind=each.kind,
                old=old_pinpoint,
                new=new_pinpoint,
                change=each.change,
                references_only=each.references_only,
                edits=edits,
                truncated=len(edits) < len(each.edits),
            )
        )
    return records


def _fitting(edits: list[WordEdit]) -> list[ChangedWords]:
    kept, room = [], _MOST_CHARACTERS
    for edit in edits[:_MOST_EDITS]:
        if (room := room - len(edit.removed) - len(edit.added)) < 0:
            break
        old, new = (place.start_pos if place else None for place in (edit.old_place, edit.new_place))
        kept.append(ChangedWords(edit.removed, edit.added, edit.kind, old, new))
    return kept
