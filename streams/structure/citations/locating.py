"""Finds the provision or heading that an address names in one law."""

from collections.abc import Iterator, Sequence

from streams.structure.citations.addresses import Address, top_key
from streams.structure.clause_ids import TIAO
from streams.structure.provisions.tree import Provision, Tree

_OTHER = "other"


def style_of(provisions: Sequence[Provision]) -> str:
    """What a law calls its clauses, as far as that tells a citation of it from one of another law."""
    first = next((each.pinpoint for each in provisions if each.kind == "clause"), "")
    return TIAO if first.startswith("第") else "article" if first.startswith("Art") else _OTHER


def is_in_style(address: Address, style: str) -> bool:
    """Whether such a law's clauses are called as the address calls them. "Article 5" may still mean 第五条."""
    if not address.word or not address.is_clause:
        return True
    return style == (address.word if address.word in (TIAO, "article") else _OTHER)


class Locator:
    def __init__(self, provisions: Sequence[Provision], divisions: Sequence[Provision]) -> None:
        self.tree, self.divisions = Tree(provisions), divisions
        self._by_key: dict[str, list[Provision]] = {}
        for each in (*provisions, *divisions):
            self._by_key.setdefault(each.key, []).append(each)
        self._tops = {top_key(each.key) for each in self.tree.children(None)}
        self.style = style_of(provisions)
        self.has_articles = self.style != _OTHER
        """Then a "Section" is a heading, and no clause."""

    def find(self, address: Address, near: int | None = None) -> Provision | None:
        """Where a number repeats, the first that has it or, with a position, the one that is meant there."""
        found = self.find_all(address)
        if near is None or len(found) < 2:
            return found[0] if found else None
        around = [each for each in self.divisions if each.start_pos <= near < each.end_pos]
        for division in reversed(around):
            if inside := [each for each in found if division.start_pos <= each.start_pos < division.end_pos]:
                return inside[0]
        return found[0]

    def find_all(self, address: Address) -> list[Provision]:
        for head in self._heads(address):
            found = self._below(head, address.parts)
            if address.within and len(found) > 1:
                around = self.find_all(address.within)
                found = [each for each in found if any(a.start_pos <= each.start_pos < a.end_pos for a in around)]
            if found:
                return found
        return []

    def has_top(self, address: Address) -> bool:
        """Whether it has anything under the address's first number, as under 164 of § 164.512."""
        return top_key(address.head_key) in self._tops

    def below(self, parent: Provision, parts: Sequence[str]) -> Provision | None:
        found = [each for each in self._below(parent.key, parts) if parent.start_pos <= each.start_pos < parent.end_pos]
        return found[0] if found else None

    def _heads(self, address: Address) -> Iterator[str]:
        if address.word == "section" and (self.has_articles or address.head.startswith("第")):
            yield f"section/{address.number}"
            if "." not in address.number:
                return
        yield address.head_key
        if address.word == "section":
            yield f"section/{address.number}"
        elif address.word in ("chapter", "part") and not self.has_articles:  # Rulebooks head a chapter "7. Customers".
            heading = address.number.replace(".", "/")
            if any(each.kind == "division" or "." not in each.pinpoint for each in self._by_key.get(heading, ())):
                yield heading
        elif not address.is_clause and address.number in ("", "1"):  # An only annex has no number.
            yield f"{address.word}/{'' if address.number else 1}"

    def _below(self, key: str, parts: Sequence[str]) -> list[Provision]:
        if parts and not parts[0]:  # The 项 of whichever 款 has one.
            paragraphs = [child for each in self._by_key.get(key, ()) for child in self.tree.children(each)]
            return next(filter(None, (self._below(each.key, parts[1:]) for each in paragraphs)), [])
        path = [part.lower() if part.startswith("“") else part.replace(".", "/") for part in parts]
        return self._by_key.get("/".join((key, *path)), [])
