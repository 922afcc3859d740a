"""Decides which lines of a column go on from the line before, and which start a paragraph."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from streams.reading.layout.printed import Piece
from streams.reading.layout.wording import (
    BULLET,
    CAPTION,
    CLAUSE,
    LABEL,
    OPENER,
    introduces,
    is_contents_entry,
    is_finished,
    starts_clause,
    starts_division,
    starts_mid_sentence,
)
from streams.text.scripts import is_tight

Paragraph = list[Piece]

_COMMA = re.compile("[,，、；。]")
_BROKEN = re.compile(r"\w[-\u00ad\u2010]")
_FIRST_WORD = re.compile(r"[!-~\u00a1-\u2e7f]*")


class Column:
    """Lines that stand under one another, with the margins and the spacing that they share."""

    def __init__(self, lines: Sequence[Piece], page_width: float, is_beside_another: bool, is_scanned: bool) -> None:
        self.lines = lines
        self._size_tolerance = 1.35 if is_scanned else 1.12
        prose = [line for line in lines if not line.cells] or lines
        self.left = min(line.x0 for line in prose)
        ends = sorted((line.x1 for line in prose), reverse=True)
        self.right = ends[len(ends) // 12]  # A few lines may stick out.
        wraps = [(a, b) for a, b in pairwise(prose) if self._is_full(a, b) and not is_finished(a.text)]
        # On a page of short lines the longest is not full.
        sure = sum(starts_mid_sentence(b.text) or not (_is_heading([a]) or OPENER.match(b.text)) for a, b in wraps)
        self._has_margin = is_beside_another or sure > 2 or self.right > page_width - max(self.left, 72) - 36
        pitches = [(b.y1 - a.y1) / a.size for a, b in wraps]
        self._widest_pitch = min(1.25 * median(pitches) + 0.1, 3.2) if len(pitches) > 1 else 2.3

    def paragraphs(self) -> list[Paragraph]:
        found = [[self.lines[0]]]
        for line in self.lines[1:]:
            if self._goes_on(found[-1], line):
                found[-1].append(line)
            else:
                found.append([line])
        return found

    def _is_full(self, line: Piece, following: Piece) -> bool:
        """Whether the next line's first word would not have fitted."""
        word = _FIRST_WORD.match(following.text)
        letter = following.width / max(len(following.text), 1)
        needed = (word.end() if word else 0) * letter * 1.2 + (2 if is_tight(line.text[-1:]) else 1) * line.size
        return self.right - line.x1 < needed

    def _goes_on(self, paragraph: Paragraph, line: Piece) -> bool:
        last = paragraph[-1]
        if last.cells or line.cells or is_contents_entry(last.text) or BULLET.match(line.text):
            return False
        if introduces(last.text, line.text) or _is_next_number(paragraph[0], line):
            return False
        finished, full = is_finished(last.text), self._is_full(last, line)
        is_broken = _BROKEN.fullmatch(last.text[-2:]) and line.text[0].isalnum() and not OPENER.match(line.text)
        mid_sentence = not finished and (starts_mid_sentence(line.text) or bool(is_broken))
        if line.follows_struck and not (finished or last.is_bold or OPENER.match(line.text)):
            return True
        pitch = (line.y1 - last.y1) / last.size
        if pitch > (max(self._widest_pitch, 2.8) if mid_sentence and full else self._widest_pitch):
            return False
        if max(last.size, line.size) > self._size_tolerance * min(last.size, line.size) and not (mid_sentence and full):
            return False
        if mid_sentence:
            return full or not self._has_margin or last.width > 0.5 * (self.right - self.left) or last.is_bold
        if self._changes_weight(paragraph, line):
            return False
        if finished:
            return full and self._has_margin and not OPENER.match(line.text) and self._is_aligned(paragraph, line)
        if self._has_margin:
            is_title = starts_division(last.text) and not _COMMA.search(last.text)
            is_set_off = line.hang or line.x0 > last.x0 + line.size
            if starts_division(line.text) and len(paragraph) == 1 and (is_title or is_set_off):
                return False
            return (full and not self._is_centred(line)) or _is_justified(paragraph, line)
        if starts_division(line.text) or _is_heading(paragraph):
            return False
        return (full and not OPENER.match(line.text)) or (is_tight(last.text[-1]) and bool(_COMMA.search(last.text)))

    def _changes_weight(self, paragraph: Paragraph, line: Piece) -> bool:
        """Whether a bold heading ends or begins here."""
        last = paragraph[-1]
        if last.bold[-1] and not line.bold[0]:
            return all(each.is_bold for each in paragraph)
        if line.bold[0] and not last.bold[-1]:
            is_numbered = CLAUSE.match(line.text) or (line.text[0].isdecimal() and is_finished(last.text))
            return bool(is_numbered) or (line.is_bold and is_finished(last.text))
        if last.is_bold and not line.is_bold and LABEL.match(line.text):
            return all(each.is_bold for each in paragraph)
        return line.is_bold and last.is_bold and starts_division(line.text)

    def _is_aligned(self, paragraph: Paragraph, line: Piece) -> bool:
        """Whether the line starts where a further line of this paragraph would."""
        last, slack = paragraph[-1], 0.7 * line.size
        if len(paragraph) > 1:
            return abs(line.x0 - last.x0) < slack
        if line.x0 > last.x0 + slack:
            return abs(line.x0 - (last.hang or 0)) < slack or bool(OPENER.match(last.text) and last.x0 < self.left + 1)
        return line.x0 < last.x0 - slack or line.x0 < self.left + slack

    def _is_centred(self, line: Piece) -> bool:
        before, after = line.x0 - self.left, self.right - line.x1
        return before > 5 * line.size and abs(before - after) < line.size and starts_division(line.text)

    def opens(self, paragraph: Paragraph, size: float) -> bool:
        """Whether the column's first paragraph cannot be the rest of one from the column or page before."""
        first = paragraph[0]
        if first.cells or BULLET.match(first.text) or first.size > self._size_tolerance * size:
            return True
        if starts_clause(first.text) or CAPTION.match(first.text):
            return True
        if (OPENER.match(first.text) and first.hang) or (LABEL.match(first.text) and first.bold[0]):
            return True
        if first.text[0].islower():
            return False
        if len(paragraph) > 1:
            return first.is_bold or first.x0 > paragraph[1].x0 + 0.7 * first.size
        return first.is_bold or (first.x0 > self.left + 1.5 * first.size and not is_finished(first.text))

    def closes(self, paragraph: Paragraph, size: float) -> bool:
        """Whether the column's last paragraph cannot go on in the next column or page."""
        last = paragraph[-1]
        if last.cells or is_finished(last.text) or is_contents_entry(last.text):
            return True
        if last.text[-1] == "—" and self.right - last.x1 > last.size:
            return True
        if last.text[-1] in "-\u00ad,，、":
            return False
        if last.size > self._size_tolerance * size or all(line.is_bold for line in paragraph):
            return True
        is_short = self.right - last.x1 > (3 if is_tight(last.text[-1]) else 9) * last.size
        return _is_heading(paragraph) and (is_short or not self._has_margin)


