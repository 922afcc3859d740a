"""Finds a penalty through the provision that it cites: "infringements of Articles 25 to 39" has no word of a breach."""

import re

from streams.documents.provisions import references
from streams.documents.provisions.laws import Laws
from streams.documents.view import View
from streams.search.candidates import Sources
from streams.search.points import Found, Key, best_first, of_chunk

_PENALTY = re.compile(r"(?i)\b(?:fine[sd]?|penalt(?:y|ies)|punish\w*|imprison\w*)\b|[罚罰]|法律[责責]任|有期徒刑")
_SAME = {"fine": "penalty", "penalt": "fine"}
_SUBJECTS = 3
_DEPTH = 10
_ANY_PENALTY = 1.5
_BOTH = 0.25
"""How much the lesser of two scores adds: a penalty's own, and that of the clause that it cites."""

_HIGHEST = 2.9


def other_words(query: str) -> str:
    """To add to a query. What one law calls a fine, another calls a penalty."""
    asked = " ".join(_PENALTY.findall(query)).lower()
    return "".join(f" {other}" for word, other in _SAME.items() if word in asked and other[:6] not in asked)


def _is_penalty(found: Found) -> bool:
    text = " ".join((*found.payload.heading_path[-1:], found.payload.text))
    return found.payload.clause_id is not None and _PENALTY.search(text) is not None


async def with_penalties(sources: Sources, query: str, ranked: list[Found]) -> list[Found]:
    """If the query asks for a penalty, clauses that have one rise. One that cites a best clause passes that clause."""
    if not _PENALTY.search(query):
        return ranked
    subjects = [each for each in ranked[:_DEPTH] if each.payload.clause_id and not _is_penalty(each)][:_SUBJECTS]
    own = {each.key: each.score * _ANY_PENALTY for each in ranked if _is_penalty(each)}
    found, raised = {each.key: each for each in ranked}, dict[Key, float]()
    for subject in subjects:
        for penalty in filter(_is_penalty, await _citing(sources, sources.view_of(subject.match), subject)):
            lesser, greater = sorted((own.get(penalty.key, 0.0), subject.score))
            found.setdefault(penalty.key, penalty)
            raised.setdefault(penalty.key, greater + _BOTH * lesser)
    scores = own | raised
    return best_first([each._replace(score=min(scores.get(key, each.score), _HIGHEST)) for key, each in found.items()])


async def _citing(sources: Sources, view: View, subject: Found) -> list[Found]:
    laws, doc_id = Laws(view), subject.match.doc_id
    if not (run := await laws.shown(doc_id)) or not run.parts:
        return []
    tree = (await laws.structure(doc_id)).tree
    found = []
    for clause in [*tree.lineage(tree.holding(subject.payload.start_pos))][-1:]:
        for reference in await references.to_provision(view, doc_id, clause.provision_id):
            structure, evidence = await laws.structure(reference.doc_id), reference.evidence[0]
            chunks = await structure.chunks(evidence.start_pos, evidence.end_pos)
            found += [of_chunk(sources.note(view, chunk)) for chunk in chunks[:1]]
    return found
