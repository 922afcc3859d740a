"""Clause ids that may be headings, each scored by its own look. `sequences` then weighs their numbers."""

import re
from typing import NamedTuple

from streams.structure.clause_ids import BARE, TIAO, ClauseId, Mention, id_at
from streams.structure.clauses.openings import REACH, Opening, Place, line_above, line_end
from streams.structure.wording import TAG, is_contents_entry, is_title, opens_with_caption
from streams.text.lazy import lazy
from streams.text.numerals import CHINESE
from streams.text.scripts import HAN

BEGINS = r"[第§\d]|(?i:art|sec|clause|rule|regulation)"
"""How every id begins."""

STRONG = 3
"""From this score on, a candidate looks like a heading whatever its number is."""

FILLS_A_GAP = -4
"""The score of what is a clause only between the two neighbours of its number."""

_REFERS = re.compile(
    rf"\s*(?:[的，。；）,;)]|第[{CHINESE}\d（）()、至 ]{{1,7}}[款项]"
    r"|(?:、|和|以?及|或者?|与|至|到)\s*(?:第.{1,9}[条章]|\d+\.\d|$))|、\s*[第《]|之规定"
)
_MAY_REFER = re.compile(
    r"\s*(?:规定的|所[列称述])|(?:和|以?及|或者?|与|至)\s*[第本前《]|所[指规涉]"
    r"|第|规定|中(?![华国央介外小医药等级])|另有|有关规定|[条节章款](?!件|能|约|程)|[给列]出"
)
"""A clause with no space after its id may begin so too: 第五条第三人…, 第六条中标人…."""
_SEPARATOR = re.compile(r"[*_\u200b】]{0,3}(?:[^\S\n]*[.:：．、|—–―-]){0,2}[*_]{0,3}[^\S\n]*[*_]{0,3}")
_FIRST_PARAGRAPH = re.compile(r"1\. +[A-Z]")
_SHORT_NAME = re.compile(r"[A-Z]{2,6}(?:[.,;)]| [a-z])")
"""Of another law, as in "Article 8 ECHR protects"."""
_SUBSECTION = re.compile(r"\(\w{1,4}\)+\s*(?:[a-z,;.(]|$)")
_GERMAN_PART = re.compile(r"(?:Abs(?:atz|ätze|\.)|Unterabsatz|Satz|Nummern?|Nr\.|Buchstaben?) \w")
"""A German noun has a capital, so such a reference begins as a title does."""
_FIRST_SUBSECTION = re.compile(r"\(1\) +[A-Z]")
_LETTERED_PARENT = re.compile(r"[A-Z]\.\d")
_LEFT_OUT = re.compile(r"\.?\s{0,8}(?:(?:\. ?){8,}+|(?:\* ?){3,}+)\]?$")
"""A consolidated act prints dots or stars in place of a repealed section."""
_FOOTNOTE = re.compile(r"(?:Ins|Subs|Rep|Omitted|Added|Renumbered)\.? by |The (?:words?|brackets)\b.*\b(?:by|ibid)\b")
_RANGE = re.compile(r"\n\d{1,4}[A-Z]? ?(?:[-–]|to|and|à|et) ?(\d{1,4})\.? ?[(\[]")
_EXTENT = re.compile(r" ?(?:U\.K\.|E\+W(?:\+S)?(?:\+N\.I\.)?)$")
"""A British act names the lands that a section extends to behind its title."""
_WORD_ALONE = re.compile(r"(?:SECTION|ARTICLE|Section|Article) ?\n\d+\.\d")
"""Above a whole number the word is more often the head of a contents list's column."""
_GLUED_TITLE = re.compile(r"[A-Z][a-z]{2}")
_HAN = lazy(f"[{HAN}]")
_OPENS_TEXT = "\"'“‘«([（【〔《"

_PLACES = {Place.PARAGRAPH: 1, Place.LINE: 0, Place.RUN_ON: -2, Place.BROKEN: -6}


class Look(NamedTuple):
    indent: int
    stands_out: bool
    separator: str
    has_caption: bool


