"""What a document cites, down to the pinpoint."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from streams.structure.citations.addresses import Address, Phrase, Reference, spelt_out
from streams.structure.citations.locating import Locator
from streams.structure.citations.names import cited_keys, name_key
from streams.structure.citations.own_targets import OwnTargets, Target
from streams.structure.citations.owners import THIS, Owner, Owners
from streams.structure.citations.phrases import Cited, cited
from streams.structure.provisions.tree import Provision

_LONGEST_PHRASE = 2000
_OPENS_LINE = re.compile(r"(?:^|\n)[\s#*_>|•-]{0,8}(?:(?:PART|Part) [\w. ]{1,30})?$")
_PATH_LABEL = re.compile(r"(?i:part|schedule|chapter|app) ?\w{1,5}\.\S[^\t\n]{0,60}?(?:\t|\) )")
"""Some rulebooks print the whole path before each paragraph, as in "Part 2.Chapter 4.15A.(1)"."""
_GOES_ON = re.compile(r"[*_]{0,3}(?:[,;)]|[^\S\n]{1,3}(?:[a-z]|\([A-Za-z ]{5})|[、，规所的和至中]|\.?\Z)")
_AMENDS = re.compile(r"\b(?:is|are|be) (?:hereby |further )?amended\b|作如下修改|作出修改")
_INSTRUCTS = re.compile(r"(?i)(?:^|[\n)] ?|[,;—] ?)(?:in|after|before|for|omit|by striking|at the end of) $")
_DOTTED_RULE = re.compile(r"(?:Rule|Clause)s?[ \u200e]{1,2}\d{1,3}\.\d")
_OF_ANOTHER = re.compile(r" of |:")
_SENTENCE_END = re.compile(r"[。；\n]")


def references(text: str, locator: Locator, own_names: Sequence[str] = ()) -> list[Reference]:
    """In the text's order. A law with one of `own_names` is the document itself."""
    return _Reader(text, locator, own_names).read()


def most_references(text: str) -> int:
    """Ranges multiply, so a short text could otherwise fill the store. No law comes near this."""
    return 10_000 + len(text) // 20


