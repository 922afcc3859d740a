"""A cell's value as its number format shows it. Dates are written year first, which no reader can mistake."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import from_excel

from streams.reading.notation import fraction

BUILT_IN = BUILTIN_FORMATS | {
    **dict.fromkeys((*range(27, 32), 36, *range(50, 55), 57, 58), "yyyy-mm-dd"),  # Those of East Asia.
    **dict.fromkeys((32, 33, 34, 35, 55, 56), "h:mm:ss"),
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
}

_TOKEN = re.compile(r'"[^"]*"?|[\\_*!].|\[[^][]*\]|general|g/通用格式|g/標準|am/pm|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, ">": operator.gt, "=": operator.eq, "<=": operator.le, ">=": operator.ge, "<>": operator.ne}
_FRACTION = re.compile(r"(?:([#0?,]+)'+)?[#0?]+/([#0?]+|[1-9]\d*)")
_PLACES = "0#?"
_LONGEST = 255
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    codes: str
    """One character a token: a code such as 0, % or y, G for General, E for an exponent, and ' for a literal."""
    texts: list[str]
    """What each token shows where it is not replaced."""
    condition: tuple[str, float] | None
    is_elapsed: bool


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    split: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST]):
        split.append([]) if token == ";" else split[-1].append(token)
    sections = []
    for tokens in split:
        read = [*map(_read, tokens)]
        condition = next(((found[1], float(found[2])) for each in tokens if (found := _CONDITION.match(each))), None)
        is_elapsed = any(re.fullmatch(r"\[(h+|m+|s+)\]", token.lower()) for token in tokens)
        sections.append(_Section("".join(code for code, _ in read), [text for _, text in read], condition, is_elapsed))
    return sections


def _read(token: str) -> tuple[str, str]:
    lower = token.lower()
    if lower in ("general", "g/通用格式", "g/標準"):
        return "G", ""
    if lower in ("e+", "e-"):
        return "E", token
    if len(token) == 1:
        return (lower if lower in "0123456789#?.,%/@ymdhs" else "'"), token
    literals = {'"': token.strip('"'), "\\": token[1], "!": token[1]}
    return "'", token[2:-1].partition("-")[0] if token.startswith("[$") else literals.get(token[0], "")


def shown_text(text: str, code: str) -> str:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1].codes:
        return text
    pairs = zip(sections[-1].codes, sections[-1].texts, strict=True)
    parts = [text if each in "@G" else literal for each, literal in pairs]
    return text if [*filter(None, parts)] == [text] else "".join(parts)


def shown_number(value: float, code: str, epoch: datetime.datetime) -> str:
    section, is_signed = _section_for(value, _sections(code))
    codes = section.codes
    if section.is_elapsed or set(codes) & set("ymdhs"):
        return _moment(value, section, epoch)
    if "G" in codes or "@" in codes:
        texts = [
            f"{abs(value):.15g}" if each in "G@" else text for each, text in zip(codes, section.texts, strict=True)
        ]
    elif found := _FRACTION.search(codes):
        texts = [*section.texts[: found.start()], _fraction(abs(value), found), *section.texts[found.end() :]]
    elif set(codes) & set(_PLACES):
        texts = _digits(Decimal(f"{abs(value):.15g}"), section)
    else:
        return "".join(section.texts)
    written = "".join(texts).strip()
    return f"-{written}" if value < 0 and is_signed and re.search("[1-9]", written) else written


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, bool]:
    """Also whether a minus is to be added. A section for negative numbers shows their sign in its own way."""
    sections = [each for each in sections[:3] if "@" not in each.codes] or sections[:1]
    usual = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0)]
    for section, (test, bound) in zip(sections[:-1], usual, strict=False):
        test, bound = section.condition or (test, bound)
        if _TESTS[test](value, bound):
            return section, not (test.startswith("<") and test != "<>" and bound <= 0)
    return sections[-1], len(sections) != 2 or sections[0].condition is not None


def _digits(value: Decimal, section: _Section) -> list[str]:
    codes, texts = section.codes, [*section.texts]
    end = codes.find("E") if "E" in codes else len(codes)
    point = codes.find(".", 0, end) if "." in codes[:end] else end
    whole, decimals, powers = (
        [at for at in span if codes[at] in _PLACES]
        for span in (range(point), range(point, end), range(end, len(codes)))
    )
    is_grouped = bool(re.search("[0#?],[0#?]", codes[:point]))
    thousands = sum(len(commas) for commas in re.findall("(?<=[0#?]),++(?![0#?])", codes[:end]))
    for found in re.finditer("(?<=[0#?]),+", codes):
        texts[found.start() : found.end()] = [""] * len(found[0])
    value = value.scaleb(2 * codes.count("%") - 3 * thousands)
    if "E" in codes:
        step = max(len(whole), 1)
        power = Context(prec=step + len(decimals), rounding=ROUND_HALF_UP).plus(value).adjusted() // step * step
        value, texts[end] = value.scaleb(-power), "E-" if power < 0 else texts[end].rstrip("-")
        _fill(texts, codes, powers, str(abs(power) if value else 0))
    before, _, after = f"{value.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT):f}".partition(".")
    before = before.lstrip("0").zfill(sum(codes[at] == "0" for at in whole))
    if is_grouped or not whole:
        _fill(texts, "#" * len(codes), whole, "")
        first = whole[0] if whole else point
        texts[first] = (f"{int(before):,}" if is_grouped and before else before) + texts[first]
    else:
        _fill(texts, codes, whole, before)
    needed = len(after.rstrip("0"))
    for index, at in enumerate(decimals):
        texts[at] = after[index] if index < needed or codes[at] == "0" else ""
    return texts


def _fill(texts: list[str], codes: str, places: list[int], digits: str) -> None:
    """From the right. The first place takes all that is left over."""
    for at in reversed(places):
        taken, digits = (digits, "") if at == places[0] else (digits[-1:], digits[:-1])
        texts[at] = taken or ("0" if codes[at] == "0" else "")


def _fraction(value: float, found: re.Match[str]) -> str:
    if found[2][0] in _PLACES:
        numerator, denominator = Fraction(value).limit_denominator(10 ** len(found[2]) - 1).as_integer_ratio()
    else:
        numerator, denominator = round(value * int(found[2])), int(found[2])
    whole, numerator = divmod(numerator, denominator) if found[1] else (0, numerator)
    before = str(whole) if whole or not numerator else ""
    return before + (fraction(str(numerator), str(denominator), before) if numerator else "")


def _moment(value: float, section: _Section, epoch: datetime.datetime) -> str:
    codes = section.codes
    has_time, has_seconds = "h" in codes or "s" in codes, "s" in codes
    if section.is_elapsed or (has_time and not set(codes) & set("yd")):
        minutes, seconds = divmod(round((abs(value) if section.is_elapsed else value % 1) * 86400), 60)
        return f"{'-' * (value < 0)}{minutes // 60:02}:{minutes % 60:02}" + f":{seconds:02}" * has_seconds
    try:
        moment = from_excel(value, epoch)
    except (OverflowError, ValueError):
        moment = None
    if not isinstance(moment, datetime.datetime):
        return f"{value:.15g}"
    if has_time:
        return moment.isoformat(" ", "seconds" if has_seconds else "minutes").removesuffix(" 00:00:00")
    return moment.date().isoformat()[: 10 if "d" in codes else 7 if "m" in codes else 4]