class Candidate(NamedTuple):
    opening: Opening
    id: ClauseId
    score: float
    rest: str
    """What follows the id on its line."""
    separator: str
    """What stands between the two."""
    indent: int = 0

    @property
    def start_pos(self) -> int:
        return self.opening.start_pos

    @property
    def is_set_off(self) -> bool:
        """Whether a space, a sign or the line's end follows the id."""
        return bool(self.separator) or not self.rest[:1].isalnum()

    @property
    def is_titled(self) -> bool:
        """Whether a title follows the id, and no sentence."""
        return bool(self.rest) and is_title(self.rest, 120) and self.rest[-1] != "." and self.rest[:3] != "(1)"

    @property
    def has_caption(self) -> bool:
        """Whether a title follows the id, alone or before a sentence."""
        return self.is_titled or opens_with_caption(self.rest)

    @property
    def look(self) -> Look:
        return Look(self.indent // 2, self.opening.stands_out, self.separator.strip(), self.has_caption)

    @property
    def is_subclause(self) -> bool:
        """As 6.4 and 13A.1 are."""
        return _is_subclause(self.id)


def candidate(text: str, opening: Opening) -> Candidate | None:
    """None for what is no id, or is plainly a cross-reference or a line of a contents page."""
    if not (found := id_at(text, opening.text_pos) or _wrapped(text, opening.text_pos)):
        return None
    after = text[found.end_pos : line_end(text, found.end_pos)].rstrip()
    if "<" in after:
        after = TAG.sub("", after)
    if found.id.style == BARE and after.startswith(")\t"):
        separator = after[: len(after) - len(after[1:].lstrip())]
    elif _REFERS.match(after) or (is_contents_entry(after) and not _LEFT_OUT.match(after)):
        return None
    else:
        separator = match[0] if (match := _SEPARATOR.match(after)) else ""
    rest = after[len(separator) :]
    if rest.endswith(("K.", "W", "S", "I.")):
        rest = _EXTENT.sub("", rest)
    score: float | None
    if _MAY_REFER.match(after):
        # Only the two neighbours of its number can make up for this score.
        score = -3 if found.id.style == TIAO and opening.place is not Place.BROKEN else None
    elif found.id.style == TIAO:
        score = _tiao(separator, rest, opening)
    elif found.id.style == BARE and (not after or _LEFT_OUT.match(after)) and not _is_subclause(found.id):
        score = _alone(text, opening, found, bool(after))
    elif found.id.style == BARE:
        score = _bare(found.id, separator, rest, opening)
    else:
        score = None if text[opening.text_pos].islower() else _named(separator, rest)
    if score is None:
        return None
    if found.id.style == BARE and _follows_a_range(text, opening, found.id):
        score -= FILLS_A_GAP
    score += _PLACES[opening.place] + 2 * opening.stands_out - 2 * opening.is_small
    before = text[max(0, opening.start_pos - 40) : opening.start_pos].rpartition("\n")[2]
    return Candidate(opening, found.id, score, rest, separator, len(before) if before.isspace() else 0)


def _wrapped(text: str, position: int) -> Mention | None:
    """A hard-wrapped file may have "SECTION" on one line and "5.2." on the next."""
    found = id_at(text[position : position + 40].replace("\n", " ", 1)) if _WORD_ALONE.match(text, position) else None
    return found and Mention(position, position + found.end_pos, found.id)


def _is_subclause(found: ClauseId) -> bool:
    return len(found.number) > 1 or bool(found.insert and _LETTERED_PARENT.search(found.text))


def _follows_a_range(text: str, opening: Opening, found: ClauseId) -> bool:
    """Behind "52 to 71 [Repealed]", 72 misses no number."""
    if len(found.number) > 1 or found.number[0] < 4:
        return False
    above, last = text[max(0, opening.start_pos - REACH) : opening.start_pos], str(found.number[0] - 1)
    return last in above and last in _RANGE.findall(above)


def _alone(text: str, opening: Opening, found: Mention, is_left_out: bool) -> float | None:
    """A number with no words on its line is most often a page's, so the lines around it have to speak for it."""
    if opening.in_table or found.id.number[0] > 999:
        return None
    below = [line.strip() for line in text[found.end_pos : found.end_pos + REACH].split("\n") if line.strip()][:2]
    if is_left_out or line_above(text, opening.start_pos).startswith("#"):
        return 1
    if not below:
        return None
    first_part = ("(1)", f"{found.id.text}.1")
    if below[0].startswith(first_part) or (below[-1].startswith(first_part) and is_title(below[0], 120)):
        return 1
    return FILLS_A_GAP if below[0][0].isupper() else None


def _tiao(separator: str, rest: str, opening: Opening) -> float:
    if rest and (separator or rest[0] in "【〔["):
        # A reference has no space after it, so this may be a heading even where the line before seems to go on.
        return 6 if opening.place is Place.BROKEN else 3
    return 2 if rest else 3


def _begins_text(rest: str) -> bool:
    return not rest or rest[0] in _OPENS_TEXT or (rest[0].isalpha() and not rest[0].islower())


def _named(separator: str, rest: str) -> float | None:
    if _GERMAN_PART.match(rest):
        return None
    if rest and (not separator or _SUBSECTION.match(rest)) and not separator.strip():
        return None
    if not (_begins_text(rest) or _FIRST_PARAGRAPH.match(rest)):
        return 0 if rest[0].isdigit() and separator.strip() else None
    return 0 if separator.isspace() and _SHORT_NAME.match(rest) else 3


def _bare(found: ClauseId, separator: str, rest: str, opening: Opening) -> float | None:
    dotted, has_stop = _is_subclause(found), separator.strip("*_").startswith((".", "．", "、", ")"))
    is_date = max(found.number) > 999 and not (len(found.number) == 2 and has_stop)
    if opening.in_table and not ((dotted or has_stop) and rest and "|" not in rest.strip("| ")):
        return None  # A contract may be set as a table, but only of a number and its words.
    if is_date or not (rest or dotted or has_stop) or _FOOTNOTE.match(rest):
        return None
    if not _begins_text(rest):
        return -2 if dotted and separator else None
    if rest and not separator and not _FIRST_SUBSECTION.match(rest):
        is_glued = _HAN.match(rest) or (_GLUED_TITLE.match(rest) and is_title(rest, 120))
        return int(dotted) - 1 if is_glued else None
    if dotted or "-" in found.text:
        return 2
    return 1 if has_stop or rest.startswith("(1)") or is_title(rest, 120) else -1
