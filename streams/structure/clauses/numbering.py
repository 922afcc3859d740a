"""Decides which of a text's numberings are its clauses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from streams.structure.clause_ids import BARE, TIAO
from streams.structure.clauses.bare_numbers import bare_sequence
from streams.structure.clauses.candidates import STRONG, Candidate
from streams.structure.clauses.contents import without_contents
from streams.structure.clauses.sequences import best_sequence, follows, is_regular
from streams.structure.wording import OBLIGES, RULES, SELF_REFERENCE, is_title

_ABSTRACT = re.compile(r"^[#*\s]{0,8}(?:abstract|key ?words|摘\s?要|关键词)(?:\W|$)", re.IGNORECASE | re.MULTILINE)
_INTRODUCTION = re.compile("introduction|引\\s*言|绪\\s*论", re.IGNORECASE)
_SCOPE = re.compile("scope|short title|citation|(?:适用)?范\\s*围|总\\s*则", re.IGNORECASE)
_STANDARD = re.compile(
    r"\b[Tt]his (?:[A-Z]\w+ )?[Ss]tandard\b|This specification|RFC ?2119|本(?:标准|规范|规程)|本文件(?:规定|适用)"
)
_SCHOLARLY = re.compile(r"et al\.|[Tt]his (?:paper|study|thesis)|本文(?!件)")
_THIS_ACT = re.compile(r"\b(?:[Tt]his|An|AN) (?:Act|ACT)\b")
_LIKE_AN_ACT = re.compile(
    r"\A(?:.*\n){0,4}.{3,100} (?:Act|ACT),? \d{4}\W{0,4}\n|\b(?:commits|guilty of) an offence|\bsubsection \(\d"
)
_REQUIREMENT = re.compile("requirement|standard|clause|should|要求|标准|条款", re.IGNORECASE)
_AMENDMENT = re.compile(r"[:：]\s{1,8}[‘“'\"](?=第|Article|Section|§)")
_AMENDMENT_END = re.compile(r"[’”'\"][.;。；]?$", re.MULTILINE)
_SHORT_TEXT = 4000


class Numbering(NamedTuple):
    clauses: list[Candidate]
    outline: list[Candidate]
    """Numbered headings that are no clauses: a Section above Articles, or the sections of a paper."""


def numbering(text: str, candidates: Sequence[Candidate], annexes: Sequence[int]) -> Numbering:
    by_style = defaultdict(list)
    for each in _unquoted(text, candidates):
        by_style[each.id.style].append(each)
    by_style.update({style: without_contents(text, same) for style, same in by_style.items()})
    bare = bare_sequence(by_style.pop(BARE, []), annexes)
    named = _named(text, [_of_one_look(best_sequence(same, annexes)) for same in by_style.values()])
    if is_regular(bare) and _are_strays(named.clauses, bare, annexes) and _bare_are_clauses(text, bare):
        introduction = _introduction(bare)
        return Numbering(_cited(text, bare[len(introduction) :]), introduction)
    if named.clauses or not is_regular(bare):
        return named
    dotted = any(len(each.id.number) > 1 for each in bare)
    return Numbering([], [each for each in bare if each.is_titled and (dotted or each.opening.stands_out)])


def _are_strays(named: Sequence[Candidate], bare: Sequence[Candidate], annexes: Sequence[int]) -> bool:
    """A standard may quote some articles of a law, and an act's schedule may reprint a treaty."""
    if len(named) < 2:
        return True
    first, last = named[0].start_pos, named[-1].start_pos
    are_amid = bare[0].start_pos < first and last < bare[-1].start_pos and len(bare) > 3 * len(named)
    return are_amid or any(bare[0].start_pos < at < first for at in annexes)


def _introduction(sequence: Sequence[Candidate]) -> list[Candidate]:
    """0.1 and 0.2, which stand before a standard's scope."""
    zeros = [*takewhile(lambda each: each.id.number[0] == 0, sequence)]
    return zeros if sequence[len(zeros) :] and _SCOPE.match(sequence[len(zeros)].rest) else []


