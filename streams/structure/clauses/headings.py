"""The headings above clauses (编, 章, Part, Chapter, annexes, marked headings) and how they nest."""

import re
from typing import NamedTuple

from streams.structure.clause_ids import GAP
from streams.structure.clauses.openings import Opening, Place, line_end
from streams.structure.wording import is_contents_entry, is_title
from streams.text.numerals import CHINESE, ORDINALS, ROMAN, SPELLED

ANNEX = "annex"
INSERT = "insert"
"""An annex between two clauses, which ends no chapter."""

LAW = "law"
"""The name of a further law in the same file."""
CLOSING = "closing"
"""The words above the signatures. They end the last clause and head nothing."""

_RANKS = {
    ANNEX: 0,
    **dict.fromkeys(("编", "篇", "部分"), 1),
    **dict.fromkeys(("分编", "book", "title", "subtitle", "part", "chapter", "subchapter"), 2),
    **dict.fromkeys(("teil", "titel", "kapitel"), 2),
    **dict.fromkeys(("章", "subpart", "division"), 3),
    **dict.fromkeys(("节", "subdivision", "abschnitt"), 4),
}
"""Laws disagree on whether a Part holds Chapters or the reverse, so within a rank the first one seen is above."""

_LOWEST = 5
_SAME_KIND = str.maketrans("編節则則", "编节编编")  # 总则 and 附则 without a number stand beside 编.
_WORDS = "|".join(kind for kind in _RANKS if kind.isascii() and kind != ANNEX)
_ORDINAL = "|".join(ORDINALS)
_ANNEXES = "annex(?:ure|e|o)?|appendix|schedule|exhibit|attachment|anhang|anlage"
_SHOULDER = r"(?= [\[(]?(?:ss?\.|[Ss]ections?|[Rr]egulations?|[Aa]rticles?|[Ss]ee \w+) ?\d[^\n]{0,30}$)"
"""A schedule may name the section that brings it in."""
_LABEL = rf"(?:\d{{1,4}}(?:\.\d{{1,3}})?[A-Za-z]?|{ROMAN}[A-Za]?|[A-Z]|{SPELLED})(?!\w)"
_DIVISION = re.compile(
    rf"第{GAP}(?:[{CHINESE}\d]{GAP}){{1,6}}(?P<han>分[编編]|部分|[编編篇章节節])(?:之[{CHINESE}])?"
    rf"|附{GAP}則(?=[*\s]*$|{GAP}[(（])"  # A Japanese law numbers its supplementary provisions anew.
    rf"|[总總分附]{GAP}(?P<unnumbered>[则則])(?=[*\s]*$)"
    rf"|(?=[A-Z])(?P<word>(?i:{_WORDS}))(?![A-Za-z]{{2}} \d){GAP}{_LABEL}"
    rf"|(?=[A-Z])(?i:(?:the )?(?:(?:{_ORDINAL}) )?(?:{_ANNEXES}))"
    rf"(?:{GAP}(?:[-–—]{GAP}|No\.{GAP})?[\"“]?{_LABEL}[\"”]?(?: to (?=[A-Z]))?|(?:[sS]|ES|es)?(?=[*\s]*$)|{_SHOULDER})"
    r"|S C H E D U L E(?: S| \d{1,2})?\b|APP ?\d{1,2}(?=\t)|Anhang [A-Z]{2,4}\b"
    rf"|附{GAP}[件录錄表](?:{GAP}[{CHINESE}\dA-Z]{{1,3}}|(?=[\s:：*]|$))|附(?=[:：])"
    rf"|(?P<back_matter>(?i:references|bibliography|endnotes|explanatory note|list of amendments"
    r"|statement of objects and reasons)"
    rf"|参{GAP}考{GAP}文{GAP}献"
    rf"|条{GAP}文{GAP}说{GAP}明|本(?:规范|规程|标准)用词说明)(?=[*\s]*$)"
)
_NO_TITLE = re.compile(
    rf"[.)]?\s*[a-z,;，、。的]|规定|所[列称述]|[和至及与](?:第|$)|第[{CHINESE}\d]+[条章节款]|中.{{12}}|\w.*[，,]|\.\s*$"
    r"|\.\w[^\t]{0,80}\t"  # A label that goes on, as in "Schedule 1.4.(2)".
)
_NEXT_CLAUSE = re.compile(rf"第[{CHINESE}\d]{{1,8}}[条章节]|\s(?:Article|Section) \d+\b")

BEGINS = (
    rf"[第总總分附参条本]|(?i:{_WORDS}|{_ORDINAL}|an[nhl]|app|schedule|ex[hp]|attach"
    r"|the |ref|bib|endn|list of|statement of)|S C H"
)
"""How every such heading begins."""


class Heading(NamedTuple):
    start_pos: int
    end_pos: int
    kind: str = ""
    """Empty for one that is known only from its markup."""
    level: int = 0
    """From its markup or its dotted number, else 0."""
    lacks_title: bool = False
    """Its line holds only a label such as "CHAPTER II"."""

    def closes(self, other: "Heading") -> bool:
        """Whether the text under `other` ends here."""
        if LAW in (self.kind, other.kind):
            return self.kind == LAW
        if self.kind and other.kind:
            if other.kind == ANNEX:
                return self.kind == ANNEX
            return self.kind == other.kind or _RANKS.get(self.kind, _LOWEST) < _RANKS.get(other.kind, _LOWEST)
        return 0 < self.level <= other.level or (self.kind == ANNEX and not self.level)


def division(text: str, opening: Opening) -> Heading | None:
    """A heading that its words give away, such as "第三章 劳动合同" or "ANNEX II"."""
    end = line_end(text, opening.text_pos)
    if opening.in_table or not (match := _DIVISION.match(text, opening.text_pos, end)):
        return None
    if opening.place is Place.BROKEN and not (match["han"] and opening.stands_out):
        return None
    if not opening.level and (runs_on := _NEXT_CLAUSE.search(text, match.end() + 1, end)):
        end = runs_on.start()
    rest = text[match.end() : end]
    kind = (match["han"] or match["unnumbered"] or match["word"] or ANNEX).lower().translate(_SAME_KIND)
    if _NO_TITLE.match(rest) and not (rest.strip() == "." and opening.place is Place.PARAGRAPH):
        return None
    if is_contents_entry(rest) or not is_title(rest.lstrip(" :：")):
        return None
    if kind == ANNEX and opening.place is Place.RUN_ON:
        return None
    lacks_title = not (rest.strip(" .:：*") or match["back_matter"] or match["unnumbered"])
    return Heading(opening.start_pos, end, kind, opening.level, lacks_title)
