"""What a document is called, as people cite it: 劳动合同法, General Data Protection Regulation."""

import re
from collections import Counter
from itertools import dropwhile, takewhile

from streams.structure.clause_ids import NUMBERED
from streams.structure.wording import is_title, plain
from streams.text.body import Body
from streams.text.scripts import HAN

_FRONT = 3000
_LARGER = 1.15

_CHINESE = re.compile(
    rf"《?([{HAN}][\w《》〈〉、“”]{{1,60}}?(?:(?<![方想看做说算写用])法|法典|条例|條例|规定|细则|规则|章程|规范|通则|准则|守则|决定|解释|合同|协议书?))》?"
    r"(?:\s*[（(][^（(]{1,200}[）)])?"
)
_CITED_AS = re.compile(
    r"may\s+be\s+(?:cited\s+as|called)\s+(?:the\s+)?[\"“‘']*([A-Z][^.\"”;]{3,120}?)[\"”’']*(?:\.|\sand\s[a-z])"
)
_KNOWN_AS = re.compile(
    r"^(?:REGULATION|DIRECTIVE)\b(?s:.{0,700}?)\(([A-Z][\w -]{3,80} (?:Act|Regulation|Directive))\)$", re.M
)
_ENGLISH = re.compile(
    r"[A-Z][\w’'(),& -]{2,100} (?i:act|regulations?|code|ordinance|rules|agreement|convention|charter|by-?laws?)"
    r"(?:,? (?:of |OF )?\d{4})?"
)
_PART_OF_TEXT = re.compile(
    rf"(?!(?i:regulation|rule)){NUMBERED}|§|\d+(?:\.\d+)*[.\s]|[一二三四五六七八九十]+、|目\s*[录次]|前\s*言"
    r"|(?i:(?:page|slide) [\dIVX]+\b"
    r"|(?:table of )?contents$|abstract$|introduction$|overview$|agenda$|summary$)"
)
_LEFT_BY_A_PROGRAM = re.compile(
    r"(?i)untitled|microsoft |powerpoint|(?:word )?document\d*$|presentation\d*$|.*\.[a-z]{3,4}$|\S*_\S*$|无标题|幻灯片"
)


def title_of(body: Body) -> str | None:
    """None if the text gives no clear title."""
    lines = [plain(line) for line in body.text[:_FRONT].splitlines() if line.strip()]
    front = [*takewhile(lambda line: not _PART_OF_TEXT.match(line) or line.endswith("号"), lines[:12])]
    largest = _largest_print(body)
    found = (
        _short_title(body.text),
        _first_heading(body),
        _chinese([largest or "", *front]),
        largest,
        next((line for line in front[:3] if _ENGLISH.fullmatch(line) and is_title(f"{line}.")), None),
        None if _LEFT_BY_A_PROGRAM.match(body.title or "") else body.title,
    )
    title = next((title for title in found if title and _is_plausible(title)), None)
    return title and (_chinese([title]) or title.rstrip("*†"))


def _is_plausible(title: str) -> bool:
    is_worded = sum(map(str.isalpha, title)) > max(1, 1.5 * sum(map(str.isdigit, title)))
    return is_worded and is_title(title, 160) and not _PART_OF_TEXT.match(title)


def _short_title(text: str) -> str | None:
    """The name that a law gives itself."""
    match = _KNOWN_AS.search(text, 0, _FRONT) or _CITED_AS.search(text, 0, 5 * _FRONT)
    return match and plain(match[1])


def _chinese(lines: list[str]) -> str | None:
    match = next(filter(None, map(_CHINESE.fullmatch, lines)), None)
    return match and match[1].removeprefix("中华人民共和国")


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
