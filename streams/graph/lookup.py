"""From a name as someone types it to the terms that it may stand for."""

import re
from collections.abc import Iterable

from streams.documents.provisions.citing import LONGEST_CITATION, find
from streams.documents.provisions.laws import Laws
from streams.documents.view import View
from streams.errors import UsageError
from streams.extraction import naming, terms
from streams.extraction.spelling import tidy, without_article, words_key
from streams.graph.joining import as_others_cite
from streams.names import printable
from streams.records import RETRIEVAL_GRAPH, SOURCE_GRAPH, Term
from streams.stores.graph import DEFAULT_GRAPH, Pattern, term_key
from streams.structure.citations.typed import parse
from streams.structure.clause_ids import canonical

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
    """For a name such as 劳动合同法第十四条: that clause as others cite it, and in each document that has the name."""
    if len(name) > LONGEST_CITATION or not (citation := parse(name)).law or len(citation.addresses) != 1:
        return []
    law, [address] = citation.law.strip("《》"), citation.addresses
    long_forms = [term.label or law for term in await _labelled(view, law) if terms.kind_of(term) == "entity"]
    found = [terms.cited_clause(each, address.head) for each in (law, *long_forms)]
    for each in dict.fromkeys((law, *long_forms)):
        for structure, provision in await find(Laws(view), citation._replace(law=each)):
            *_, root = structure.tree.lineage(provision)
            found.append(naming.provision(structure.run.metadata.id, root))
    return found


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
    found = await nodes(view, name)
    cited = [each for term in found if terms.kind_of(term) == "clause" for each in await as_others_cite(view, term)]
    return _distinct([*found, *cited, *values])


async def predicates(view: View, name: str) -> list[Term]:
    name = _typed(name)
    if given := _IRI.fullmatch(name):
        return [terms.iri(given[1])]
    ours = [term for term in terms.VOCABULARY if words_key(term.label or "") == words_key(name)]
    return _distinct([terms.predicate(name), *ours, *await _labelled(view, name)])
