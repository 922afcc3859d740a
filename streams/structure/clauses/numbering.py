"""Decides which of a text's numberings are its clauses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from streams.structure.clause_ids import BARE, TIAO
from streams.structure.clauses.bare_numbers import bare_sequence
from streams.structure.clauses.candidates import STRONG, Candidate
from streams.structure.clauses.contents import without_contents
from streams.structure.clauses.decimals import in_decimal_order, with_inserted_sections
from streams.structure.clauses.genre import SHORT_TEXT, Genre
from streams.structure.clauses.letters import lettered
from streams.structure.clauses.quotations import unquoted
from streams.structure.clauses.repeats import without_repeats
from streams.structure.clauses.sequences import Breaks, best_sequence, follows, is_regular
from streams.structure.wording import OBLIGES, RULES, is_title

_INTRODUCTION = re.compile("introduction|引\\s*言|绪\\s*论", re.IGNORECASE)
_SCOPE = re.compile("scope|short title|citation|(?:适用)?范\\s*围|总\\s*则", re.IGNORECASE)
_PROMISES = re.compile(rf"{RULES.pattern}|\b(?:will|may)\b")
_REQUIREMENT = re.compile("requirement|standard|clause|should|要求|标准|条款", re.IGNORECASE)


class Numbering(NamedTuple):
    clauses: list[Candidate]
    outline: list[Candidate]
    """Numbered headings that are no clauses: a Section above Articles, or the sections of a paper."""


def numbering(text: str, candidates: Sequence[Candidate], breaks: Breaks) -> Numbering:
    genre = Genre(text)
    found = _numbered(text, genre, candidates, breaks)
    if found.clauses and not _starts_again(found.clauses, candidates):
        return found
    clauses = lettered(text, genre, breaks) if genre.is_instrument else []
    is_above = clauses and (not found.clauses or clauses[0].start_pos < found.clauses[0].start_pos)
    return Numbering(clauses, []) if is_above else found


def _starts_again(clauses: Sequence[Candidate], candidates: Sequence[Candidate]) -> bool:
    """Whether 1., 2., 3. were pieced together from lists of one look, as under I., II., III."""
    first, last = clauses[0], clauses[-1]
    if first.id.text != "1" or any(each.is_subclause for each in clauses):
        return False
    amid = (each for each in candidates if first.start_pos < each.start_pos < last.start_pos)
    return any(each.id == first.id and each.look == first.look for each in amid)


def _numbered(text: str, genre: Genre, candidates: Sequence[Candidate], breaks: Breaks) -> Numbering:
    by_style = defaultdict(list)
    for each in unquoted(text, candidates):
        by_style[each.id.style].append(each)
    numbers = [each for each in by_style.pop(BARE, []) if not each.opening.in_table or genre.is_instrument]
    sequences = [best_sequence(_in_the_text(text, same), breaks) for same in by_style.values()]
    named = _named(text, genre, _before_annexes([*map(_of_one_look, sequences)], breaks))
    if _leave_no_room(named.clauses, numbers):
        return named
    if any(each.is_subclause for each in numbers) and genre.is_statute:
        numbers = with_inserted_sections(numbers)
    numbers = _in_the_text(text, numbers)
    bare = bare_sequence(numbers, breaks)
    if not is_regular(bare):
        return named
    is_a_list = _is_one_list_of_many(text, bare, numbers, breaks)
    if not is_a_list and _are_strays(genre, named.clauses, bare, breaks) and _bare_are_clauses(text, genre, bare):
        introduction = _introduction(bare)
        return Numbering(_cited(genre, bare[len(introduction) :]), introduction)
    if named.clauses:
        return named
    dotted = any(each.is_subclause for each in bare)
    return Numbering([], [each for each in bare if each.is_titled and (dotted or each.opening.stands_out)])


def _in_the_text(text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    return without_contents(text, without_repeats(in_decimal_order(candidates)))


def _before_annexes(sequences: list[list[Candidate]], breaks: Breaks) -> list[list[Candidate]]:
    """An annex may reprint another law, which is longer and numbers in another style."""
    start = min((each[0].start_pos for each in sequences if len(each) > 1 and is_regular(each)), default=None)
    annex = next((at for at in breaks.annexes if start is not None and at > start), None)
    return [each for each in sequences if each and (annex is None or each[0].start_pos < annex)]


def _leave_no_room(named: Sequence[Candidate], numbers: Sequence[Candidate]) -> bool:
    """Saves weighing all the numbered paragraphs of a law whose articles come first."""
    return len(named) > 1 and is_regular(named) and not (numbers and numbers[0].start_pos < named[0].start_pos)


def _are_strays(genre: Genre, named: Sequence[Candidate], bare: Sequence[Candidate], breaks: Breaks) -> bool:
    """A standard may quote some articles of a law, and an act's schedule may reprint a treaty."""
    if len(named) < 2:
        return True
    first, last = named[0].start_pos, named[-1].start_pos
    start, end = bare[0].start_pos, bare[-1].start_pos
    amid = sum(start < each.start_pos < end for each in named)
    if genre.is_an_act and not any(each.rest for each in named):  # "SECTION 2" is French for "DIVISION 2".
        are_amid = True
    elif not is_regular(named):
        are_amid = amid > 0 or genre.is_an_act
    elif any(each.is_subclause for each in bare):  # Article 2 above 2.1 is no stray.
        are_amid = amid == len(named)
    else:
        are_amid = 2 * amid >= len(named) and last < end
    return (are_amid and len(bare) > 3 * len(named)) or any(start < at < first for at in breaks.annexes)


