"""The provisions that stand in no other: clauses, recitals and annexes. Also the divisions that group clauses."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from streams.structure.clause_ids import TIAO, Division, division_at, id_at
from streams.structure.clauses.openings import BEFORE_NUMBER, line_end
from streams.structure.provisions.lines import caption_at
from streams.structure.provisions.markers import marker_at, term_at
from streams.structure.provisions.printing import Printing
from streams.structure.provisions.tree import Kind, Provision, Span
from streams.structure.sections import Section
from streams.structure.splitting import strip
from streams.structure.wording import TAG, is_title, plain
from streams.text.lazy import lazy

_SHORT = {TIAO: "art", "Article": "art", "Artikel": "art", "Artículo": "art", "Rule": "rule", "Clause": "cl"}
_NUMBER_REACH, _TITLE_REACH = 400, 600
_BEFORE_NUMBER = lazy(rf"(?:^|(?<=\n))[\s\u200b]{{0,12}}{BEFORE_NUMBER}")
_AFTER_NUMBER = re.compile(
    r"(?:</\w{1,6}>){0,3}[*_】]{0,3}(?:[^\S\n]{0,8}[.:：．、|—–―)-]){0,3}[*_]{0,3}[\s\u200b|#]{0,40}"
)
_BRACKETED_TITLE = re.compile(r"[【〔\[（(]([^\n】〕\]）)]{2,40})[】〕\]）)]\s{0,8}")
_PREAMBLE = re.compile(r"(?im)^[\s#*]{0,8}(?:whereas|recitals|background|having regard|in erwägung|considérant)")
_RECITAL = re.compile(r"(?m)^[^\S\n]{0,8}(?:\((\d{1,3}|[A-Z])\)|([A-Z])\.)[\s|]{1,12}(?!OJ |ABl\.|Position of)")
_ENACTS = re.compile(r"(?m)^[\s#*]{0,8}(?:HA(?:VE|S|BEN|T) [A-Z]{4}|NOW,? THEREFORE|(?i:it is (?:hereby )?agreed))")


def clause(text: str, section: Section, clause_id: str) -> Provision:
    start, end = strip(text, section.start_pos, section.end_pos)
    named = id_at(clause_id)
    style, number = (named.id.style, named.id.key) if named else ("", clause_id)
    number_start, number_end = _number(text, start, end, number)
    heading, text_pos = _heading(text, number_end, end, style)
    heading = heading or plain(text[start:number_start]).strip("【[(（）)") or None  # A side note stands before it.
    found = _root("clause", f"{_SHORT.get(style, 'sec')}_{number}", clause_id, start, end, text_pos)
    found.clause_id, found.heading, found.key = clause_id, heading, number.replace(".", "/")
    return found


def _number(text: str, start: int, end: int, key: str) -> tuple[int, int]:
    """Where a clause's number stands."""
    for line in _BEFORE_NUMBER.finditer(text, start, min(end, start + _NUMBER_REACH)):
        if (found := id_at(text, line.end())) and found.id.key == key:
            return line.start(), min(found.end_pos, end)
    found = id_at(text, start)
    return start, min(found.end_pos, end) if found else start


def _heading(text: str, number_end: int, end: int, style: str) -> tuple[str | None, int]:
    """A clause's title, and where its words begin."""
    gap = _AFTER_NUMBER.match(text, number_end, end)
    start = gap.end() if gap else number_end
    if marker_at(text, start, end) or term_at(text, start, end, False):
        return None, start
    if bracketed := _BRACKETED_TITLE.match(text, start, end):
        return bracketed[1], bracketed.end()
    stop = min(line_end(text, start), end)
    below, _ = strip(text, stop, end)
    line = TAG.sub("", text[start:stop]).rstrip()
    if style == TIAO:
        is_titled = below < end and len(line) <= 20 and not re.search("[，。；：:,]", line)
        return (plain(line), below) if is_titled else (None, start)
    if (caption := caption_at(text, start, stop)) and caption.end() < stop:
        return plain(caption["words"]), caption.end()
    goes_on = line.endswith(("—", "–", "-")) or (text[below : below + 1].islower() and not marker_at(text, below, end))
    if line and is_title(line) and not goes_on and (below < end or not line.endswith(".") or line.count(" ") < 3):
        return plain(line).rstrip("."), below
    return None, start


def recitals(text: str, end: int, printing: Printing) -> Iterator[Provision]:
    """The numbered paragraphs of a preamble that ends at `end`."""
    if not (preamble := _PREAMBLE.search(text, 0, end)):
        return
    found: list[re.Match[str]] = []
    last = 0
    for match in _RECITAL.finditer(text, preamble.end(), end):
        label = match[1] or match[2]
        number = int(label) if label.isdecimal() else ord(label) - 64
        is_alike = not found or label.isdecimal() == (found[0][1] or "").isdecimal()
        if is_alike and last < number <= last + (2 if last else 1) and not printing.begins_footnote(match.start()):
            found.append(match)
            last = number
    if found and (enacts := _ENACTS.search(text, found[-1].end(), end)):
        end = enacts.start()
    for match, stop in zip(found, [*[each.start() for each in found[1:]], end], strict=False):
        label = match[1] or match[2]
        start, stop = strip(text, match.start(), stop)
        recital = _root("recital", f"rec_{label}", f"Recital {label}", start, stop, min(match.end(), stop))
        recital.key = f"recital/{label.lower()}"
        yield recital


def headed(
    text: str, sections: Sequence[Section], depth: int = 0, above: str = "", floor: int = 0
) -> Iterator[Provision]:
    """The annexes and divisions, from the heading paths. None starts before `floor`."""
    for path, grouped in groupby(sections, key=lambda section: section.heading_path[depth : depth + 1]):
        group, name = list(grouped), above
        text_pos, next_floor = floor, group[-1].end_pos
        if path and (label := _label(path[0])):
            start, end = strip(text, group[0].start_pos, group[-1].end_pos)
            start, text_pos = _title(text, path[0], floor, start, end)
            name = f"{above}{label.short}__"
            found = _root("annex" if label.is_annex else "division", name[:-2], label.text, start, end, text_pos)
            found.key = f"{label.word}/{label.number}" if label.word else label.number.replace(".", "/")
            found.heading = path[0][label.end_pos :].strip(" .:：—–-|") or None
            yield found
            path = () if label.is_annex else path
        if path:
            yield from headed(text, group, depth + 1, name, text_pos)
        floor = next_floor


def _label(title: str) -> Division | None:
    """A contract's "Article V" is a heading too, where its clauses are "Section 5.1" and so on."""
    if label := division_at(title):
        return label
    named = id_at(title)
    return Division(named.id.text, "", named.id.key, named.end_pos) if named and named.id.style else None


def _title(text: str, title: str, floor: int, start: int, end: int) -> Span:
    """Where a heading starts, and the text below it. It is printed just before its first section, or opens that."""
    letters = "".join(filter(str.isalnum, title))
    low, high = max(floor, start - _TITLE_REACH), min(end, start + _TITLE_REACH)
    places = [position for position in range(low, high) if text[position].isalnum()]
    printed = "".join([text[position] for position in places])
    at = printed.find(letters)
    if at < 0 or not letters:
        return start, start
    return places[at], strip(text, min(line_end(text, places[at + len(letters) - 1]), end), end)[0]


def _root(kind: Kind, name: str, pinpoint: str, start: int, end: int, text_pos: int) -> Provision:
    return Provision(provision_id=name, pinpoint=pinpoint, kind=kind, start_pos=start, end_pos=end, text_pos=text_pos)