def _is_next_number(first: Piece, line: Piece) -> bool:
    """Whether both have a number that hangs to the left of their text, at the same place."""
    is_alike = first.hang and line.hang and abs(first.hang - line.hang) < 1
    return bool(is_alike) and all(LABEL.fullmatch(each.text.partition(" ")[0]) for each in (first, line))


def _is_justified(paragraph: Paragraph, line: Piece) -> bool:
    """Whether the last line reaches a margin of the paragraph's own, as in an abstract or a quotation."""
    last = paragraph[-1]
    flush = any(abs(other.x1 - last.x1) < 0.1 * last.size for other in (line, *paragraph[-2:-1]))
    return flush and last.width > 15 * last.size and not OPENER.match(line.text)


def _is_heading(paragraph: Paragraph) -> bool:
    """Judges an unfinished paragraph by its words alone."""
    text = paragraph[0].text
    if len(paragraph) > 1 or _COMMA.search(text):
        return False
    number = OPENER.match(text)
    rest = text[number.end() :].strip() if number else text
    if not rest or is_tight(rest[-1]):
        return len(rest) < 13
    words = rest.split()
    return (len(words) < 6 or words[-1][0].isupper() or words[-1][0].isdigit()) and words[-1] not in _UNFINISHED


_UNFINISHED = frozenset(
    ("a", "an", "the", "of", "to", "and", "or", "in", "by", "for", "with", "is", "be", "shall", "must", "may", "not")
)
