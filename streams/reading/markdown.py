"""Markdown. Its text stays as it is, so that offsets lead into the file; the markup only gives marks."""

import re
from itertools import accumulate
from pathlib import Path

from markdown_it import MarkdownIt

from streams.reading.plain import decode
from streams.records import Mark
from streams.settings import Limits
from streams.structure.splitting import strip
from streams.text.body import Body

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---$", re.MULTILINE)
_DECLARED_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_BOLD = re.compile(r"\*\*[^*\n]{1,300}\*\*")


def read(content: bytes | Path, limits: Limits) -> Body:
    text = decode(content)
    front = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    starts = [*accumulate((len(line) + 1 for line in text.split("\n")), initial=0)]
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    marks, in_head = [Mark("bold", *match.span()) for match in _BOLD.finditer(text)], False
    source = "\n" * front.count("\n") + text[len(front) :].replace("\xa0", " ")  # As pasted from a web page.
    for token in parser.parse(source):
        in_head = token.type == "thead_open" or (in_head and token.type != "thead_close")
        if token.map and token.type in ("heading_open", "tr_open"):
            span = strip(text, starts[token.map[0]], starts[token.map[1]] - 1)
            if token.type == "heading_open":
                marks.append(Mark("heading", *span, int(token.tag[1])))
            else:
                marks.append(Mark("table_header" if in_head else "table_row", *span))
    title = _DECLARED_TITLE.search(front)
    return Body(text, sorted(marks, key=lambda mark: mark.start_pos), title=title[1].strip(" \"'") if title else None)
