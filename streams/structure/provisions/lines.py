"""Reads the text of one clause or annex as a row of steps: markers, and paragraphs that have none."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.structure.provisions.markers import (
    Marker,
    inside_line,
    marker_at,
    run_in,
    schedule_marker_at,
    term_at,
)
from streams.structure.provisions.printing import Printing
from streams.structure.provisions.tree import Provision, Span

_LINE = re.compile(r"[^\s\u200b|][^\n]*")
_FOOTNOTE = re.compile(r"\(?[\d*⁰¹²³⁴-⁹]{1,3}\)? (?:OJ|ABl\.) ")
_NEXT_SENTENCE = re.compile(r"(?<=[a-z)”]{2})\. (?=[A-Z])")
_CAPTION = re.compile(
    r"[*_]{0,3}(?P<words>[A-Z][^\n.—–]{1,200}?)[*_]{0,3}"
    r"(?:(?:\.? ?(?:[—–]|--)|[.:])[*_]{0,3}[^\S\n]{0,3}(?=\(\w{1,4}\))"
    r"|\. ?(?:[—–]|--) ?|\.[*_]{0,3}[^\S\n]{1,3}(?=[A-Z“\"]))"
)
_SENTENCE_WORD = re.compile(
    r"\b(?:shall|must|may|will|should|is|are|was|were|means?|ha[sv]e?|appl(?:y|ies)|does|includes?|following)\b"
    r"|\b(?:who|which|that|if|where|when|of|to|be|by|for|in)$"
)
_ABBREVIATION = re.compile(r"\b(?:\w{1,2}|Pub|Sec|Art|Stat|Reg|Inc|Ltd|Corp)$")
_MOST_CAPTION_WORDS = 18
_FINISHED = re.compile(r"(?:[。！？；：.!?;:,，—–-]|[;,] (?:and|or|but))[”’\"')）\]*_]{0,3}$")
_ANNOUNCES = re.compile(r"(?:[:：—–]|--)[*_]{0,3}$")
_DEFINITIONS = re.compile(r"(?i)definitions?\b|interpretation|meanings?\b|\bterms\b")


class Step(NamedTuple):
    start_pos: int
    marker: Marker | None
    caption: Span | None = None
    """The heading that follows the marker, as in "(a) Scope. This part applies"."""
    text_pos: int = 0
    is_run_in: bool = False
    """Only a marker or a heading stands before it on its line."""


def ending(text: str, position: int) -> str:
    """The last words before a position."""
    return text[max(position - 60, 0) : position].rstrip(" \t\r\n|\u200b\xa0\u3000")[-12:]


def announces(text: str, position: int) -> bool:
    """Whether the words before a position call for a list."""
    return _ANNOUNCES.search(ending(text, position)) is not None


def is_finished(text: str, position: int) -> bool:
    return _FINISHED.search(ending(text, position)) is not None


def caption_at(text: str, position: int, end: int) -> re.Match[str] | None:
    """A heading that runs into the text. Before a marker it may be longer and hold a verb."""
    if not (match := _CAPTION.match(text, position, end)):
        return None
    words = match["words"]
    if text.startswith("(", match.end()) and text[match.end("words")] == ".":
        return match
    is_short = words.count(" ") < _MOST_CAPTION_WORDS
    return match if is_short and not _ABBREVIATION.search(words) and not _SENTENCE_WORD.search(words) else None


def steps(text: str, root: Provision, quoted: Sequence[Span], printing: Printing) -> Iterator[Step]:
    span, is_among_definitions = (root.text_pos, root.end_pos), bool(_DEFINITIONS.search(root.heading or ""))
    # Contracts cite the items of a list inside a sentence. Codes and European acts set off what is to be cited.
    lists_in_sentences = root.kind == "clause" and not root.pinpoint.startswith(("Art", "§", "第"))
    words_from = -1  # Of the last marker. They may stand on the line below it.
    quotes = iter(quoted)
    quote = next(quotes, None)
    for line in _LINE.finditer(text, *span):
        start, end = line.span()
        while quote and quote[1] <= start:
            quote = next(quotes, None)
        if (quote and quote[0] <= start) or _FOOTNOTE.match(text, start) or printing.begins_footnote(start):
            continue
        end = min(end, quote[0]) if quote else end
        in_schedule = schedule_marker_at(text, start, end) if root.kind == "annex" else None
        marker = marker_at(text, start, span[1]) or in_schedule
        if start > words_from and not (marker := marker or term_at(text, start, end, is_among_definitions)):
            yield Step(start, None)
        position, is_run_in = start, start == words_from
        while marker:
            caption = caption_at(text, marker.text_pos, end)
            position = words_from = caption.end() if caption else marker.text_pos
            yield Step(marker.start_pos, marker, caption and caption.span("words"), position, is_run_in)
            is_among_definitions |= bool(caption and _DEFINITIONS.search(caption["words"]))
            marker, is_run_in = run_in(text, position, end) if position < end else None, True
        yield from _inside_line(text, position, end, printing, lists_in_sentences)


def _inside_line(text: str, start: int, end: int, printing: Printing, lists_in_sentences: bool) -> Iterator[Step]:
    """A marker counts where it opens a sentence or a printed line, and so may open a paragraph that was missed."""
    markers = list(inside_line(text, start, end))
    for marker, limit in zip(markers, [*[each.start_pos for each in markers[1:]], end], strict=False):
        opens_sentence = text[marker.text_pos : min(marker.text_pos + 1, end)].isupper() or not marker.label.isascii()
        is_in_sentence = lists_in_sentences and marker.label.islower()
        if opens_sentence or is_in_sentence or printing.begins_line(marker.start_pos):
            yield Step(marker.start_pos, marker, None, marker.text_pos)
            if is_in_sentence and not opens_sentence and (stop := _NEXT_SENTENCE.search(text, marker.text_pos, limit)):
                yield Step(stop.end(), None)  # Such a list ends with its sentence.
