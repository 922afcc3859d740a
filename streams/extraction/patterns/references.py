"""Clauses that a text cites, and whose clauses they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.extraction.patterns.laws import LAW, ZH_KIND
from streams.structure.clause_ids import BARE, TIAO, ClauseId, Mention, mentions
from streams.text.numerals import CHINESE
from streams.text.scripts import HAN

THIS = "this"
"""In place of a law's name, where the text says that the clause is its own."""


class Reference(NamedTuple):
    id: ClauseId
    law: str | None
    """None if the text does not say."""
    start: int
    end: int
    since: ClauseId | None = None
    """The other end, if this ends a range."""


_LONGEST_CITATION = 300
"""In a longer list, each clause quotes only its own number."""
_PARTS = (
    rf"(?: ?\(\w{{1,4}}\)|[、和及或者至]{{0,2}}第[(（]?[{CHINESE}\d]{{1,4}}[)）]?[款项目]"
    r"|,?(?: and| or| to| through)? (?:\(\w{1,4}\)|(?:points?|paragraphs?) \(?\w{1,3}\b\)?|(?:first|second|third) "
    r"(?:sub)?paragraph)){0,12}"
)
_SUBDIVISION = re.compile(_PARTS)
_JOINED = re.compile(
    rf"{_PARTS}(?:(?P<range> ?[至到~～–] ?| to | through )|,? (?:and|or|and/or) (?:in )?|, | ?"
    r"(?:[、和及与或]|或者|以及) ?)"
)
_OWNER_AFTER = re.compile(
    rf"{_PARTS},? (?:(?P<this>of (?:this|these|the present) \w+|hereof|above|below)|(?:of |to )?(?:the )?(?P<law>{LAW})"
    r"|(?:of (?:the )?)?(?P<acronym>[A-Z]{3,8})\b|of (?:the )?(?P<name>[A-Z][a-z]+(?: [A-Z][a-z]+){0,5})"
    r"|(?P<unclear>thereof|of\b))"
)
_OWNER_BEFORE = re.compile(rf"(?:(?P<code>\d+ (?:U\.S\.C\.|USC|C\.F\.R\.|CFR))|(?P<law>{LAW}|\b[A-Z]{{3,8}}),?) $")
_ZH_OWNER = re.compile(
    rf"(?:《(?P<title>[^《》]{{1,80}})》(?:[(（][^()（）]{{1,40}}[)）])?|(?P<this>本[{HAN}]{{1,4}})"
    rf"|(?P<name>[{HAN}]{{1,24}}{ZH_KIND}))"
    rf"(?:第[{CHINESE}]{{1,4}}[编章节])*[的中]? ?$"
)
_ZH_LEAD_IN = re.compile(
    r"^.*(?:依照|依据|根据|按照|参照|违反|适用|符合|属于|具有|构成|触犯|执行|履行|考虑|以及|或者"
    r"|[的除依按与及在于因是将受为就]|(?<![国所])有|(?<!意)见|对(?!外)|(?<!共)和)"
)
_ZH_UNCLEAR = re.compile(rf"(?:该|同|上述|前述|原|其|有关|相关)?{ZH_KIND}")
_BARE_CUE = re.compile(r"(?:[见按照合据足]|\b(?:see|in|under|to|paragraphs?|subclause)) ?$", re.IGNORECASE)
_BARE_QUANTITY = re.compile(
    r" ?(?:%|[万亿元倍个米年]|(?:million|billion|percent|per|times|seconds|hours|days|points)\b)"
)
_NOT_A_LAW = re.compile(r"(?:Annex|Chapter|Part|Title|Schedule|Appendix|Exhibit|Protocol)\b")


def _groups(text: str) -> Iterator[list[Mention]]:
    """Mentions that are listed together, and so belong to one law."""
    group: list[Mention] = []
    for mention in mentions(text):
        if group and not _JOINED.fullmatch(text, group[-1].end_pos, mention.start_pos):
            yield group
            group = []
        group.append(mention)
    if group:
        yield group


def _chinese_owner(before: str) -> tuple[str | None, int] | None:
    """The law and how far before the mention its name starts. None if it is some other law that is not named."""
    this = re.search(
        rf"(?<![基资日])本(?:{ZH_KIND}|实施{ZH_KIND}|办法|合同|协议|标准|文件|[编章节])(?:第.{{1,4}}[编章节])* ?$",
        before,
    )
    if this:
        return THIS, len(this[0])
    if not (owner := _ZH_OWNER.search(before)) or owner["this"]:
        return None, 0
    if owner["title"]:
        return owner["title"], len(owner[0])
    name = _ZH_LEAD_IN.sub("", owner["name"])
    return None if not name or _ZH_UNCLEAR.fullmatch(name) else (name, len(before) - owner.end("name") + len(name))


def _owned(text: str, group: list[Mention]) -> tuple[str | None, int, int] | None:
    """Whose clauses they are, and the span that says so."""
    start, end = group[0].start_pos, group[-1].end_pos
    before = text[max(start - 100, 0) : start].rpartition("\n")[2]
    parts = _SUBDIVISION.match(text, end)
    cited_end = parts.end() if parts else end
    if group[0].id.style == TIAO:
        owner = _chinese_owner(before)
        return owner and (owner[0], start - owner[1], cited_end)
    if after := _OWNER_AFTER.match(text, end):
        law = THIS if after["this"] else after["law"] or after["acronym"] or after["name"]
        return (law, start, after.end()) if law and not _NOT_A_LAW.match(law) else None
    if named := _OWNER_BEFORE.search(before):
        return None if named["code"] else (named["law"], start - len(named[0]), cited_end)
    return None, start, cited_end


def _is_heading(text: str, mention: Mention) -> bool:
    opens_line = mention.start_pos == 0 or text[mention.start_pos - 1] == "\n"
    return opens_line and not re.match(r"\(|,| [a-z]|[、规所的第]", text[mention.end_pos : mention.end_pos + 2])


def _is_number(text: str, mention: Mention) -> bool:
    cued = _BARE_CUE.search(text[max(mention.start_pos - 12, 0) : mention.start_pos])
    return mention.id.style == BARE and (not cued or _BARE_QUANTITY.match(text, mention.end_pos) is not None)


def references(text: str) -> Iterator[Reference]:
    """Leaves out headings, and clauses of a law that is only pointed at, as in "Article 3 of that Directive"."""
    for group in _groups(text):
        if _is_heading(text, group[0]) or _is_number(text, group[0]) or not (owned := _owned(text, group)):
            continue
        law, start, end = owned
        for previous, mention in zip([None, *group], group, strict=False):
            span = (start, end) if end - start <= _LONGEST_CITATION else mention[:2]
            link = previous and _JOINED.fullmatch(text, previous.end_pos, mention.start_pos)
            yield Reference(mention.id, law, *span, since=previous.id if previous and link and link["range"] else None)
