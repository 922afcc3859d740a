"""Terms that a text defines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streams.extraction.patterns.prose import Prose, is_chinese
from streams.extraction.spelling import tidy
from streams.structure.clause_ids import NUMBERED
from streams.text.lazy import lazy
from streams.text.scanning import scan
from streams.text.scripts import HAN


class Definition(NamedTuple):
    term: str
    meaning: str
    start: int
    end: int
    tracked: bool = True
    """Whether its uses are worth listing. Not if it holds only within its own clause, or is a word such as 以上."""


_HEADING = lazy(rf"{NUMBERED}|\d{{1,2}}\.? [^\n:：]{{1,40}}\n")


class _Head(NamedTuple):
    """A definition up to where its meaning begins."""

    start: int
    meaning_at: int
    terms: list[str]


_LONGEST_MEANING = 2000
_CUE = re.compile(r"所称|所稱|指|mean|include|refers? to|defined as|stands for|denotes")
_LOCAL = re.compile(
    r"[本前该上][条款项]|(?i:(?:purposes? of|used in|in) this (?:paragraph|subsection|section|article|clause))"
)
_OF_COUNTING = re.compile("[不均都]?包[括含]本数")

_ZH_TERM = r"(?P<term>[^，,。；;：:\n]{1,32}?)"
_ZH_MEANS = r"[，,：:]? ?(?:是指|系指|係指|指的是|(?<=[，,：:”」\"])指(?![导定挥令示出标控使派引南纹]))"
_ZH_CALLED = re.compile(
    rf"(?:[^，,。；;\n]{{0,30}}?所[称稱指][的之]?|(?:在?本\w{{1,5}}?中[的，,]|前款(?:规定|所说)的)) ?{_ZH_TERM}"
    rf"(?:{_ZH_MEANS}|(?P<kept>[，,]?不?包括)|[，,](?:是|即|[为為]|[谓謂]))"
)
_ZH_PLAIN = re.compile(rf"(?:其中[，,]?|所谓)?{_ZH_TERM}{_ZH_MEANS}")
_ZH_NO_TERM = re.compile(
    r"^(?:[这那其它他她我你此该]|但|而|如果)|(?:[不也就还都只并或]|主要|一般|通常|往往|可能|不仅|的)$"
)

_QUOTED = r"(?:[\"“][^\"“”\n]{1,80}[\"”]|['‘](?:[^'‘’\n]|['’](?=s\b)){1,80}['’](?!\w))"
_VERB = (
    r"(?:(?:shall |will )?(?:means?|refers? to|denotes?)|(?:is|are) defined as|stands for"
    r"|(?P<kept>(?:shall )?(?:ha(?:s|ve) the (?:same |respective )?meanings?|includes?)))(?!\w)"
)
_EN_QUOTED = lazy(
    rf"(?<!\w)(?P<term>{_QUOTED}(?:(?:,|,? or|,? and) {_QUOTED}){{0,3}})(?: \([^()\n]{{1,40}}\))?"
    r"(?:,? (?:of|for|in relation to|with respect to|in respect of|as used|when used|as applied) "
    rf"[^;.\"“‘\n]{{1,80}}?)?,? {_VERB}"
)
_EN_PLAIN = re.compile(
    r"(?:(?P<lead>(?:For (?:the )?purposes? of|As used in|In|Except as \w+ in) [^,\n]{0,40}this [^,\n]{1,60}, )"
    r"(?:the term |an? )?|(?P<named>The term ))?"
    rf"(?P<term>[^\W\d][\w/&'’-]{{0,30}}(?: [\w/&'’-]{{1,30}}){{0,8}}?)(?: \([^()\n]{{1,40}}\))?:? {_VERB}"
)
_NOT_IN_TERM = re.compile(
    r"\b(?:this|that|these|those|it|which|what|who|he|she|they|we|you|such|any|all|no|not|is|are|was|were|may|must|can"
    r"|shall|also|by|if|when|whether|but|so|here|there|his|her|their|our|my|your|never)\b(?!-)"
    r"|^(?:the|an?|to|other|(?:high|low|larg|small|great)er) |\b(?:usual|simp|general|typical|real|on|often)(?:ly)?$",
    re.IGNORECASE,
)
_NOT_A_MEANING = re.compile(
    r" (?:of|for|by|and|or|well|no|nothing|it|we|you|he|she|they|I|there|used|is|are|may|shall|must)\b|[.,] ?$"
)

_GLOSSARY = re.compile(
    r"(?=[下以如术名释定fFdDgGaA])(?:(?:下列|以下|如下)(?:用语|术语|词语|名词|缩略语|定义)|术语[和与及]定义"
    r"|(?:名词解释|释义|定义)[:：]?$"
    r"|(?i:following (?:terms|definitions|abbreviations|meanings)"
    r"|(?:definitions|glossary|abbreviations|acronyms)[.:]?$))",
    re.MULTILINE,
)
_ENTRY = re.compile(
    r"(?P<term>[^\W\d_][^，,。；;：:.\n]{0,59}?|[\"“][^\n\"”]{1,60}[\"”])(?:：|:(?!/)| [–—-] |——) ?(?=[^\n]{4})"
)
_NUMBERED_ENTRY = re.compile(
    r"(?P<part>\d{1,2})(?:\. ?\d{1,3}){1,3}[ \n](?P<term>[^\W\d_][^。；;：:.\n]{0,79})\n(?=[^\n]{8})"
)
_NO_ENTRY = re.compile(r"(?i:note|example|source|see|table|figure)\b|注|示例|来源|例如|.*…")
_ENGLISH_NAME = re.compile(rf"(?<=[{HAN}]) ?[A-Za-z][ -~]*$")
_MOST_MISSES = 3
"""So many lines in a row that are no entries end a glossary."""


def _unquoted(term: str) -> str:
    return term.strip(" \"'“”‘’「」,")


def _meaning_at(match: re.Match[str]) -> int:
    """A verb such as "includes" says something that "means" does not, so it stays in the meaning."""
    return match.start("kept") if match.groupdict().get("kept") else match.end()


def _chinese(text: str, start: int, end: int) -> Iterator[_Head]:
    match = _ZH_CALLED.match(text, start, end) or _ZH_PLAIN.match(text, start, end)
    if match and (match.re is _ZH_CALLED or not _ZH_NO_TERM.search(match["term"])):
        named = re.findall(r"“([^”]+)”", match["term"]) if match["term"].startswith("“") else []
        term = re.sub(r"[(（]以下[^)）]*[)）]", "", match["term"])
        yield _Head(start, _meaning_at(match), named or [_unquoted(term)])


def _variants(term: str) -> list[str]:
    """Two terms in "Violation or violate", and one in "Loss or damage"."""
    first, _, second = term.partition(" or ")
    return [first, second] if second and second.lower()[:5] in first.lower() else [term]


def _english(text: str, start: int, end: int) -> Iterator[_Head]:
    quoted = False
    for match in _EN_QUOTED.finditer(text, start, end):
        opens = re.search(
            r"(?:^|[,:—)] ?|\b(?:terms?|words?|expression|phrase|and|[Aa]n?|[Tt]he) )$",
            text[max(start, match.start() - 12) : match.start()],
        )
        if opens and not _NOT_A_MEANING.match(text, match.end(), end):
            quoted = True
            named = [_unquoted(term) for term in re.findall(_QUOTED, match["term"])]
            yield _Head(match.start(), _meaning_at(match), named)
    if quoted or not (plain := _EN_PLAIN.match(text, start, end)):
        return
    announced = plain["lead"] or plain["named"]
    # Without quotation marks, only the plainest verbs tell a definition from any other sentence.
    verb = re.search(r"(?:means|shall mean|defined as|stands for|meaning)$", plain[0])
    if (announced or (verb and plain["term"][0].isupper())) and not _NOT_IN_TERM.search(plain["term"]):
        explains = not announced and text.startswith(" that ", plain.end()) and text[start - 1 : start] == " "
        if not explains and not _NOT_A_MEANING.match(text, plain.end(), end):
            yield _Head(plain.start("term"), _meaning_at(plain), _variants(plain["term"]))


def _entries(prose: Prose) -> Iterator[_Head]:
    """Under a heading or lead-in that announces them: "term: meaning", or number, term and meaning as in standards."""
    text, at = prose.text, 0
    while announced := next(scan(_GLOSSARY, text, at), None):
        at, misses, part = text.find("\n", announced.end()) + 1, 0, None
        while at and misses < _MOST_MISSES:
            entry = _NUMBERED_ENTRY.match(text, at)
            if entry and entry["part"] == (part := part or entry["part"]):
                is_sentence = _CUE.search(text, entry.end(), entry.end() + len(entry["term"]) + 8)
                term = "" if is_sentence else _ENGLISH_NAME.sub("", entry["term"])
            elif entry or _HEADING.match(text, at, at + 50):
                break
            else:
                entry = _ENTRY.match(text, prose.after_numbering(at))
                term = entry["term"] if entry and not _CUE.search(entry["term"]) else ""
            if entry and term and len(term.split()) <= 6 and not _NO_ENTRY.match(term) and not _GLOSSARY.search(term):
                yield _Head(entry.start("term"), entry.end(), [_unquoted(term)])
                at, misses = entry.end(), 0
            else:
                misses += 1
            at = text.find("\n", at) + 1
        if not at:
            return


def _heads(prose: Prose) -> list[_Head]:
    text = prose.text
    found = {head.start: head for head in _entries(prose)}
    for start, end in prose.sentences():
        if _CUE.search(text, start, end):
            read = _chinese if is_chinese(text[start : min(end, start + 40)]) else _english
            found |= {head.start: head for head in read(text, start, end)}
    return sorted(found.values())


def definitions(prose: Prose) -> Iterator[Definition]:
    """A meaning runs to its full stop, or through the list that it opens, and never into the next definition."""
    text, heads = prose.text, _heads(prose)
    for head, limit in zip(heads, [*(head.start for head in heads[1:]), len(text)], strict=False):
        limit = min(limit, head.meaning_at + _LONGEST_MEANING)
        start, end = prose.trimmed(head.meaning_at, prose.with_list(prose.full_stop(head.meaning_at, limit), limit))
        if end - start < 2 or text[end - 1] in ":：":
            continue
        meaning = text[start:end].replace("\n", "") if is_chinese(head.terms[0]) else tidy(text[start:end])
        lead = re.split(r"[\n。]|\. ", text[max(head.start - 60, 0) : head.meaning_at])[-1]
        tracked = not (_LOCAL.search(lead) or _OF_COUNTING.match(meaning))
        for term in filter(None, head.terms):
            yield Definition(term, meaning, *prose.original(head.start, end), tracked)
