"""A text as the patterns read it: unwrapped, without emphasis marks and tags, and cut into sentences."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator

from streams.structure.clause_ids import CHINESE_CLAUSE, CHINESE_DIVISION, NAMED_CLAUSE
from streams.structure.wording import TAG
from streams.text.lazy import lazy
from streams.text.numerals import CHINESE
from streams.text.scanning import scan, translated
from streams.text.scripts import HAN, is_tight

Span = tuple[int, int]

ITEM = (
    rf"(?:[(（](?:\d{{1,3}}[a-z]?|[a-zA-Z]{{1,2}}|[ivx]{{3,5}}|[{CHINESE}]{{1,3}})[)）]|[a-z\d]{{1,2}}[)）]|[-–—•·] )"
)
_NUMBER = (
    rf"(?:{CHINESE_CLAUSE}(?=[ 【\n])|[{CHINESE}]{{1,3}}、|\d{{1,3}}[、．](?!\d)"
    rf"|(?=[A-Z§]){NAMED_CLAUSE}(?:[.:](?!\d)|(?<=\.\d)(?!\d)|(?= [A-Z]))"
    r"|\d{1,4}(?:\. ?\d{1,4}){0,5}(?:[.:](?!\d)|(?<=\.\d)(?!\d)|(?= [A-Z])))"
)
_LEAD = re.compile(rf"(?: ?(?:{ITEM}|{_NUMBER}|【[^】\n]{{1,40}}】|>)){{0,6}} ?")
_ITEM = re.compile(ITEM)
_OPENS = lazy(rf"{ITEM}|{_NUMBER}|[#|]|{CHINESE_DIVISION}")
_SAME_LETTERS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_NOISE = re.compile(
    r"(?=[\s#*_<\u00ad\u200b\ufeff])(?! [^\s#])(?:(?:\s|^#{1,6} |(?<=\n)#{1,6} ){2,}|[^\S ]|^#{1,6} |\*{1,3}|__"
    rf"|[\u00ad\u200b\ufeff]|{TAG.pattern})"
)
_GOES_ON = re.compile(r"(?:[,，、]|\b(?:the|an?|of|to|in|by|for|with|under|that|this|shall|must|may|means|not))$")
_NEW_SENTENCE = re.compile(r"(?:The|An?|This|Where|When|If|In|For|Each|Any|No) |[\"“‘']")
_STOP = re.compile(  # It opens with one class of characters, which the engine finds many times faster.
    r"[\n。！？；;.!?](?:(?<![.!?])"
    r"|(?<!\b[A-Z].)(?<!\b(?:No|Mr|Ms|Dr|St|Co|al|cf|vs).)(?<!\b(?:Art|Sec|Inc|Ltd|Pub|Mrs|Fig|e\.g|i\.e).)(?<!Corp.)"
    r"(?=[\"”’']?(?:\n|\Z| [A-Z(\"“‘']| \d{1,3}\.)))"
)
_CHINESE = re.compile(f"[{HAN}]")
_PAUSE = re.compile(r"[\n。！？；;，：]|[,.:](?!\d)(?<![A-Z]\.)")
_LONGEST_LIST = 1500
_LONGEST_SENTENCE = 20_000


def is_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


def _wrapped(text: str, start: int, end: int) -> bool:
    """Whether the line break at this span only wraps a sentence."""
    line, rest = text[max(start - 60, 0) : start].rpartition("\n")[2], text[end : end + 24]
    if (
        not line
        or not rest
        or line[-1] in ".;:!?。；：！？|"
        or text.count("\n", start, end) > 1
        or "#" in text[start:end]
    ):
        return False
    if _OPENS.match(rest):
        return bool(_GOES_ON.search(line)) and line[-1].isalpha()
    if rest[0].islower() or _GOES_ON.search(line):
        return not re.fullmatch(r"[\d. ]+", line) and not re.search(
            r"(?:\A|\n)[\d.]+\n.*\Z", text[max(start - 70, 0) : start]
        )
    return len(line) >= 20 if is_tight(line[-1]) else len(line) >= 50 and not _NEW_SENTENCE.match(rest)


def _instead(text: str, start: int, end: int) -> str:
    found = text[start:end]
    if found[0] == "<":
        return ""
    if "\n" not in found:
        return " " * any(map(str.isspace, found)) * (start > 0)
    if not _wrapped(text, start, end):
        return "\n"
    return "" if is_tight(text[start - 1]) or is_tight(text[end]) or text[start - 1] == "-" else " "


class Prose:
    """Patterns match in `text`. `original` takes their spans back to the text that was given."""

    def __init__(self, given: str) -> None:
        given = translated(given, _SAME_LETTERS)
        pieces, at = [], 0
        self._starts, self._dropped = [0], [0]
        for noise in scan(_NOISE, given):
            kept = _instead(given, *noise.span())
            pieces += [given[at : noise.start()], kept]
            at = noise.end()
            if dropped := len(noise[0]) - len(kept):
                self._dropped.append(self._dropped[-1] + dropped)
                self._starts.append(at - self._dropped[-1])
        self.text = "".join([*pieces, given[at:]])

    def original(self, start: int, end: int) -> Span:
        first, last = (at + self._dropped[bisect_right(self._starts, at) - 1] for at in (start, end - 1))
        return first, last + 1

    def position(self, original: int) -> int:
        """Where a place in the given text is in `text`."""
        piece = (
            bisect_right(range(len(self._starts)), original, key=lambda at: self._starts[at] + self._dropped[at]) - 1
        )
        limit = self._starts[piece + 1] if piece + 1 < len(self._starts) else len(self.text)
        return min(original - self._dropped[piece], limit)

    def after_numbering(self, start: int) -> int:
        lead = _LEAD.match(self.text, start)
        return lead.end() if lead else start

    def sentences(self) -> Iterator[Span]:
        """Without their numbering and their closing mark. A semicolon ends one too."""
        start = 0
        for end in [*(stop.start() for stop in scan(_STOP, self.text)), len(self.text)]:
            if (first := self.after_numbering(start)) < end:
                yield first, min(end, first + _LONGEST_SENTENCE)
            start = end + 1

    def full_stop(self, start: int, limit: int, text: str = "") -> int:
        """Where the sentence ends, past any semicolon. `text` is this one with some of its words blanked."""
        stops = (stop.start() for stop in _STOP.finditer(text or self.text, start, limit + 3) if stop[0] not in ";；")
        return min(next(stops, limit), limit)

    def with_list(self, end: int, limit: int) -> int:
        """If a colon or dash ends the sentence here, where the list under it ends. Otherwise `end`."""
        text = self.text
        if not text[max(end - 2, 0) : end].rstrip().endswith((":", "：", "—", "–")):
            return end
        limit, first_kind = min(limit, end + _LONGEST_LIST), None
        while text.startswith("\n", end) and (item := _ITEM.match(text, end + 1)):
            kind = item[0].strip("(（)）").isdigit()
            first_kind = kind if first_kind is None else first_kind
            line_end = len(text) if (found := text.find("\n", end + 1, limit + 1)) < 0 else found
            if line_end > limit or text[end - 1] == "。" or (text[end - 1] == "." and kind != first_kind):
                break
            end = line_end
        return end

    def trimmed(self, start: int, end: int) -> Span:
        words = self.text[start:end]
        left = words.lstrip(" \n,:，：—–")
        kept = re.sub(r"[;,] (?:and|or)$", "", left.rstrip(" \n")).rstrip(" \n.,;。，；")
        return end - len(left), end - len(left) + len(kept)

    def phrase(self, start: int, end: int, reach: int = 80) -> Span:
        """The span with the words around it, as far as the nearest punctuation or the last space within reach."""
        text = self.text
        before = [pause.end() for pause in _PAUSE.finditer(text, max(start - reach, 0), start)]
        first = before[-1] if before else 0 if start <= reach else text.find(" ", start - reach, start) + 1 or start
        after = _PAUSE.search(text, end, end + reach)
        last = after.start() if after else len(text) if len(text) - end <= reach else text.rfind(" ", end, end + reach)
        return min(self.after_numbering(first), start), end + len(text[end : max(last, end)].rstrip())
