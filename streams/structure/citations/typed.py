"""Reads a citation as somebody types it: "Art 6(1)(f) GDPR", "45 CFR 164.512(f)(2)", 劳动合同法第39条第2项."""

import re
import unicodedata
from typing import NamedTuple

from msgspec.structs import replace

from streams.structure.citations import english
from streams.structure.citations.addresses import Address, Phrase, spelt_out
from streams.structure.citations.owners import Owners
from streams.structure.citations.phrases import cited
from streams.structure.clause_ids import ANNEX_WORDS, BARE, division_at

_MAY_CITE = re.compile(r"\d|第|\b[IVXL]{1,6}\b")
_TERM = re.compile(r",? ?[“\"]([^“”\"]{1,80})[”\"]((?:\(\w{1,5}\))*)")
_NUMERAL = re.compile(r"(?i:\b(?:annex|chapter|part|title|schedule|appendix|subpart) )(?:[ivxl]{1,6}|[a-z])\b")
_LOOSE_NUMBER = re.compile(r"(?<![\w./-])\d{1,4}[A-Za-z]?(?:\(\w{1,4}\)){0,8}$")
_NO_DI = re.compile(r"(?<![第\d一二三四五六七八九十百千零])(?=(?:\d{1,4}|[一二三四五六七八九十百千零]{1,7}) ?[条款项])")
_ONLY_ANNEX = re.compile(rf"(?i)\b(?:\w{{3,6}}(?:st|nd|rd|th) )?(?:{'|'.join(ANNEX_WORDS)})\b|附[件录表]")
_FILLERS = re.compile(r"(?i)^(?:(?:of|in|to|under|the|see)\b|[\s,.:;])+|(?:(?<= )(?:of|the)\b|[\s,:;的中]){1,12}$")


class Citation(NamedTuple):
    law: str
    """The words around the addresses. Empty if there are none."""
    addresses: list[Address]
    """With ranges spelt out. None are there if only a law is named."""


def parse(written: str) -> Citation:
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    text = _NO_DI.sub("第", _NUMERAL.sub(lambda match: match[0].upper(), text))
    owners = Owners(text)
    phrases = [each for each in cited(text, owners, lambda _: len(text)) if each.phrase.items[0].address.head]
    phrase = min(phrases, key=lambda each: each.is_bare).phrase if phrases else _loosely(text, owners)
    if not phrase:
        annex = _ONLY_ANNEX.search(text)
        if annex and (label := division_at(annex[0])):
            return Citation(_name(text, *annex.span()), [Address.of_division(label)])
        return Citation(_name(text, 0, 0), [])
    addresses, end = list(spelt_out(phrase.items)), phrase.end_pos
    if term := _TERM.match(text, end):
        parts = (f"“{term[1]}”", *re.findall(r"\w+", term[2]))
        addresses, end = [replace(each, parts=each.parts + parts) for each in addresses], term.end()
    return Citation(_name(text, phrase.start_pos, end), addresses)


def alone(words: str) -> tuple[str | None, Address] | None:
    """If the words cite one provision and say nothing more: its law, and its address.

    The law is None if they name none, and empty if they say that it is the text's own.
    """
    if not _MAY_CITE.search(words):
        return None
    found = list(cited(words, Owners(words), lambda _: len(words)))
    if len(found) != 1 or len(found[0].phrase.items) != 1:
        return None
    phrase, owner, _ = found[0]
    start, end = (owner.start_pos, owner.end_pos) if owner else (phrase.start_pos, phrase.end_pos)
    if (start, end) != (0, len(words)) or (owner and owner.name is None) or not phrase.items[0].address.head:
        return None
    return owner.name if owner else None, phrase.items[0].address


def _loosely(text: str, owners: Owners) -> Phrase | None:
    """A number with no word before it, as in "GDPR 6(1)(f)". A year belongs to the name."""
    number = _LOOSE_NUMBER.search(text)
    if not number or owners.around(number.start()) or re.fullmatch(r"(?:1[89]|20)\d\d", number[0]):
        return None
    return english.phrase_at(text, number.start(), len(text), BARE)


def _name(text: str, start: int, end: int) -> str:
    return " ".join(filter(None, (_FILLERS.sub("", side) for side in (text[:start], text[end:]))))
