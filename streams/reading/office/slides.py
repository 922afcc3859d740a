"""PowerPoint decks: each slide's title, its shapes from top to bottom, and its notes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from streams.reading.draft import Draft
from streams.reading.list_labels import BULLET, COUNTINGS, bullet
from streams.reading.notices import COMMENTS, HIDDEN
from streams.reading.office.backdrops import Backdrops, P
from streams.reading.office.objects import (
    CHART,
    DIAGRAM,
    UNKNOWN,
    A,
    Backdrop,
    choose_alternatives,
    drawn_lines,
    write_object,
)
from streams.reading.office.package import Package, R, opened
from streams.reading.options import DEFAULT, Options
from streams.reading.runs import Run, flattened, has_text
from streams.settings import Limits
from streams.text.body import Body

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
_COUNTINGS = {"alphaLc": "lower-doubled", "alphaUc": "upper-doubled", "romanLc": "lower-roman"}
_COUNTINGS |= {"romanUc": "upper-roman", "circleNum": "circled-decimal", "ea1": "cjk-ideographic"}
_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    with opened(content, ".pptx", limits) as package:
        for part in package.parts():
            if part.endswith((".xml", ".rels")):
                package.count(part)
        return _Deck(package, limits, options).draft.body(package.title())


class _Deck:
    def __init__(self, package: Package, limits: Limits, options: Options) -> None:
        self.draft = Draft(limits)
        self._package, self._limits, self._options = package, limits, options
        deck = Presentation(package.file)
        self._size = (deck.slide_width, deck.slide_height)
        relations = package.relations(package.main_part())
        for number, (slide, entry) in enumerate(zip(deck.slides, deck.element.iter(f"{P}sldId"), strict=True), 1):
            self.draft.place, self._part = f"slide {number}", relations[entry.get(f"{R}id")].part
            if slide.element.get("show") in ("0", "false"):
                self.draft.note(HIDDEN)
            else:
                self._slide(slide)

    def _slide(self, slide: Any) -> None:
        choose_alternatives(slide.element)
        self._backdrops = Backdrops(slide, self._package)
        if (title := slide.shapes.title) is not None and title.has_text_frame:
            left_out = HIDDEN if self._is_unseen(title, True) else None
            self.draft.paragraph(
                flattened(self._lines(title.element, left_out, self._backdrops.behind(title))), level=1
            )
        self._shapes([shape for shape in slide.shapes if shape != title], on_slide=True)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            self._text(notes.element)
        if self._package.related(self._part, "comments"):
            self.draft.note(COMMENTS)

    def _is_unseen(self, shape: Any, on_slide: bool) -> bool:
        """Hidden, or parked beside the slide. Within a group, places count in the group's own units."""
        if any(each.get("hidden") in ("1", "true") for each in shape.element.iterfind(f"*/{P}cNvPr")):
            return True
        spans = [(shape.left, shape.width, self._size[0]), (shape.top, shape.height, self._size[1])]
        return on_slide and any(None not in span and (span[0] >= span[2] or span[0] + span[1] < 0) for span in spans)

    def _shapes(self, shapes: Iterable[Any], on_slide: bool) -> None:
        for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
            if self._is_unseen(shape, on_slide):
                self.draft.cell(self._flat(shape.element, HIDDEN))
            elif isinstance(shape, GroupShape):
                self._shapes(shape.shapes, on_slide=False)
            elif getattr(shape, "has_table", False):
                self.draft.table(self._grid(shape.element))
            elif (found := next(shape.element.iter(CHART, DIAGRAM, f"{P}oleObj"), None)) is not None:
                write_object(found, self._package, self._part, self.draft, self._limits, self._options)
            elif shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type in _FURNITURE):
                self._text(shape.element, self._backdrops.behind(shape) if on_slide else UNKNOWN)

    def _text(self, shape: Element, behind: Backdrop = UNKNOWN) -> None:
        for line in self._lines(shape, None, behind):
            self.draft.paragraph(line)

    def _flat(self, shape: Element, left_out: str | None = None) -> list[Run]:
        return flattened(self._lines(shape, left_out))

    def _lines(self, shape: Element, left_out: str | None, behind: Backdrop = UNKNOWN) -> Iterator[list[Run]]:
        counts: dict[int, tuple[tuple[str, str], int]] = {}
        for paragraph in shape.iter(f"{A}p"):
            first, *others = drawn_lines(paragraph, self.draft, left_out, behind)
            label = _label(paragraph, counts) if any(run.text.strip() for run in first) else ""
            yield from ([Run(f"{label} "), *first] if has_text(first) else first, *others)

    def _grid(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in table.iter(f"{A}tr"):
            texts = [self.draft.cell(self._flat(cell)) for cell in row.iter(f"{A}tc")]
            for at, cell in enumerate(row.iter(f"{A}tc")):
                if cell.get("hMerge") in ("1", "true"):
                    texts[at] = ""
                elif cell.get("vMerge") in ("1", "true") and at < len(above):
                    texts[at] = above[at]
            yield (above := texts)


def _label(paragraph: Element, counts: dict[int, tuple[tuple[str, str], int]]) -> str:
    """A level counts on until a paragraph above it, or one with other numbering, comes between."""
    found = {each.tag: each for each in paragraph.iterfind(f"{A}pPr/*")}
    depth = next((int(each.get("lvl", 0)) for each in paragraph.iterchildren(f"{A}pPr")), 0)
    scheme, count = counts.get(depth, (None, 0))
    for level in [level for level in counts if level >= depth]:
        del counts[level]
    if (numbering := found.get(f"{A}buAutoNum")) is None:
        font = found[f"{A}buFont"].get("typeface", "") if f"{A}buFont" in found else ""
        return bullet(found[f"{A}buChar"].get("char", ""), font).strip(BULLET) if f"{A}buChar" in found else ""
    kind, start = numbering.get("type", ""), numbering.get("startAt", "1")
    counts[depth] = ((kind, start), count + 1 if scheme == (kind, start) else int(start))
    counting = next((name for prefix, name in _COUNTINGS.items() if kind.startswith(prefix)), "decimal")
    frame = re.search("ParenBoth|ParenR|Plain", kind)
    return (_FRAMES[frame[0]] if frame else "{}.").format(COUNTINGS[counting](counts[depth][1]))
