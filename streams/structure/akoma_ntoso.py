"""A law as Akoma Ntoso 3.0. Every word of its text is in it once, in order."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from streams.structure.provisions.tree import Provision, Tree
from streams.text.scripts import HAN

NAMESPACE = "http://docs.oasis-open.org/legaldocml/ns/akn/3.0"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_UNKNOWN_DAY = "0001-01-01"
"""The schema asks for a date in every case."""
_CLAUSES = {"art": "article", "sec": "section", "rule": "rule", "cl": "clause"}
_DIVISIONS = ("book", "title", "subtitle", "part", "subpart", "chapter", "subchapter", "division", "section")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


class Identity(NamedTuple):
    name: str
    """Unique among the laws that link to one another."""
    title: str
    effective: date | None = None


class Link(NamedTuple):
    start_pos: int
    end_pos: int
    href: str


def href(name: str | None, provision_id: str | None) -> str:
    """Of a law, or of a provision in it. With no name, of one in the same law."""
    if name is None:
        return f"#{provision_id}"
    return f"/akn/zz/act/{quote(name, safe='')}" + (f"/~{provision_id}" if provision_id else "")


def akoma_ntoso(
    identity: Identity,
    text: str,
    provisions: Sequence[Provision],
    divisions: Sequence[Provision],
    links: Sequence[Link],
) -> str:
    """`links` are in the text's order. Several with one span are the targets of one citation."""
    root = Element("akomaNtoso", xmlns=NAMESPACE)
    _Writer(identity, text, Tree(provisions), links).write(SubElement(root, "act", name="act"), divisions)
    return _DECLARATION + _NOT_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"


