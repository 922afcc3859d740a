"""The markers that may open a paragraph or a point: 1., (a), (iv), (2A), （三）. `nesting` decides which do."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from streams.text.lazy import lazy
from streams.text.numerals import CHINESE, ROMAN, value_of

TERM = "term"
"""The style of a definition that has no number, and is cited by its term."""

_LABEL = rf"\d{{1,3}}[A-Za-z]{{0,2}}|[a-z]{{1,2}}|[ivxl]{{3,7}}|[A-Z]{{1,2}}|[IVXL]{{3,7}}|[{CHINESE}]{{1,3}}"
_BRACKETED = rf"[(（] ?(?P<bracketed>{_LABEL}) ?[)）]"
_MARKER = lazy(
    r"(?:[#>]{1,6} |[-•*] |[\d⁰¹²³⁴-⁹]{0,2}\[)?[*_]{0,3}"
    # Some rulebooks print the whole path before each marker, as in "8.3.2.(1)".
    rf"(?:(?:[\w. ]{{1,40}}[\dA-Z]\.(?=\(\w{{1,4}}\)\.?\t))?{_BRACKETED}"
    r"|(?P<dotted>\d{1,3}(?:\.\d{1,2}){1,3})\.?(?=[\s*])"
    rf"|(?P<open>{_LABEL})(?P<sign>[)）、．]|\.(?![\da-z]|[A-Z]\.))"
    r"|(?P<plain>\d{1,3})(?=\t| \| ))"
    r"[*_]{0,3}\.?[\s\u200b\u200e|]{0,40}"
)
_IN_SCHEDULE = re.compile(
    r"(?P<path>(?i:schedule) [\w. ]{1,40}\.)?(?P<number>\d{1,3}[A-Z]?)(?(path)\.?\t|[^\S\n]{1,3}(?=[A-Z“]|\(1\)))"
)
_RUN_IN = re.compile(rf"{_BRACKETED}[*_]{{0,3}}[^\S\n]{{0,8}}")
_MID_LINE = re.compile(r"[(（]\w{1,5}[)）]")
_AFTER_STOP = re.compile(r"(?:[.:;—–：；。][”’\"*_]{0,3}|; and|; or|--)[^\S\n]{0,3}$")
_CITES = re.compile(r"[,;.)、，]|(?:of th|and \(|or \(|to \(|through |above|below)|[项款目至和]")
_AFTER_CITING = re.compile(
    r"(?:\b(?:(?:sub-?)?(?:paragraph|section|clause|rule)s?|points?|articles?|items?)|\w\)(?:,| and| or| to| through)"
    r"|第)\s{1,12}$",
    re.IGNORECASE,
)
_DEFINES = (
    r"(?:means?|includes?|ha(?:s|ve) the (?:same )?meanings?|stands for|is defined|refers to|shall (?:mean|have|inc))"
)
_QUOTED_TERM = re.compile(rf"(?:The term )?[*_]{{0,3}}[“\"‘']([^\n“”\"]{{1,80}}?)[”\"’'][^\n.;:]{{0,100}}?\b{_DEFINES}")
_PLAIN_TERM = re.compile(
    rf"[*_]{{0,3}}(?!The |This |It |Such |An? |For |In )(\w[\w’'/-]{{0,30}}(?: [\w’'/()-]{{1,30}}){{0,8}}?)[*_]{{0,3}}"
    rf"(?:(?:, [^\n.;:]{{1,100}},)? {_DEFINES}\b|[:.] (?=\(1\)))"
)


class Reading(NamedTuple):
    style: str
    """How the first of its list is written, such as "(a)" or "1."."""
    number: int
    is_insert: bool = False
    """It was put in behind `number` later, as (2A) and (ba) are."""


class Marker(NamedTuple):
    start_pos: int
    text_pos: int
    label: str
    readings: tuple[Reading, ...]
    is_doubtful: bool = False
    """It stands inside a line, or may be the end of a reference that wraps."""


@lru_cache(maxsize=4096)
def readings(label: str, form: str = "({})") -> tuple[Reading, ...]:
    """Every way to count a label: (i) is the ninth letter or the first numeral."""
    if digits := re.match(r"\d+", label):
        return (Reading(form.format(1), int(digits[0]), digits[0] != label),)
    if not label.isascii():
        return (Reading(form.format("一"), number),) if (number := value_of(label)) else ()
    letter, numeral = (form.format(each if label.islower() else each.upper()) for each in "ai")
    place, found = ord(label[0].lower()) - 96, []
    if len(set(label)) == 1:
        found.append(Reading(letter, place + 26 * (len(label) - 1)))
    if len(label) == 2:
        found.append(Reading(letter, place, is_insert=True))
    if label == "aa":  # The level below (i) in British and European acts, which goes on with (bb) or (ab).
        found.append(Reading(form.format("aa"), 1))
    elif len(label) == 2 and label.islower() and label[0] in ("a", label[1]):
        found.append(Reading(form.format("aa"), ord(label[1]) - 96))
    if re.fullmatch(ROMAN, label.upper()):
        found.append(Reading(numeral, value_of(label.upper()) or 0))
    elif re.fullmatch(ROMAN, label[:-1].upper()):
        found.append(Reading(numeral, value_of(label[:-1].upper()) or 0, is_insert=True))
    return tuple(found)


def marker_at(text: str, position: int, end: int) -> Marker | None:
    """At the start of a line."""
    if not (match := _MARKER.match(text, position, end)):
        return None
    label = unicodedata.normalize("NFKC", match["bracketed"] or match["dotted"] or match["open"] or match["plain"])
    if match["dotted"]:
        above, _, last = label.rpartition(".")
        found: tuple[Reading, ...] = (Reading(f"{above}.1", int(last)),)
    else:
        found = readings(label, "({})" if match["bracketed"] else "{})" if match["sign"] in (")", "）") else "{}.")
    cites = _CITES.match(text, match.end(), end) or _AFTER_CITING.search(text, max(position - 28, 0), position)
    return Marker(position, match.end(), label, found, bool(cites))


def schedule_marker_at(text: str, position: int, end: int) -> Marker | None:
    """A schedule's paragraphs may have a bare number, which elsewhere is more often a footnote's."""
    if not (match := _IN_SCHEDULE.match(text, position, end)):
        return None
    return Marker(position, match.end(), match["number"], readings(match["number"], "{}."), not match["path"])


def run_in(text: str, position: int, end: int, is_doubtful: bool = False) -> Marker | None:
    """A marker in brackets, inside a line."""
    if not (match := _RUN_IN.match(text, position, end)) or _CITES.match(text, match.end(), end):
        return None
    label = unicodedata.normalize("NFKC", match["bracketed"])
    return Marker(position, match.end(), label, readings(label), is_doubtful)


def inside_line(text: str, start: int, end: int) -> Iterator[Marker]:
    """Those behind a stop, and letters behind any word. Digits there are left out, because of "two (2) days"."""
    for match in _MID_LINE.finditer(text, start, end):
        at, before = match.start(), max(match.start() - 28, start)
        if not (found := run_in(text, at, end, is_doubtful=True)):
            continue
        is_letter = found.label.isalpha() and text[at - 1] == " " and text[found.text_pos - 1] == " "
        if _AFTER_STOP.search(text, before, at) or (is_letter and not _AFTER_CITING.search(text, before, at)):
            yield found


def term_at(text: str, position: int, end: int, is_among_definitions: bool) -> Marker | None:
    """A definition that starts here. Only among definitions does a term need no quotation marks."""
    match = _QUOTED_TERM.match(text, position, end) or (is_among_definitions and _PLAIN_TERM.match(text, position, end))
    return Marker(position, position, match[1].strip("*_,"), (Reading(TERM, 1),)) if match else None
