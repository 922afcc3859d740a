"""Finds the clauses that a query names, as 劳动合同法第19条 and "GDPR Article 17" do."""

from itertools import islice
from typing import NamedTuple

import msgspec

from streams.search.candidates import Candidates
from streams.stores.vectors import Match
from streams.structure.clause_ids import BARE, TIAO, ClauseId, Mention, id_at, mentions, spellings
from streams.text.document_names import fit, name_terms, names
from streams.text.keywords import content_terms, keywords

_MOST_MENTIONS = 5


class _Place(msgspec.Struct):
    title: str
    doc_name: str
    chunk_index: int


_read_place = msgspec.json.Decoder(_Place).decode


class _Piece(NamedTuple):
    """A chunk of a clause that may be the one meant."""

    match: Match
    place: _Place
    spelling: int
    """0 if its id is written as the query has it."""


def with_cited_ids(query: str) -> str:
    """With each Chinese clause id as statutes print it: 第19条 becomes 第十九条."""
    for mention in reversed([*islice(mentions(query), _MOST_MENTIONS)]):
        if mention.id.style == TIAO:
            query = query[: mention.start_pos] + mention.id.text + query[mention.end_pos :]
    return query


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


async def named_clauses(source: Candidates, query: str, tag: str | None) -> list[Match]:
    """The first chunk of each clause that is named, and then their other chunks."""
    found = [*islice(mentions(query), _MOST_MENTIONS)]
    starts, ends = [0, *[each.end_pos for each in found]], [*[each.start_pos for each in found], len(query)]
    between = [query[start:end] for start, end in zip(starts, ends, strict=True)]
    rest = "; ".join(between)
    clauses = []
    for mention, before in zip(found, between, strict=False):
        pieces = await _pieces(source, mention.id, rest, tag)
        clauses += _meant(pieces, mention, before, rest)
    ordered = [clause[0] for clause in clauses] + [match for clause in clauses for match in clause[1:]]
    return [*{(match.run_id, match.id): match for match in ordered}.values()]


async def _pieces(source: Candidates, clause: ClauseId, rest: str, tag: str | None) -> list[_Piece]:
    """Chunks of clauses are indexed under their documents' names too, so the named document is among the best."""
    pieces = []
    for number, spelling in enumerate(spellings(clause)):
        if tag in (None, spelling):
            ranking = await source.matching(content_terms(rest) + keywords(spelling), spelling)
            pieces += [_Piece(match, _read_place(match.payload), number) for match in ranking.matches]
    return pieces


def _meant(pieces: list[_Piece], mention: Mention, before: str, rest: str) -> list[list[Match]]:
    """The clause's chunks in the document that the query names best, or in each of those that it names equally well."""
    words = name_terms(rest)
    # In Chinese a law's name stands right before its article, which tells two laws in one query apart.
    nearby = name_terms(before) if mention.id.style == TIAO else words

    def standing(piece: _Piece) -> tuple[tuple[bool, int, float], tuple[bool, int, float], int]:
        title, file_name = piece.place.title, piece.place.doc_name
        return fit(nearby, title, file_name), fit(words, title, file_name), -piece.spelling

    if not pieces:
        return []
    standings = [*map(standing, pieces)]
    best = max(standings)
    is_named = best[1][1] > 0
    if mention.id.style == BARE and len(mention.id.text) <= len("12.5") and words and not is_named:
        return []  # As in "1.5 times the wage". 6.4.1 and 164.502 are no quantities.
    chosen = [piece for piece, its in zip(pieces, standings, strict=True) if its == best]
    clauses: dict[str, list[_Piece]] = {}
    for piece in chosen:
        clauses.setdefault(piece.match.run_id, []).append(piece)
    return [_in_order(clause, words) for clause in clauses.values()]


def _in_order(clause: list[_Piece], words: frozenset[str]) -> list[Match]:
    """By how well they match if the query asks for more than the clause, and otherwise as they are printed."""
    place = clause[0].place
    if not words.difference(*names(place.title, place.doc_name)):
        clause = sorted(clause, key=lambda piece: piece.place.chunk_index)
    return [piece.match for piece in clause]
