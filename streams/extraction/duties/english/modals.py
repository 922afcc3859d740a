"""The English words that lay down a duty, and the verbs after them that bind nobody."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.catalog.duties import Kind

_BE = r"(?:(?:shall|will|must) (?:\w+ly |also )?be|is|are)(?: also| hereby| \w+ly)?"
_HAVE = r"(?:(?:shall|will) (?:\w+ly |also )?have|ha(?:s|ve)|retains?|reserves?)(?: also)?"
_NEVER = r"(?:not|never|no longer|neither|in no (?:event|case|way|circumstances?)|under no circumstances?|at no time)"
_WORDINGS = {
    "none": r"(?:(?:shall|will) not be|(?:is|are) not) (?:required|obliged|obligated|bound|entitled|responsible)\b"
    r"|needs? not"
    r"|(?:shall|will) (?:have (?:no|any)|not have (?:any|an?|the))\b|may or may not"
    r"|(?<=[^.;:)\s] )should",  # Where it opens a clause, it means "if".
    "must_not": rf"{_BE} (?:prohibited|forbidden|barred|precluded)(?: from| to)?"
    r"|(?:(?:shall|will) not be|(?:is|are) not) (?:permitted|allowed|authori[sz]ed)(?: to)?"
    rf"|(?:shall|must|may|will)(?: also| further| then)? {_NEVER}(?! only| later| less than)|cannot"
    r"|(?:agrees?|undertakes?|covenants?) not to",
    "right": rf"{_HAVE} (?:the|an?) (?:\w+ ){{0,3}}?(?:right|option)(?: to| of)?|{_BE} entitled(?: to)?"
    r"|shall have(?= (?:[\w-]+ ){0,3}(?:rights|access|enjoyment|possession|discretion|control)\b)",
    "may": rf"{_BE} (?:permitted|allowed|authori[sz]ed|empowered|free) to|{_HAVE} (?:the )?(?:power|authority) to"
    r"|shall have(?= (?:all of )?the following (?:\w+ ){0,3}powers)|may",
    "must": rf"{_BE} (?:required|obliged|obligated|under an? (?:duty|obligation)) to"
    rf"|{_HAVE} (?:the|an?) (?:obligation|duty) to|(?:is|are)(?= (?:\w+ly )?responsible for)"
    rf"|{_BE} the (?:\w+ ){{0,2}}(?:duty|obligation|responsibility) of"
    r"|(?:agrees?|undertakes?|covenants?) to(?! (?:the|an?|this|any|such|all)\b)"
    r"|(?:agrees?|undertakes?|covenants?)(?=, [^,;]{1,120}, to (?!the |an? ))|shall|must|will",
}
_MODAL = re.compile(
    rf"(?<![\w-])(?=[acimnrsuwh])(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _WORDINGS.items())})(?![\w-])",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"shall|must|may|will|should|cannot|need|ha(?:s|ve) (?:also )?(?:the|an?) |right|agree|undertake|covenant|require"
    r"|oblig|prohibit|forbid|barred|preclud|permit|allow|authori[sz]ed|empower|free to|entitled|responsib|duty|power",
    re.IGNORECASE,
)
_NOT_A_VERB = re.compile(r"(?:\d|\b(?:the|an?|at|of|in|his|her|their|its|own|free|good|last|by)) $", re.IGNORECASE)
_KINDS: dict[str, Kind] = {"must": "must", "must_not": "must_not", "may": "may", "right": "right"}
_WEAK = re.compile(r"will|cannot|is$|are$|agree|undertake|covenant|retain|reserve", re.IGNORECASE)

LIFTED = r"(?:this|that) (?:prohibition|obligation|requirement) (?:shall|does) not (?:apply|cover)"
"""After a semicolon, these words are an exception and no clause of their own."""
_LIFTED = re.compile(f"; {LIFTED}")

ADVERBS = (
    r"(?:(?:\w+(?<!app)(?<!comp)(?<!supp)(?<!re)(?<!rep)ly|also|then|thereafter|further|either|each|first|not|ever"
    r"|thereby) )*"
)
_STATES = (
    "deemed|considered|construed|regarded|treated as|presumed|interpreted|understood|read as|taken to|held (?:to"
    "|liable)"
    "|liable(?! (?:to \\w+ )?for)|without prejudice|binding|void|valid|invalid|null|effective|applicable"
    "|subject to|governed by (?:the )?laws?|as follows|equal|equivalent|exempt|excused|relieved|released|repealed"
    "|replaced|amended as|inserted|deleted|added|renumbered|in (?:force|effect|default|addition|breach)|unable|true"
    "|sufficient|conclusive|final|known as|called|referred to as|assisted by|punish\\w+|guilty|an?|the|no|that|those"
    "|EUR|\\d+"
)
_BINDS_NOBODY = re.compile(
    rf"(?:(?:up)?on (?:\w+ )?conviction,? )?{ADVERBS}"
    rf"(?:be {ADVERBS}(?:{_STATES})|have (?:been|had|\w+ed|the (?:same )?(?:meaning|effect)|effect|no)"
    r"|(?:continue to |cease to )?apply(?! (?:for an?|the|an?|those|these|such|this|its|their|appropriate|all)\b)"
    r"|means?|constitute|(?:enter|come) into (?:force|effect|operation)|take effect|expire|lapse|prevail|survive"
    r"|affect|prejudice|preclude|derogate|inure|accrue|run|begin to run|become|seem|appear to|vary|result|arise|occur"
    r"|need|want|wish|wonder|remain (?:in (?:full )?(?:force|effect)|valid|applicable|liable|unaffected)"
    r"|of|to|an?|the|that|well)\b|(?:or|and)\b",
    re.IGNORECASE,
)
_LIABLE = re.compile(rf"{ADVERBS}be (?:\w+ ){{0,3}}(?:liable|responsible)\b", re.IGNORECASE)
_PASSIVE = re.compile(
    rf"{ADVERBS}(?:only )?be {ADVERBS}(?:only )?(?:\w+ed|made|given|kept|sent|paid|taken|held|set|drawn|done|put|borne"
    r"|brought|built|shown|sold|chosen|written|withdrawn|withheld|met|laid|left|sought|undertaken|told|dealt|heard"
    r"|(?:due and )?payable|due(?= from)|at(?= (?:the )?\w+['’]s (?:\w+ )*?(?:cost|expense)))\b",
    re.IGNORECASE,
)


class Modal(NamedTuple):
    start: int
    end: int
    kind: Kind | None
    """None if it frees from a duty, or only advises."""
    is_weak: bool
    """Such as "will", which binds only a party to a contract."""


def modals(text: str, start: int, end: int) -> Iterator[Modal]:
    for match in _MODAL.finditer(text, start, end) if _CUE.search(text, start, end) else ():
        is_name = match[0] in ("May", "Will") and (match.start() > start or text[match.end() + 1 :][:1].isdigit())
        is_noun = match[0].lower() in ("may", "will") and _NOT_A_VERB.search(
            text, max(match.start() - 8, start), match.start()
        )
        is_exception = _LIFTED.search(text, max(match.start() - 20, start), min(match.end() + 8, end))
        is_aside = match["none"] and text.endswith(", but ", start, match.start())  # May, but need not, give.
        if not (is_aside or is_exception or is_name or (is_noun and (match[0].lower() == "will" or match[0] == "MAY"))):
            yield Modal(*match.span(), _KINDS.get(match.lastgroup or ""), _WEAK.match(match[0]) is not None)


def binds_nobody(text: str, verb: int, end: int, kind: Kind | None) -> bool:
    """Whether the words after a modal state what the law is, as "apply" and "be deemed" do."""
    return bool(_BINDS_NOBODY.match(text, verb, end) or (kind != "must" and _LIABLE.match(text, verb, end)))


def passive_end(text: str, verb: int, end: int) -> int | None:
    """Where "be informed" ends, if such words stand here."""
    return match.end() if (match := _PASSIVE.match(text, verb, end)) else None
