"""Finds the stored laws that a query names, and the laws that it names and the collections lack."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streams.documents.provisions.laws import Laws
from streams.documents.view import Selection, View
from streams.search.candidates import Docs, Sources
from streams.search.law_names import Name, possible_names
from streams.search.points import Found, read
from streams.structure.citations.names import Fit, cited_keys, known_as
from streams.text.coverage import main_script
from streams.text.keywords import content_terms, phrase

_MOST_GUESSES = 60
_MOST_LAWS = 5
_MOST_DOCUMENTS = 20
"""A name that fits more is that of a kind of document."""

_TITLES_COMPARED = 8
_SAME_TITLE = 0.74
"""Of the way from the cosine of unrelated texts to 1. Titles of different laws on one subject reach 0.73."""


class NamedLaw(NamedTuple):
    name: Name
    docs: Docs
    """Empty if no collection has it."""


class LawFinder:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._laws = {view: Laws(view) for view in sources.views}

    async def named_in(self, query: str) -> list[NamedLaw]:
        """In the query's order."""
        names, found = possible_names(query)[:_MOST_GUESSES], list[NamedLaw]()

        def is_free(name: Name) -> bool:
            return len(found) < _MOST_LAWS and all(name.end <= n.start or n.end <= name.start for n, _ in found)

        for name in names:
            if is_free(name) and (docs := await self._listed(name)):
                found.append(NamedLaw(name, docs))
            elif is_free(name) and name.form == "law" and not name.text.isascii():
                # 劳动合同法 must not be taken for a stored 合同法.
                found.append(NamedLaw(name, await self._unlisted(name) or {}))
        for name in names:
            if (
                name.form in ("law", "initials")
                and is_free(name)
                and (unlisted := await self._unlisted(name)) is not None
            ):
                found.append(NamedLaw(name, unlisted))
        return sorted(found, key=lambda law: law.name.start)

    async def _listed(self, name: Name) -> Docs:
        docs: Docs = {}
        for view, laws in self._laws.items():
            doc_ids = await laws.named(name.text)
            if 0 < len(doc_ids) <= _MOST_DOCUMENTS and await self._is_meant(name, laws, doc_ids):
                docs[view] = frozenset(doc_ids)
        return docs

    async def _is_meant(self, name: Name, laws: Laws, doc_ids: Sequence[str]) -> bool:
        """Ordinary words are in titles and in files' names too, and must not narrow a search."""
        if name.form == "law":
            return True
        if all([((await laws.view.live(each)).chunks or 0) < 2 for each in doc_ids]):
            # A note or an extract, titled as the law that it is about.
            return name.form == "initials" and all(each.match.doc_id in doc_ids for each in await self._having(name))
        if name.form in ("initials", "words"):
            return True
        if main_script(await laws.view.title(doc_ids[0])) != main_script(name.text):
            return (await laws.fits(cited_keys(name.text)[0])).get(doc_ids[0]) == Fit.GIVEN
        as_word = re.compile(rf"\b{re.escape(name.text.lower()[:-1])}")
        return not any(as_word.search(each.payload.content) for each in await self._having(name))

    async def _having(self, name: Name) -> list[Found]:
        return [*map(read, (await self._sources.together().matching(content_terms(name.text), None)).matches)]

    async def _unlisted(self, name: Name) -> Docs | None:
        """For a name that the index of laws lacks. None if it need not be a law's."""
        having = await self._having(name)
        if docs := await self._from_first_release(name, having):
            return docs
        if name.form == "initials":
            is_used = phrase(name.text)
            return None if any(is_used(each.payload.text) for each in having) else {}
        return await self._translated(name)

    async def _from_first_release(self, name: Name, having: list[Found]) -> Docs:
        """Such documents are not in the index, but their clauses have the words of their names among their terms."""
        fits: dict[tuple[View, str], Fit] = {}
        for view, doc_id in {(self._sources.view_of(each.match), each.match.doc_id) for each in having}:
            if not (run := await view.live(doc_id)).parts:
                known = known_as(run.title, run.doc_name)
                if own := [known[key] for key in cited_keys(name.text) if key in known]:
                    fits[view, doc_id] = own[0]
        return _by_view([each for each, fit in fits.items() if fit == min(fits.values())])

    async def _translated(self, name: Name) -> Docs:
        """The document whose title says the same in another script, as 劳动合同法 does of "Labor Contract Law"."""
        closeness: dict[tuple[View, str], float] = {}
        for embedder, source in self._sources.by_model():
            reads, text = await embedder.coverage(), name.text.strip("《》")
            if not reads(text):
                continue
            vector, unrelated = await embedder.embed_query(text), await embedder.unrelated_cosine()
            near = (await source.nearest(vector, None)).matches
            for view, doc_id in [*{(self._sources.view_of(m), m.doc_id): 0 for m in near}][:_TITLES_COMPARED]:
                title = (await view.title(doc_id)).removeprefix("中华人民共和国")
                if reads(title) and main_script(title) != main_script(text):
                    cosine = float(np.vecdot(vector, await embedder.embed_query(title)))
                    closeness[view, doc_id] = (cosine - unrelated) / (1 - unrelated)
        return _by_view([each for each, its in closeness.items() if its >= max(_SAME_TITLE, *closeness.values())])

    async def citing(self, docs: Docs) -> Docs:
        """The other documents that cite any of these."""
        found = []
        for view, doc_ids in docs.items():
            keys = {
                key for each in doc_ids if (await view.live(each)).parts for key in await self._laws[view].keys_of(each)
            }
            for other in self._laws:
                for key in keys:
                    listed = await other.services.catalog.laws.citing(other.scope, key, None)
                    found += [(other, each.doc_id) for each in listed if each.doc_id not in docs.get(other, ())]
        return _by_view(found)

    async def is_hidden(self, name: Name) -> bool:
        """Whether the law is stored, and only a filter or a date leaves it out."""
        return any([await Laws(View(each.services, each.scope, Selection())).named(name.text) for each in self._laws])


def _by_view(docs: Sequence[tuple[View, str]]) -> Docs:
    return {view: frozenset(doc_id for its, doc_id in docs if its is view) for view in {view for view, _ in docs}}
