"""Markdown. Its text stays as it is, but for what is struck out or hidden; the markup gives marks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from markdown_it import MarkdownIt

from streams.reading import plain
from streams.reading.notices import HIDDEN, STRUCK, Notices
from streams.reading.options import DEFAULT, Options
from streams.records import Mark
from streams.settings import Limits
from streams.structure.splitting import strip
from streams.text.body import Body

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---$", re.MULTILINE)
_DECLARED_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_BOLD = re.compile(r"\*\*[^*\n]{1,300}\*\*|<(b|strong)>[^<\n]{1,300}</\1>")
_ITEM_TITLE = re.compile(r"^ {0,20}\d{1,3}[.)] {1,4}(<span\b[^<>\n]{0,200}>[^<\n]{1,100}</span>) *$", re.MULTILINE)
_WITHIN_PARAGRAPH = r"(?:[^\n%s]|\n(?![ \t]*\n))"
_INLINE = re.compile(
    rf"\\.|(?<!`)(?P<code>`{{1,3}}){_WITHIN_PARAGRAPH % '`'}++(?P=code)"
    rf"|(?P<struck>(?<!~)~~(?![\s~])(?:{_WITHIN_PARAGRAPH % '~'}|~(?!~))++(?<!\s)~~)"
    r"|<(?P<closes>/?)(?P<tag>[a-z]\w{0,15})(?P<attributes>\s[^<>]*+)?>",
    re.IGNORECASE,
)
_HIDING = re.compile(r"""display\s?:\s?none|visibility\s?:\s?hidden|^[^"']*\shidden\b""", re.IGNORECASE)
_MAY_LEAVE_OUT = re.compile(r"~~|<(?:del|s|strike)\b|line-through|hidden|display\s?:", re.IGNORECASE)


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable("inline")


def _without_code(text: str) -> str:
    """The text, as long as before, with its blocks of code blanked."""
    lines = text.split("\n")
    for token in _parser().parse(text):
        if token.map and token.type in ("fence", "code_block"):
            lines[slice(*token.map)] = [" " * len(line) for line in lines[slice(*token.map)]]
    return "\n".join(lines)


def _left_out(text: str) -> Iterator[tuple[int, int, str]]:
    """Each span that a rendered page strikes out or hides, with its notice, as it ends."""
    opened: dict[str, list[tuple[int, str | None]]] = defaultdict(list)
    for found in _INLINE.finditer(_without_code(text)):
        tag, attributes = (found["tag"] or "").lower(), found["attributes"] or ""
        if found["struck"]:
            yield *found.span(), STRUCK
        elif tag and not found["closes"]:
            is_struck = tag in ("del", "s", "strike") or "line-through" in attributes
            opened[tag].append((found.start(), STRUCK if is_struck else HIDDEN if _HIDING.search(attributes) else None))
        elif opened[tag]:
            start, notice = opened[tag].pop()
            if notice:
                yield start, found.end(), notice


def _shown(text: str, notices: Notices) -> str:
    parts, position, line = [], 0, 1
    for start, end, notice in sorted(_left_out(text)) if _MAY_LEAVE_OUT.search(text) else ():
        if start >= position:
            parts.append(text[position:start])
            notices.add(notice, f"line {line + parts[-1].count(chr(10))}")
            end += text[end : end + 1] == " " and text[start - 1 : start] in ("", " ", "\n")
        line += text.count("\n", position, end)
        position = max(position, end)
    return "".join([*parts, text[position:]])


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    decoded, notices = plain.read(content, limits, options), Notices()
    text = _shown(decoded.text, notices)
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    starts, in_head = [*accumulate((len(line) + 1 for line in text.split("\n")), initial=0)], False
    marks = [Mark("bold", *match.span()) for match in _BOLD.finditer(text)]
    marks += [Mark("bold", *match.span(1)) for match in _ITEM_TITLE.finditer(text)]
    source = "\n" * front.count("\n") + text[len(front) :].replace("\xa0", " ")  # As pasted from a web page.
    for token in _parser().parse(source):
        in_head = token.type == "thead_open" or (in_head and token.type != "thead_close")
        if token.map and token.type in ("heading_open", "tr_open"):
            span = strip(text, starts[token.map[0]], starts[token.map[1]] - 1)
            if token.type == "heading_open":
                marks.append(Mark("heading", *span, int(token.tag[1])))
            else:
                marks.append(Mark("table_header" if in_head else "table_row", *span))
    title = declared[1].strip(" \"'") if (declared := _DECLARED_TITLE.search(front)) else None
    marks.sort(key=lambda mark: mark.start_pos)
    return Body(text, marks, title=title, warnings=decoded.warnings + notices.warnings())