class _Reader:
    def __init__(self, text: str, locator: Locator, own_names: Sequence[str]) -> None:
        self._text, self._tree = text, locator.tree
        self._owners, self._own = Owners(text), OwnTargets(locator)
        self._own_keys = {name_key(name) for name in own_names}
        self._code = next((name for name in own_names if name.endswith("CFR")), None)
        self._starts = [each.start_pos for each in self._tree.provisions]
        self._last: Reference | None = None
        """The last reference with an address, which "that Article" stands for."""
        self._cites_rules = _DOTTED_RULE.search(text) is not None
        self._amended: dict[str, str | None] = {}

    def read(self) -> list[Reference]:
        found: list[Reference] = []
        for each in cited(self._text, self._owners, self._limit):
            holder = self._tree.holding(each.phrase.start_pos)
            if len(found) > most_references(self._text):
                break
            if not self._is_heading(each, holder):
                found += self._read(each, holder)
                self._last = found[-1] if found else None
        return sorted([*found, *self._whole_laws(found)], key=lambda each: each.start_pos)

    def _limit(self, position: int) -> int:
        """A list of citations does not run into the next provision's marker."""
        index = bisect_right(self._starts, position)
        return min(position + _LONGEST_PHRASE, self._starts[index] if index < len(self._starts) else len(self._text))

    def _is_heading(self, found: Cited, holder: Provision | None) -> bool:
        start, end = found.phrase.start_pos, found.phrase.end_pos
        line = self._text.rfind("\n", max(start - 80, 0), start) + 1
        if (label := _PATH_LABEL.match(self._text, line)) and start < label.end():
            return True
        if holder and start < holder.text_pos and not self._text[holder.start_pos : start].strip("#*_ [【"):
            return True
        if (holder and start == holder.text_pos) or (found.owner and found.owner.start_pos < start):
            return False
        opens_line = _OPENS_LINE.search(self._text, max(start - 45, 0), start)
        return bool(opens_line and not found.phrase.anchor and not _GOES_ON.match(self._text, end))

    def _read(self, found: Cited, holder: Provision | None) -> Iterator[Reference]:
        phrase, owner = found.phrase, found.owner
        start, end = (owner.start_pos, owner.end_pos) if owner else (phrase.start_pos, phrase.end_pos)
        is_relative = not phrase.items[0].address.head
        is_short = found.is_bare and phrase.items[0].address.number.count(".") < 2
        if owner and owner.name and is_short and owner.name.isalpha() and not self._cites_rules:
            return  # "PRU 6.8" is a rule among rules, and elsewhere no more one than "TLS 1.2".
        law = owner.name if owner else self._implied_law(phrase, holder)
        if is_relative and self._last and self._points_back(phrase, owner, holder):
            law, phrase = self._last.law or THIS, _under(phrase, self._last.address)
        elif is_relative and (law or phrase.anchor == "cited"):
            phrase = _as_clauses(phrase) if owner else phrase._replace(items=[])
        if law is None or not phrase.items:
            return
        targets: Sequence[Target]
        if law == THIS or name_key(law) in self._own_keys:
            law, targets = THIS, self._own.targets(phrase, holder, is_sure=bool(owner), is_bare=found.is_bare)
            if not owner and _OF_ANOTHER.match(self._text, end):  # As in "Part B of the programme".
                targets = [each for each in targets if each.provision or each.address.is_clause]
        elif found.is_bare and not owner:
            return
        else:
            targets = [Target(address, None) for address in spelt_out(phrase.items)]
        for address, provision in {each.address: each for each in targets}.values():
            name = law or (self._code if self._own.is_in_other_part(address) else None)
            yield self._reference(start, end, holder, name, address, provision)

    def _reference(
        self,
        start: int,
        end: int,
        holder: Provision | None,
        law: str | None,
        address: Address | None = None,
        target: Provision | None = None,
    ) -> Reference:
        names = [law, *self._owners.synonyms(law)] if law else []
        return Reference(
            start_pos=start,
            end_pos=end,
            provision_id=holder.provision_id if holder else None,
            law=law,
            law_keys=tuple(dict.fromkeys(key for name in names for key in cited_keys(name))),
            address=address,
            target_id=target.provision_id if target else None,
        )

    def _implied_law(self, phrase: Phrase, holder: Provision | None) -> str | None:
        """Of a citation that names none. None for another law that cannot be told."""
        start, last = phrase.start_pos, self._last
        if holder and any(low <= start < high for low, high in holder.quoted):
            return self._amended_law(holder)
        head = phrase.items[0].address.head
        # Chinese laws say 本法 for their own articles, so an article alone goes on with the law before it.
        follows = head.startswith("第") and last and last.law and start - last.end_pos < _LONGEST_PHRASE
        if follows and last and not _SENTENCE_END.search(self._text, last.end_pos, start):
            return last.law
        return (head and holder and self._amended_law(holder)) or THIS

    def _amended_law(self, holder: Provision) -> str | None:
        """The law that a provision, or one above it, sets out to amend."""
        for each in self._tree.lineage(holder):
            if each.provision_id not in self._amended:
                children = self._tree.children(each)
                opening = children[0] if children and children[0].start_pos == each.text_pos else each
                end = self._limit(opening.text_pos)
                amends = each.quoted or _AMENDS.search(self._text, opening.text_pos, end)
                end = min([end, *[start for start, _ in opening.quoted]])
                law = self._owners.first_in(opening.text_pos, end) if amends else None
                self._amended[each.provision_id] = law.name if law else None
            if name := self._amended[each.provision_id]:
                return name
        return None

    def _points_back(self, phrase: Phrase, owner: Owner | None, holder: Provision | None) -> bool:
        """Whether a paragraph is one of the clause that was cited last."""
        start, last = phrase.start_pos, self._last
        if not last or start - last.end_pos > _LONGEST_PHRASE:
            return False
        if phrase.anchor or owner:
            return phrase.anchor == "cited" or bool(owner and self._text.endswith("thereof", 0, owner.end_pos))
        instructs = last.law and _INSTRUCTS.search(self._text, max(start - 20, 0), start)
        return bool(instructs and holder and self._amended_law(holder) == last.law)

    def _whole_laws(self, found: Sequence[Reference]) -> Iterator[Reference]:
        """The laws that are named with no provision."""
        named = [(law.start_pos, law.end_pos, law.name) for law in self._owners.laws]
        if short := self._owners.short_names():
            pattern = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
            for match in re.finditer(rf"(?<![A-Za-z])(?:{pattern})(?![A-Za-z])", self._text):
                law = self._owners.around(match.start()) or self._owners.around(max(match.start() - 12, 0))
                if not law:
                    named.append((*match.span(), match[0]))
        starts = [each.start_pos for each in found]
        for start, end, name in named:
            index = bisect_right(starts, start) - 1
            if (index < 0 or found[index].end_pos <= start) and name_key(name) not in self._own_keys:
                yield self._reference(start, end, self._tree.holding(start), name)


def _under(phrase: Phrase, clause: Address | None) -> Phrase:
    """Makes a full address of "paragraph 2 of that Article"."""
    if clause is None:
        return phrase
    kept = clause.parts[:1] if phrase.unit == "point" and clause.parts[:1] and clause.parts[0].isdecimal() else ()
    items = [
        item._replace(address=Address(clause.head, clause.word, clause.number, kept + item.address.parts))
        for item in phrase.items
    ]
    return phrase._replace(items=items, anchor="law")


def _as_clauses(phrase: Phrase) -> Phrase:
    """In "paragraph 12 of the Guidance", the paragraph is a clause."""
    items = [
        item._replace(address=Address(parts[0], "", parts[0].lower(), parts[1:]))
        for item in phrase.items
        if (parts := item.address.parts) and parts[0][:1].isdecimal()
    ]
    return phrase._replace(items=items)
