"""What a reader of a web page sees, without scripts and menus."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from streams.errors import BadInput
from streams.reading import charsets, equations, plain
from streams.reading.draft import MOST_CELL_PARAGRAPHS, Draft
from streams.reading.notation import TICKED, UNTICKED
from streams.reading.options import DEFAULT, Options, check_markup, elements_in
from streams.reading.runs import Run, has_text
from streams.reading.web import css
from streams.reading.web.counters import Counters, number
from streams.reading.web.looks import WHITE, Look, look_of
from streams.settings import Limits
from streams.text.body import Body
from streams.text.scripts import TIGHT_WRAP

_UNSEEN = {"title", "script", "style", "noscript", "template", "svg", "nav", "iframe", "datalist", "rt", "rp", "xml"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
_ITEM_LABEL = re.compile(r"\(\w{1,5}\)|\w{1,3}[.)]|\d+(?:\.\d+)+\.?|[-–—•·]")
_IDENTIFIER = re.compile(r"(?a)(?=[\w-]{8,64}$)[A-Za-z_-]+\d{4}[\w-]*")
"""Pages hide such keys for their scripts. They are no text, and earn no warning."""
_FILLED_IN = ("text", "number", "date", "email", "tel", "url")
_MOST_COLUMNS = 100
_MOST_REPEATED = 2000
"""How much of a cell's text is repeated in each row that it spans."""


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    data = plain.bytes_of(content)
    if options.encoding:
        return from_markup(plain.decode(data, options.encoding), limits)
    return from_markup(charsets.decode(data, charsets.declared_in(data)), limits)


def from_markup(decoded: Body, limits: Limits) -> Body:
    markup = decoded.text.encode()
    check_markup(elements_in(markup), limits)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup, parser)
    if fatal := parser.error_log.filter_from_fatals():  # The parser stopped there, and the rest would be lost.
        raise BadInput(f"The page cannot be read past line {fatal[0].line}: it is damaged, or its tags nest too deep.")
    if root is None:
        return Body("")
    body = _Page(root, Draft(limits)).draft.body(root.findtext("head/title"))
    body.warnings[:0] = decoded.warnings
    return body


