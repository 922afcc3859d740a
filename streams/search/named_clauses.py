"""Finds the provisions that a query names, as 劳动合同法第19条 and "Art 6(1)(f) GDPR" do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.documents.provisions import citing
from streams.documents.provisions.laws import Laws
from streams.documents.view import View
from streams.search.candidates import Candidates, Docs, Sources
from streams.search.named_laws import NamedLaw
from streams.search.points import Found, of_chunk, read
from streams.structure.citations.addresses import Address
from streams.structure.citations.names import is_code
from streams.structure.citations.typed import Citation, parse
from streams.structure.clause_ids import id_at, spellings
from streams.structure.provisions.tree import Provision
from streams.text.keywords import content_terms, keywords

_MOST_ADDRESSES = 5
_LONGEST_QUANTITY = len("12.5")


class Cited(NamedTuple):
    address: Address
    law: NamedLaw | None


class NamedClause(NamedTuple):
    pieces: list[Found]
    """As they are printed."""
    provision: Provision | None
    """None in a document of the first release."""


def citations(query: str, laws: Sequence[NamedLaw]) -> tuple[list[Cited], bool]:
    """The addresses in a query, each with its law, and whether the query has other words besides."""
    ends, starts = [0, *[law.name.end for law in laws]], [*[law.name.start for law in laws], len(query)]
    between = [_addresses(query[start:end]) for start, end in zip(ends, starts, strict=True)]
    # Either each law stands behind its articles, or each stands before them.
    owners: list[NamedLaw | None] = [*laws, *laws[-1:]] if between[0][0] else [*laws[:1], *laws]
    has_words = any(len(term) > 1 for _, rest in between for term in content_terms(rest))
    found = [
        Cited(address, law)
        for (addresses, _), law in zip(between, owners or [None], strict=True)
        for address in addresses
        # As in "1.5 times the wage". 6.4.1 and 164.502 are no quantities.
        if address.word or len(address.head) > _LONGEST_QUANTITY or not has_words
    ]
    return found[:_MOST_ADDRESSES], has_words


def _addresses(text: str) -> tuple[list[Address], str]:
    found: list[Address] = []
    while len(found) < _MOST_ADDRESSES and (citation := parse(text)).addresses:
        found, text = found + citation.addresses, citation.law
    return found, text


async def named_clauses(sources: Sources, cited: Cited) -> list[NamedClause]:
    """In the law that is named with it, or else in each law that has it."""
    address, law = cited
    if law and not law.docs and not is_code(law.name.text):  # A part of the CFR seldom says which title it is of.
        return []
    docs = law.docs if law and law.docs else None
    found = []
    for view in docs or sources.views:
        for structure, provision in await _provisions(view, address, docs[view] if docs else None):
            chunks = await structure.chunks(provision.start_pos, provision.end_pos)
            found.append(NamedClause([of_chunk(sources.note(view, chunk)) for chunk in chunks], provision))
    return found or await _by_clause_id(sources, address, docs)


async def _provisions(view: View, address: Address, doc_ids: frozenset[str] | None) -> list[citing.Found]:
    """If the clause has no such part, the nearest that it has."""
    laws = Laws(view)
    for each in _and_around(address):
        if doc_ids is None:
            found = await citing.find(laws, Citation("", [each]))
        else:
            structures = [await laws.structure(doc_id) for doc_id in sorted(doc_ids)]
            found = [citing.Found(one, provision) for one in structures if (provision := one.locator.find(each))]
        if found:
            return found
    return []


def _and_around(address: Address) -> Iterator[Address]:
    for kept in range(len(address.parts), -1, -1):
        yield Address(address.head, address.word, address.number, address.parts[:kept], address.within)


async def _by_clause_id(sources: Sources, address: Address, docs: Docs | None) -> list[NamedClause]:
    """Documents of the first release have no provisions, but their chunks have clause ids."""
    mention = id_at(address.head) if address.is_clause else None
    for spelling in spellings(mention.id) if mention else ():
        clauses: dict[str, list[Found]] = {}
        for match in (await sources.together(docs).matching(keywords(spelling), spelling)).matches:
            clauses.setdefault(match.run_id, []).append(read(match))
        if clauses:
            return [NamedClause(sorted(each, key=lambda one: one.payload.start_pos), None) for each in clauses.values()]
    return []


async def stored_spelling(source: Candidates, written: str) -> str:
    """The id under which the documents hold a clause that a user wrote as "art. 17", 第19条 or just 17."""
    written = written.strip()
    mention = id_at(written)
    # A paragraph, as in Article 17(1), is part of its clause.
    is_id = mention and written[mention.end_pos :].lstrip()[:1] in ("", ".", "(", "（", "第")
    for spelling in dict.fromkeys([written, *(spellings(mention.id) if mention and is_id else [])]):
        if (await source.matching(keywords(spelling), spelling)).matches:
            return spelling
    return written