def _unquoted(text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Drops the clauses that an amendment quotes for another law."""
    quotes, position = [], 0
    while (opens := _AMENDMENT.search(text, position)) and (closes := _AMENDMENT_END.search(text, opens.end())):
        position = closes.end()
        if position - opens.end() < 20_000:
            quotes.append(range(opens.end(), position))
    kept = []
    quotes.reverse()
    for each in candidates:
        while quotes and quotes[-1].stop <= each.start_pos:
            quotes.pop()
        if not (quotes and each.start_pos in quotes[-1]):
            kept.append(each)
    return kept


def _of_one_look(sequence: list[Candidate]) -> list[Candidate]:
    """Where most headings stand out, or are set off from their text, any other must have the very next number."""
    needs_stress = sum(each.opening.stands_out for each in sequence) >= 0.8 * len(sequence)
    needs_space = sum(each.is_set_off for each in sequence) >= 0.6 * len(sequence)
    kept: list[Candidate] = []
    for each in sequence:
        alike = (each.opening.stands_out or not needs_stress) and (each.is_set_off or not needs_space)
        if alike or (follows(kept[-1].id, each.id) if kept else each.score >= STRONG):
            kept.append(each)
    return kept


def _share(pattern: re.Pattern[str], text: str, sequence: Sequence[Candidate]) -> float:
    """Of the clauses, how many have such wording near their start."""
    spans = pairwise([*[each.start_pos for each in sequence], len(text)])
    return sum(bool(pattern.search(text, start, min(end, start + 1000))) for start, end in spans) / len(sequence)


def _is_an_act(text: str) -> bool:
    """Regulations and contracts speak of offences and subsections too, but call themselves by another name."""
    own_name = SELF_REFERENCE.search(text)
    return bool(_THIS_ACT.search(text) or (not own_name and _LIKE_AN_ACT.search(text)))


def _calls_itself_a_standard(text: str) -> bool:
    return len([*islice(_STANDARD.finditer(text), 2)]) == 2 and not _SCHOLARLY.search(text, 0, 20_000)


def _is_paper(text: str, sequence: Sequence[Candidate]) -> bool:
    scholarly = _ABSTRACT.search(text, 0, 10_000) or _INTRODUCTION.match(sequence[0].rest) or text.count("et al.") > 2
    return bool(scholarly) and _share(OBLIGES, text, sequence) < 0.25


def _named(text: str, sequences: list[list[Candidate]]) -> Numbering:
    sequences = [sequence for sequence in sequences if _named_are_clauses(text, sequence)]
    together = sorted((each for sequence in sequences for each in sequence), key=lambda each: each.start_pos)
    hollow = {
        each.start_pos
        for each, after in pairwise(together)
        if TIAO not in (each.id.style, after.id.style)
        and each.id.style != after.id.style
        and is_title(text[each.start_pos : after.start_pos])
    }
    sequences.sort(key=lambda sequence: -sum(each.start_pos not in hollow for each in sequence))
    found = Numbering([], [])
    for sequence in sequences:
        translates = TIAO in (sequence[0].id.style, sequences[0][0].id.style) and len(found.clauses) == len(
            sequences[0]
        )
        if not found.clauses or (translates and 2 * len(sequence) >= len(found.clauses)):
            found.clauses.extend(sequence)
        elif 2 * sum(each.start_pos in hollow for each in sequence) >= len(sequence):
            found.outline.extend(sequence)
    found.clauses.sort(key=lambda each: each.start_pos)
    return found


def _named_are_clauses(text: str, sequence: Sequence[Candidate]) -> bool:
    strong = sum(each.score >= STRONG for each in sequence)
    if (not strong and len(sequence) < 5) or (2 * strong < len(sequence) and not is_regular(sequence)):
        return False
    first = sequence[0]
    if len(sequence) == 1 and len(text) > _SHORT_TEXT and first.start_pos > 500 and first.id.number != (1,):
        return False
    if first.id.style == TIAO:  # 第一条路 is "the first road".
        is_set_off = any(each.is_set_off for each in sequence)
        return is_set_off or len(sequence) > 4 or _share(RULES, text, sequence) >= 0.3
    if first.id.style in ("Section", "Rule", "§"):
        return not _is_paper(text, sequence)
    return True


def _bare_are_clauses(text: str, sequence: Sequence[Candidate]) -> bool:
    """Papers, manuals and lists are numbered in the same way, so the wording has to be that of rules."""
    is_dotted = any(len(each.id.number) > 1 for each in sequence)
    if _introduction(sequence) or (is_dotted and _calls_itself_a_standard(text)):
        return True
    if _is_paper(text, sequence):
        return False
    if _SCOPE.match(sequence[0].rest):
        return True
    if is_dotted:
        share = _share(RULES, text, sequence)
        if len(text) < _SHORT_TEXT:  # Too little for a share to tell much.
            return share > 0 or _REQUIREMENT.search(text) is not None
        is_binding = SELF_REFERENCE.search(text) or _share(OBLIGES, text, sequence) >= 0.1
        return share >= (0.3 if is_binding else 0.6)
    spread = sequence[-1].start_pos - sequence[0].start_pos
    if len(text) > _SHORT_TEXT and spread < len(text) / 10:
        return False
    headed = all(each.is_titled for each in sequence) and _share(OBLIGES, text, sequence) >= 0.5
    return headed or (bool(SELF_REFERENCE.search(text) or _is_an_act(text)) and _share(RULES, text, sequence) >= 0.2)


def _cited(text: str, sequence: list[Candidate]) -> list[Candidate]:
    """An act prints "12." and is cited as "Section 12". Some put a later section in as 12.1."""
    dotted = sum(len(each.id.number) > 1 for each in sequence)
    if 2 * dotted >= len(sequence) or not _is_an_act(text):
        return sequence
    return [each._replace(id=each.id._replace(text=f"Section {each.id.text}")) for each in sequence]