def _is_one_list_of_many(text: str, bare: Sequence[Candidate], numbers: Sequence[Candidate], breaks: Breaks) -> bool:
    """Clauses run through a text, up to its annexes. A list takes a small part of it, and has others beside it."""
    if any(each.is_subclause for each in bare):
        return False
    start, last = bare[0].start_pos, bare[-1].start_pos
    end = next((at for at in breaks.annexes if at > last), len(text))
    share = (last - start) * len(bare) / (len(bare) - 1) / end
    firsts = [each for each in numbers if each.id.order == ((1,), 0) and each.score > 0 and each.start_pos < end]
    beside = sum(not start <= each.start_pos <= last for each in firsts)
    alike = sum(each.look == bare[0].look for each in firsts)
    return (end > SHORT_TEXT / 2 and share < 0.1) or (share < 0.4 and beside > 1) or alike > len(bare)


def _introduction(sequence: Sequence[Candidate]) -> list[Candidate]:
    """0.1 and 0.2, which stand before a standard's scope."""
    zeros = [*takewhile(lambda each: each.id.number[0] == 0, sequence)]
    return zeros if sequence[len(zeros) :] and _SCOPE.match(sequence[len(zeros)].rest) else []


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


def _is_paper(text: str, genre: Genre, sequence: Sequence[Candidate]) -> bool:
    is_scholarly = genre.is_scholarly or (_INTRODUCTION.match(sequence[0].rest) and not genre.is_instrument)
    return bool(is_scholarly) and _share(OBLIGES, text, sequence) < 0.25


def _named(text: str, genre: Genre, sequences: list[list[Candidate]]) -> Numbering:
    sequences = [sequence for sequence in sequences if _named_are_clauses(text, genre, sequence)]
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


def _named_are_clauses(text: str, genre: Genre, sequence: Sequence[Candidate]) -> bool:
    strong = sum(each.score >= STRONG for each in sequence)
    counts_from_one = [each.id.number for each in sequence[:3]] == [(1,), (2,), (3,)] and sequence[0].id.style != TIAO
    is_too_short = not strong and len(sequence) < 5 and not counts_from_one
    if is_too_short or (2 * strong < len(sequence) and not is_regular(sequence)):
        return False
    first = sequence[0]
    if len(sequence) == 1 and len(text) > SHORT_TEXT and first.start_pos > 500 and first.id.number != (1,):
        return False
    if first.id.style == TIAO:  # 第一条路 is "the first road".
        is_set_off = any(each.is_set_off for each in sequence)
        return is_set_off or len(sequence) > 4 or _share(RULES, text, sequence) >= 0.3
    if first.id.style in ("Section", "Rule", "§"):
        return not _is_paper(text, genre, sequence)
    return True


def _bare_are_clauses(text: str, genre: Genre, sequence: Sequence[Candidate]) -> bool:
    """Papers, manuals and judgments are numbered in the same way. What names itself an instrument needs no "shall"."""
    is_dotted = any(each.is_subclause or "-" in each.id.text for each in sequence)
    if _introduction(sequence) or (is_dotted and genre.is_standard):
        return True
    if _is_paper(text, genre, sequence) or genre.is_judgment:
        return False
    if _SCOPE.match(sequence[0].rest):
        return True
    captioned = sum(each.has_caption for each in sequence) / len(sequence)
    if genre.is_instrument:
        is_laid_out = is_dotted or captioned >= 0.5 or genre.is_statute
        return (is_laid_out and len(text) < SHORT_TEXT) or _share(_PROMISES, text, sequence) >= 0.2
    if genre.is_an_act and not is_dotted:
        return _share(RULES, text, sequence) >= 0.2
    if not is_dotted:
        return captioned == 1 and _share(OBLIGES, text, sequence) >= 0.5
    share = _share(RULES, text, sequence)
    if len(text) < SHORT_TEXT:  # Too little for a share to tell much.
        return share > 0 or _REQUIREMENT.search(text) is not None
    return share >= (0.3 if genre.own_names or _share(OBLIGES, text, sequence) >= 0.1 else 0.6)


def _cited(genre: Genre, sequence: list[Candidate]) -> list[Candidate]:
    """An act prints "12." and is cited as "Section 12"."""
    if 2 * sum(each.is_subclause for each in sequence) >= len(sequence) or not genre.is_an_act:
        return sequence
    return [each._replace(id=each.id._replace(text=f"Section {each.id.text}")) for each in sequence]
