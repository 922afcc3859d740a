"""What a document is called, as people cite it: 劳动合同法, General Data Protection Regulation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from streams.structure.clause_ids import NUMBERED
from streams.structure.clauses.genre import Genre
from streams.structure.law_titles import (
    chinese_name,
    closing_short_title,
    code_division,
    is_masthead,
    own_short_title,
    western_name,
)
from streams.structure.wording import is_title, plain
from streams.text.body import Body
from streams.text.scripts import HAN

_FRONT, _FRONT_LINES = 3000, 12
_LARGER = 1.15

_PART_OF_TEXT = re.compile(
    rf"(?!(?i:regulation|rule)){NUMBERED}|§|\d+(?:\.\d+)*[.\s]|[一二三四五六七八九十]+、|目\s*[录次]|前\s*言"
    r"|(?i:(?:page|slide) [\dIVX]+\b"
    r"|(?:table of )?contents$|abstract$|introduction$|overview$|agenda$|summary$)"
)
_FILING_LABEL = re.compile(
    r"(?i)<page>.{0,9}|(?:exhibit|ex-?)(?: ?\d[\w.()]{0,12})?|\d{4} No\..{0,12}|[\W_]+|(?:exhibit \d+\.\d+ .+|\d+\.\d+)"
)
_FIRST_NUMBER = re.compile(r"[^\S\n](?=第一[编章条條])")
"""A whole law may stand on one line."""
_SUBJECT = re.compile(r"^(?:Sub|Subject|SUBJECT) ?[:-]{1,2} (.{10,160}?)\.?$", re.MULTILINE)
_LEFT_BY_A_PROGRAM = re.compile(
    r"(?i)untitled|microsoft |powerpoint|(?:word )?document\d*$|presentation\d*$|.*\.[a-z]{3,4}$|\S*_\S*$|无标题|幻灯片"
)


def title_of(body: Body) -> str | None:
    """None if the text gives no clear title."""
    if short := own_short_title(body.text):
        return short
    title = next((title for title in _likely_titles(body) if title and _is_plausible(title)), None)
    if title is None:
        return code_division(body.text[:_FRONT], body.text) or _declared(body)
    return chinese_name([title]) or title.rstrip("*†")


def _likely_titles(body: Body) -> Iterator[str | None]:
    """The likeliest first."""
    lines = [plain(line) for line in _FIRST_NUMBER.sub("\n", body.text[:_FRONT]).splitlines() if line.strip()]
    lines = [line for line in lines if not _FILING_LABEL.fullmatch(line)][:_FRONT_LINES]
    front = [*takewhile(lambda line: not _PART_OF_TEXT.match(line) or line.endswith("号"), lines)]
    yield _first_heading(body)
    largest = _largest_print(body)
    yield chinese_name([largest or ""]) or chinese_name(front)
    yield western_name([largest or ""])
    genre = Genre(body.text)
    name = western_name(front)
    name = name if name and genre.is_instrument else None
    yield name if name and name.lower() not in (largest or "").lower() else None
    yield largest
    yield name or western_name(front[:3])
    yield _under_masthead(front)
    yield closing_short_title(body.text)
    if (subject := _SUBJECT.search(body.text, 0, _FRONT)) and genre.is_instrument:
        yield subject[1]


def _is_plausible(title: str) -> bool:
    is_worded = sum(map(str.isalpha, title)) > max(1, 1.5 * sum(map(str.isdigit, title)))
    return is_worded and is_title(title, 160) and not _PART_OF_TEXT.match(title) and not is_masthead(title)


def _declared(body: Body) -> str | None:
    if not body.title or _LEFT_BY_A_PROGRAM.match(body.title) or not _is_plausible(body.title):
        return None
    return chinese_name([body.title]) or body.title


def _under_masthead(front: Sequence[str]) -> str | None:
    """A Chinese standard has its name below 中华人民共和国国家标准, and its name may end in any word."""
    below = dropwhile(lambda line: not (is_masthead(line) and line.endswith("标准")), front)
    return next((line for line in below if re.match(f"[{HAN}]{{3}}", line) and not is_masthead(line)), None)


def _first_heading(body: Body) -> str | None:
    first = next((mark for mark in body.marks if mark.kind == "heading"), None)
    if first is None or first.level != 1 or first.start_pos > 200:
        return None
    title = plain(body.text[first.start_pos : first.end_pos])
    # A web page's first heading is often the name of its site. Then the declared title is another one.
    declared = body.title and not _LEFT_BY_A_PROGRAM.match(body.title)
    return None if declared and title not in (body.title or "") else title


def _largest_print(body: Body) -> str | None:
    """The first page's largest lines, if they are clearly larger than the running text."""
    if not body.pages or body.pages[0].ocr:
        return None
    sizes: Counter[float] = Counter()
    for page in body.pages[:8]:
        for line in body.lines_of(page):
            sizes[line.size] += line.end_pos - line.start_pos
    lines = [line for line in body.lines_of(body.pages[0]) if line.end_pos - line.start_pos > 1]
    largest = max((line.size for line in lines), default=0.0)
    if not lines or largest < _LARGER * max(sizes, key=sizes.__getitem__):
        return None
    run = [*takewhile(lambda line: line.size > largest - 0.5, dropwhile(lambda line: line.size < largest, lines))]
    return plain(re.sub(f"(?<=[{HAN}])\n", "", body.text[run[0].start_pos : run[-1].end_pos]))
