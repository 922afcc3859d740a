"""From a name as someone types it to the terms that it may stand for."""

import re
from collections.abc import Iterable

from streams.documents.view import View
from streams.errors import UsageError
from streams.extraction import terms
from streams.extraction.patterns.references import references
from streams.extraction.spelling import name_key, tidy, without_article, words_key
from streams.names import printable, scope_key
from streams.records import RETRIEVAL_GRAPH, SOURCE_GRAPH, Term
from streams.stores.graph import DEFAULT_GRAPH, Pattern, term_key
from streams.structure.clause_ids import canonical, mentions, spellings

_IRI = re.compile(r"<?((?:urn:|https?://)[^\s<>]+)>?")
_LONGEST_NAME = 4000
_GRAPHS = {"default": DEFAULT_GRAPH, "source": SOURCE_GRAPH, "retrieval": RETRIEVAL_GRAPH}
_DATATYPES = [terms.XSD + name for name in ("string", "integer", "decimal", "double", "boolean", "date", "gYear")]


def graph_named(name: str | None) -> str:
    graph = _GRAPHS.get(name or "default", name)
    if graph is None or graph not in _GRAPHS.values():
        raise UsageError(f"There is no graph {name!r}. The graphs are default, {SOURCE_GRAPH} and {RETRIEVAL_GRAPH}.")
    return graph


def _typed(name: str) -> str:
    if not 0 < len(name := printable(tidy(name))) <= _LONGEST_NAME:
        raise UsageError(f"A name needs 1 to {_LONGEST_NAME:,} characters.")
    return name


def _distinct(found: Iterable[Term]) -> list[Term]:
    return [*{term_key(term): term for term in found}.values()]


async def _labelled(view: View, name: str) -> list[Term]:
    """Whatever has the name as its label or short form. Stores match literals exactly, so the usual cases are tried."""
    found = {}
    name = without_article(name)
    for spelling in dict.fromkeys((name, name.lower(), name.upper(), name.capitalize(), name.title())):
        for predicate in (terms.LABEL, terms.SHORT_FORM):
            pattern = Pattern(p=predicate, o=terms.literal(spelling))
            async for each in view.services.stores.graph.match(view.scope, pattern):
                if await view.shows(each.doc_id, each.run_id):
                    found[each.triple.s.value] = each.triple.s
    return [found[value] for value in sorted(found)]


async def _of_a_law(view: View, name: str) -> list[Term]:
    """For a name such as 劳动合同法第十四条: that clause as others cite it, and in each document with that title."""
    cited = [each for each in references(f" {name}") if each.law and (each.start, each.end) == (1, len(name) + 1)]
    if len(cited) == 1:
        law, clause = cited[0].law or "", cited[0].id
    elif (last := [*mentions(name)][-1:]) and last[0].start_pos and last[0].end_pos == len(name):
        law, clause = name[: last[0].start_pos], last[0].id
    else:
        return []
    long_forms = [term.label or law for term in await _labelled(view, law.strip()) if terms.kind_of(term) == "entity"]
    found = [terms.cited_clause(each, clause.text) for each in (law, *long_forms)]
    keys = {name_key(each) for each in (law, *long_forms)}
    async for doc_id, entry in view.services.catalog.documents.scan(scope_key(view.scope)):
        if entry.live and name_key(entry.live.title or "") in keys:
            found += [terms.clause(doc_id, clause_id) for clause_id in spellings(clause)]
    return found


async def as_others_cite(view: View, term: Term) -> list[Term]:
    """Other documents know a document, and its clauses, only by its title."""
    if terms.kind_of(term) not in ("document", "clause") or not (parts := terms.parts_of(term)):
        return []
    entry = await view.services.catalog.document(view.scope, parts[0])
    if not (entry and entry.live and entry.live.title):
        return []
    return [
        terms.cited_clause(entry.live.title, parts[1]) if parts[1:] and parts[1] else terms.entity(entry.live.title)
    ]


async def nodes(view: View, name: str) -> list[Term]:
    """An IRI stands for itself. "Article 5" stands for that clause of every document, and an id for its document."""
    name = _typed(name)
    if given := _IRI.fullmatch(name):
        return [terms.iri(given[1])]
    found = [terms.entity(name), *await _labelled(view, canonical(name) or name), *await _of_a_law(view, name)]
    found.append(terms.answer(name))
    doc_id, is_child, _ = name.partition("/")
    if doc_id and (entry := await view.services.catalog.document(view.scope, doc_id)) and entry.live:
        found.append(terms.child(entry.live.metadata, name) if is_child else terms.document(doc_id))
    return _distinct(found)


async def objects(view: View, name: str) -> list[Term]:
    values = [terms.literal(_typed(name), datatype) for datatype in (None, *_DATATYPES)]
    return [*await nodes(view, name), *values]


async def predicates(view: View, name: str) -> list[Term]:
    name = _typed(name)
    if given := _IRI.fullmatch(name):
        return [terms.iri(given[1])]
    ours = [term for term in terms.VOCABULARY if words_key(term.label or "") == words_key(name)]
    return _distinct([terms.predicate(name), *ours, *await _labelled(view, name)])