class _Writer:
    def __init__(self, identity: Identity, text: str, tree: Tree, links: Sequence[Link]) -> None:
        self._identity, self._text, self._tree, self._links = identity, text, tree, links
        self._language = "zho" if len(re.findall(f"[{HAN}]", text[:2000])) > len(text[:2000]) / 4 else "eng"

    def write(self, act: Element, divisions: Sequence[Provision]) -> None:
        roots, end = self._tree.children(None), len(self._text)
        recitals = [each for each in roots if each.kind == "recital"]
        start = recitals[-1].end_pos if recitals else 0
        rest = [each for each in (*divisions, *roots) if each.kind != "recital" and each.start_pos >= start]
        rest.sort(key=lambda each: each.start_pos)  # The sort is stable, so a division stays before what it holds.
        attached: list[Provision] = []
        while rest and rest[-1].kind == "annex":
            attached.insert(0, rest.pop())
        body_start = min([each.start_pos for each in rest[:1]], default=start)

        self._meta(act, "main")
        self._blocks_in(act, "preface", 0, recitals[0].start_pos if recitals else body_start)
        if recitals:
            preamble = SubElement(act, "preamble")
            listed = SubElement(preamble, "recitals", eId="recs_1")
            for recital in recitals:
                element = SubElement(listed, "recital", eId=recital.provision_id)
                self._number(element, recital, recital.text_pos)
                self._points_as_blocks(element, recital)
            self._blocks(preamble, start, body_start)
        body = SubElement(act, "body")
        self._members(body, rest, body_start, attached[0].start_pos if attached else end)
        if not len(body):
            SubElement(body, "hcontainer", name="text")
        attachments = SubElement(act, "attachments") if attached else act
        for annex, stop in zip(attached, [*[each.start_pos for each in attached[1:]], end], strict=False):
            self._attachment(attachments, annex, stop)

    def _meta(self, parent: Element, component: str) -> None:
        name, title, effective = self._identity
        meta = SubElement(parent, "meta")
        identification = SubElement(meta, "identification", source="#pagetrail")
        expression = f"{href(name, None)}/{self._language}@{effective or ''}"
        for level, uri in (("Work", href(name, None)), ("Expression", expression), ("Manifestation", expression)):
            element, ending = SubElement(identification, f"FRBR{level}"), ".xml" * (level == "Manifestation")
            SubElement(element, "FRBRthis", value=f"{uri}/!{component}{ending}")
            SubElement(element, "FRBRuri", value=uri + ending)
            if level == "Work":
                SubElement(element, "FRBRalias", value=title, name="title")
            day = effective if level == "Expression" else None
            SubElement(element, "FRBRdate", date=str(day or _UNKNOWN_DAY), name="effective" if day else "unknown")
            SubElement(element, "FRBRauthor", href="#pagetrail" if ending else "")
            if level == "Work":
                SubElement(element, "FRBRcountry", value="zz")
            elif level == "Expression":
                SubElement(element, "FRBRlanguage", language=self._language)
        if component == "main":
            references = SubElement(meta, "references", source="#pagetrail")
            attributes = {"eId": "pagetrail", "href": "/ontology/organization/pagetrail", "showAs": "Pagetrail"}
            SubElement(references, "TLCOrganization", attributes)

    def _attachment(self, parent: Element, annex: Provision, end: int) -> None:
        attachment = SubElement(parent, "attachment", eId=annex.provision_id)
        self._number(attachment, annex, annex.text_pos)
        document = SubElement(attachment, "doc", name="annex")
        self._meta(document, annex.provision_id)
        body = SubElement(document, "mainBody")
        self._members(body, self._tree.children(annex), annex.text_pos, end)
        if not len(body):
            SubElement(body, "p")

    def _members(self, parent: Element, members: Sequence[Provision], start: int, end: int) -> None:
        """Provisions and divisions in the text's order, with the words between them."""
        index = 0
        while index < len(members):
            member, index = members[index], index + 1
            self._loose(parent, start, member.start_pos)
            if member.kind == "division":
                first, index = index, bisect_left(members, member.end_pos, index, key=lambda each: each.start_pos)
                start = max([member.end_pos, *[each.end_pos for each in members[first:index]]])
                self._division(parent, member, members[first:index], start)
            else:
                self._provision(parent, member)
                start = member.end_pos
        self._loose(parent, start, end)

    def _division(self, parent: Element, division: Provision, members: Sequence[Provision], end: int) -> None:
        word = division.key.partition("/")[0]
        element = SubElement(parent, word if word in _DIVISIONS else "division", eId=division.provision_id)
        text_pos = min([division.text_pos, *[each.start_pos for each in members[:1]]])
        self._number(element, division, text_pos)
        self._members(element, members, text_pos, end)

    def _provision(self, parent: Element, provision: Provision) -> None:
        if provision.kind == "annex":
            element = SubElement(parent, "hcontainer", name="annex", eId=provision.provision_id)
        else:
            tag = _CLAUSES[provision.provision_id.partition("_")[0]] if provision.kind == "clause" else provision.kind
            element = SubElement(parent, tag, eId=provision.provision_id)
        self._number(element, provision, provision.text_pos)
        if children := self._tree.children(provision):
            self._blocks_in(element, "intro", provision.text_pos, children[0].start_pos)
            self._members(element, children, children[0].start_pos, children[-1].end_pos)
            self._blocks_in(element, "wrapUp", children[-1].end_pos, provision.end_pos)
        else:
            self._blocks_in(element, "content", provision.text_pos, provision.end_pos)

    def _points_as_blocks(self, element: Element, provision: Provision) -> None:
        """A recital may hold no hierarchy."""
        start = provision.text_pos
        for child in self._tree.children(provision):
            self._blocks(element, start, child.start_pos)
            item = SubElement(SubElement(element, "blockList"), "item", eId=child.provision_id)
            self._number(item, child, child.text_pos)
            self._points_as_blocks(item, child)
            start = child.end_pos
        self._blocks(element, start, provision.end_pos)
        if element.find("p") is None:
            SubElement(element, "p")

    def _number(self, element: Element, provision: Provision, end: int) -> None:
        written = " ".join(self._text[provision.start_pos : end].split())
        at = written.find(provision.heading) if provision.heading else -1
        if at < 0:
            parts = {"num": written}
        elif at == 0:  # A side note stands before its number.
            parts = {"heading": written[: len(provision.heading or "")], "num": written[len(provision.heading or "") :]}
        else:
            parts = {"num": written[:at], "heading": written[at:]}
        for tag, words in parts.items():
            if words := words.strip(" #*|"):
                SubElement(element, tag).text = words

    def _loose(self, parent: Element, start: int, end: int) -> None:
        if self._text[start:end].strip():
            self._blocks_in(SubElement(parent, "hcontainer", name="text"), "content", start, end)

    def _blocks_in(self, parent: Element, tag: str, start: int, end: int) -> None:
        if self._text[start:end].strip():
            self._blocks(SubElement(parent, tag), start, end)

    def _blocks(self, parent: Element, start: int, end: int) -> None:
        for line in _LINE.finditer(self._text, start, max(start, end)):
            self._inline(SubElement(parent, "p"), *line.span())

    def _inline(self, block: Element, start: int, end: int) -> None:
        first, last = (bisect_left(self._links, at, key=lambda link: link.start_pos) for at in (start, end))
        targets: dict[tuple[int, int], list[str]] = {}
        for link in self._links[first:last]:
            targets.setdefault((link.start_pos, min(link.end_pos, end)), []).append(link.href)
        for (low, high), hrefs in targets.items():
            if low < start:
                continue
            _append(block, self._text[start:low])
            cited = SubElement(block, "mref") if hrefs[1:] else SubElement(block, "ref", href=hrefs[0])
            cited.text, start = self._text[low:high], high
            for each in hrefs if hrefs[1:] else ():  # The members of a range have no words of their own.
                SubElement(cited, "ref", href=each)
        _append(block, self._text[start:end])


def _append(block: Element, words: str) -> None:
    if len(block):
        block[-1].tail = words
    else:
        block.text = words
