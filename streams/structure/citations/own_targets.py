"""The provisions that a citation names in the law where it stands."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from streams.structure.citations.addresses import LONGEST_RANGE, Address, Phrase, between
from streams.structure.citations.locating import Locator
from streams.structure.clause_ids import ANNEX_WORDS, TIAO, division_at, id_at
from streams.structure.provisions.tree import Provision


class Target(NamedTuple):
    address: Address
    provision: Provision | None
    """None if the law lacks it."""


class OwnTargets:
    def __init__(self, locator: Locator) -> None:
        self._locator, self._tree = locator, locator.tree
        self._clauses = [each for each in self._tree.children(None) if each.kind == "clause"]
        self._places = {each.provision_id: place for place, each in enumerate(self._clauses)}
        heads = [_head(each) for each in self._clauses]
        self._shapes = {(each.word, each.number.count(".")) for each in heads}
        self._parts = {each.number.partition(".")[0] for each in heads}
        self._words = {each.key.partition("/")[0] for each in (*self._tree.children(None), *locator.divisions)}
        self._definitions = {
            each.key.rpartition("/")[2]: each for each in self._tree.provisions if each.key[-1:] == "”"
        }

    def targets(self, phrase: Phrase, holder: Provision | None, is_sure: bool, is_bare: bool) -> list[Target]:
        """`is_sure` if the text says that they are this law's. Otherwise one that it lacks may be another's."""
        found: list[Target] = []
        for item in phrase.items:
            if item.address.head:
                these = [Target(item.address, self._locator.find(item.address, item.start_pos))]
            else:
                these = list(self._relative(item.address.parts, phrase, holder)) if holder else []
            if item.ends_range and found and these:
                found += self._between(found[-1], these[0], item.start_pos)
            found += these
        return [each for each in found if self._is_meant(each, is_sure, is_bare)]

    def is_in_other_part(self, address: Address) -> bool:
        """Whether it is a section of the CFR, in a part that the document does not hold."""
        return address.word == "§" and "." in address.number and address.number.partition(".")[0] not in self._parts

    def _is_meant(self, target: Target, is_sure: bool, is_bare: bool) -> bool:
        address, provision = target
        if provision and is_bare:
            return address.number in provision.pinpoint.lower()
        if provision:
            return is_sure or address.word != "article" or self._locator.has_articles or provision.kind == "division"
        if is_bare:
            return False
        if not address.is_clause:
            return address.word in self._words
        dots = address.number.count(".")
        is_like_own = (address.word, dots) in self._shapes or (dots > 0 and address.word != "§")
        return is_like_own or is_sure

    def _relative(self, parts: tuple[str, ...], phrase: Phrase, holder: Provision) -> Iterator[Target]:
        lineage = list(self._tree.lineage(holder))
        root = lineage[-1]
        if phrase.term:
            words = phrase.term.lower().split()
            terms = (f"“{' '.join(words[:count])}”" for count in range(len(words), 0, -1))
            starts = [self._definitions[term] for term in terms if term in self._definitions][:1]
        elif phrase.anchor == "clauses before":
            place = self._places.get(root.provision_id, 0)
            starts = self._clauses[max(place - phrase.reach, 0) : place]
        elif phrase.anchor == "paragraphs before":
            earlier = [each for each in self._tree.children(root) if each.end_pos <= lineage[0].start_pos]
            starts, parts = earlier[-phrase.reach :], parts[1:]
        else:
            yield from self._nearest(parts, phrase, lineage)
            return
        for start in starts:
            yield self._below(start, parts)

    def _nearest(self, parts: tuple[str, ...], phrase: Phrase, lineage: list[Provision]) -> Iterator[Target]:
        """A point is looked for in the list where the citation stands, and then in each list around that."""
        root = lineage[-1]
        tries = [(each, parts) for each in lineage]
        if not parts[0]:  # A 项 with no 款.
            tries = [*[(each, parts[1:]) for each in lineage[-2:-1]], (root, parts)]
        elif (
            phrase.anchor == "clause"
            or phrase.unit == "subsection"
            or root.pinpoint.startswith("第")
            or (phrase.unit == "paragraph" and parts[0].isdecimal() and self._locator.has_articles)
        ):
            tries.reverse()
        for start, path in tries:
            if self._locator.below(start, path):
                yield self._below(start, path)
                return
        # In a text whose clauses are called paragraphs, "paragraph 12" is clause 12.
        whole = Address(parts[0], "", parts[0].lower(), parts[1:])
        may_be_clause = phrase.anchor in ("", "law") and parts[0][:1].isdecimal() and not self._locator.has_articles
        if may_be_clause and (found := self._locator.find(whole)):
            yield Target(whole, found)
            return
        if self._tree.children(root) and phrase.anchor != "definition" and phrase.unit not in ("item", "point"):
            yield self._below(root, parts)

    def _below(self, start: Provision, parts: tuple[str, ...]) -> Target:
        found = self._locator.below(start, parts) if parts else start
        address = self._address(found or start)
        return Target(address if found else replace(address, parts=address.parts + parts), found)

    def _address(self, provision: Provision) -> Address:
        root = [*self._tree.lineage(provision)][-1]
        head = _head(root)
        parts = tuple(provision.key.removeprefix(root.key).split("/")[1:])
        if head.word == TIAO and not all(part.isdecimal() for part in parts):
            head = replace(head, word="article")
        return replace(head, parts=parts)

    def _between(self, first: Target, last: Target, position: int) -> Iterator[Target]:
        """By the tree where it has both ends, since a law may have gaps and later insertions."""
        low, high = first.provision, last.provision
        if low and high and low.parent == high.parent and low.kind == high.kind != "division":
            siblings = self._tree.children(self._tree.get(low.parent))
            start, end = (bisect_left(siblings, each.start_pos, key=lambda e: e.start_pos) for each in (low, high))
            within = siblings[start + 1 : end] if end - start <= LONGEST_RANGE else ()
            yield from (Target(self._address(e), e) for e in within if e.key.count("/") == low.key.count("/"))
            return
        for address in between(first.address, last.address):
            if found := self._locator.find(address, position):
                yield Target(address, found)


def _head(root: Provision) -> Address:
    if root.kind == "clause" and (clause := id_at(root.pinpoint)):
        return Address.of_clause(clause.id)
    if (division := division_at(root.pinpoint)) and division.word in ANNEX_WORDS:
        return Address.of_division(division)
    word, _, number = root.key.partition("/")
    return Address(root.pinpoint, word, number)