class _Page:
    """Walks without recursion, because tags that old pages never close nest very deep."""

    def __init__(self, root: Element, draft: Draft) -> None:
        self.draft = draft
        self._styles = css.styles(root)
        for frame in (root, *root.iterchildren("body")):  # A page that hides all of itself waits for a script.
            for name in ("display", "visibility", "opacity"):
                self._styles.get(frame, {}).pop(name, None)
        self._counters = Counters(draft)
        # A style sheet that is not fetched may paint any background.
        is_painted = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
        self._looks = [Look(background=None if is_painted else WHITE)]
        self._runs: list[Run] = []
        self._label = ""
        self._level = self._preformatted = 0
        self._in_cell = False
        self._walk(root)
        self._end_paragraph()

    def _walk(self, top: Element) -> None:
        walk = etree.iterwalk(top, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._leave(element)
                if element is not top:
                    self._write(element.tail)
            elif not self._enter(element):
                walk.skip_subtree()

    def _look(self, element: Element, parent: Look) -> Look:
        return look_of(element, self._styles.get(element, {}), parent)

    def _enter(self, element: Element) -> bool:
        """Whether its children are still to be read."""
        self._looks.append(look := self._look(element, self._looks[-1]))
        if element.tag in _UNSEEN:
            return False
        if look.removed:
            self._write(element.text)
            return True
        style = self._styles.get(element, {})
        self._pass(element, 1)
        self._counters.enter(element, style)
        if element.tag == "table" and not self._in_cell and _holds_data(element):
            self.draft.lines("".join(self._flat(caption) for caption in element.iterchildren("caption")))
            self.draft.table(self._grid(element))
            return False
        if element.tag == "td" and not self._in_cell and element.getnext() is not None and _is_item_label(element):
            self._label += f"{self._flat(element)} "
            return False
        if element.tag == "li" and (label := self._counters.label(element, style, look.list_type)):
            self._begin_with(label)
        if before := self._counters.content(element, style.get("before:content", [])):
            self._begin_with(before) if element.tag in _BLOCKS else self._write(before)
        if element.tag == "math":
            self._runs.append(Run(equations.mathml(element), left_out=look.left_out, is_formula=True))
        else:
            self._write(_answer(element) if element.tag in ("input", "select") else element.text)
        return element.tag not in ("math", "select")

    def _begin_with(self, label: str) -> None:
        if self._in_cell:
            self._write(f"{label} ")
        else:
            self._label = f"{label} "

    def _leave(self, element: Element) -> None:
        if element.tag not in _UNSEEN and not self._looks[-1].removed:
            if after := self._styles.get(element, {}).get("after:content"):
                self._write(self._counters.content(element, after))
            self._pass(element, -1)
            self._counters.leave(element)
        self._looks.pop()

    def _pass(self, element: Element, direction: int) -> None:
        if element.tag in _BLOCKS and (self._in_cell or (element.tag == "br" and self._level)):
            self._runs.append(Run(" "))
        elif element.tag in _BLOCKS:
            self._end_paragraph()
        if self._in_cell:
            return
        if direction < 0 and element.tag in ("li", "tr") and self._label:
            self._runs.append(Run(self._label if element.tag == "tr" else ""))
            self._label = ""
            self._end_paragraph()
        if element.tag in _HEADINGS:
            self._level = _HEADINGS[element.tag] if direction > 0 else 0
        self._preformatted += direction * (element.tag == "pre")

    def _write(self, text: str | None) -> None:
        if not text:
            return
        look = self._looks[-1]
        if look.removed and _IDENTIFIER.fullmatch(text.strip()):
            return
        keeps_lines = self._preformatted and not self._in_cell
        for index, line in enumerate(text.split("\n") if keeps_lines else [TIGHT_WRAP.sub("", text)]):
            if index:
                self._end_paragraph()
            left_out = look.left_out if line.strip() or look.removed else None
            self._runs.append(Run(self.draft.signs(line, look.font), look.bold, look.shift, left_out))
            if left_out and not (look.removed or look.struck):  # Unseen letters still make a gap.
                self._runs.append(Run(" "))

    def _end_paragraph(self) -> None:
        if has_text(self._runs):
            self._runs.insert(0, Run(self._label))
            self._label = ""
        if self._runs:
            self.draft.paragraph(self._runs, self._level)
        self._runs = []

    def _flat(self, element: Element) -> str:
        outer, self._runs, self._in_cell = self._runs, [], True
        self._walk(element)
        runs, self._runs, self._in_cell = self._runs, outer, False
        return self.draft.cell(runs)

    def _rows(self, parent: Element) -> Iterator[Element]:
        """While a row is out, its look is the current one."""
        for child in parent:
            self._looks.append(self._look(child, self._looks[-1]))
            yield from [child] if child.tag == "tr" else self._rows(child)
            self._looks.pop()

    def _grid(self, table: Element) -> Iterator[list[str]]:
        """A cell that spans rows is repeated in each, so that a row can be read by itself."""
        spanning: dict[int, tuple[str, int]] = {}
        for index, row in enumerate(self._rows(table)):
            spanning = {column: span for column, span in spanning.items() if span[1] > index}
            texts: list[str] = []
            for cell in _cells(row):
                text = self._flat(cell)
                if self._look(cell, self._looks[-1]).removed:
                    continue
                while len(texts) in spanning:
                    texts.append(spanning[len(texts)][0])
                height = number(cell, "rowspan") or len(row.getparent()) - row.getparent().index(row)
                for each in [text, *[""] * (min(number(cell, "colspan"), _MOST_COLUMNS) - 1)]:
                    if len(texts) < _MOST_COLUMNS and height > 1:
                        spanning[len(texts)] = (each[:_MOST_REPEATED], index + height)
                    texts.append(each)
            texts += [spanning.get(at, ("",))[0] for at in range(len(texts), max(spanning, default=-1) + 1)]
            if not self._looks[-1].removed:
                yield texts


def _answer(field: Element) -> str:
    """What was ticked, chosen or typed in a form."""
    kind = field.get("type", "text").lower()
    if field.tag == "select":
        return ", ".join((option.text or "").strip() for option in field.iterfind(".//option[@selected]"))
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in field.attrib else UNTICKED
    return field.get("value", "") if kind in _FILLED_IN else ""


def _is_item_label(cell: Element) -> bool:
    """Official gazettes lay out "(a)" and its text as two cells."""
    if next(cell.iterdescendants("table"), None) is not None:
        return False
    return bool(_ITEM_LABEL.fullmatch("".join(cell.itertext()).strip()))


def _cells(row: Element) -> list[Element]:
    return [*row.iterchildren("td", "th")]


def _holds_data(table: Element) -> bool:
    """False for a table that only lays out a page or a list."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", *_HEADINGS), None) is not None:
        return False
    rows = [cells for row in table.iter("tr") if len(cells := _cells(row)) > 1]
    if any(sum(each.tag in _BLOCKS for each in cell.iter()) > MOST_CELL_PARAGRAPHS for row in rows for cell in row):
        return False
    is_list = all(len(cells) == 2 and cells[0].tag == "td" and _is_item_label(cells[0]) for cells in rows)
    has_spans = any(number(cell, "rowspan") != 1 for cells in rows for cell in cells)
    return (len(rows) > 1 or has_spans) and not is_list
