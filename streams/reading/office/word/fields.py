"""Fields that Word draws from their code each time, and so have no saved result: form boxes, symbols, equations."""

import re

from lxml.etree import _Element as Element

from streams.reading.notation import TICKED, UNTICKED, fraction, lowered, raised
from streams.reading.office.word.styles import ON, W, value
from streams.reading.symbol_fonts import UNKNOWN, is_symbol_font, shown

_SYMBOL = re.compile(r"""SYMBOL +(0x[\da-f]{1,4}|\d{1,5})\b(?:.*?\\f *(?:"([^"]*)"|(\S+)))?""", re.IGNORECASE)
_INNERMOST = re.compile(r"\\([a-z]) ?((?:\\[a-z]{2} ?\d{0,3} ?){0,4})\(([^()]*)\)", re.IGNORECASE)
_FORMATTING = re.compile(r'\\\* *(?:"[^"]*"|\S+)')
_LONGEST_CODE = 1000


def drawn(code: str, form: Element | None) -> str | None:
    """What the field shows, or None if that is its saved result. A sign that is not known is UNKNOWN."""
    if form is not None and form.find(f"{W}checkBox") is not None:
        return TICKED if (value(form, "checkBox/checked") or value(form, "checkBox/default")) in ON else UNTICKED
    if form is not None and (choices := form.findall(f"{W}ddList/{W}listEntry")):
        chosen = int(value(form, "ddList/result") or value(form, "ddList/default") or 0)
        return choices[chosen % len(choices)].get(f"{W}val", "")
    code = code.strip()[:_LONGEST_CODE]
    name, _, rest = code.partition(" ")
    if symbol := _SYMBOL.match(code):
        number = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
        return sign(number, symbol[2] or symbol[3] or "")
    if name.upper() == "MACROBUTTON":
        return rest.strip().partition(" ")[2]
    return _equation(_FORMATTING.sub("", rest)) if name.upper() == "EQ" else None


def sign(code: int, font: str) -> str:
    """In an ordinary font, a small code is one of Windows-1252."""
    if is_symbol_font(font):
        return shown(chr(code), font)
    if 0xF000 <= code <= 0xF0FF:
        return UNKNOWN
    return bytes([code]).decode("cp1252", "replace") if code <= 0xFF else chr(code)


def _equation(code: str) -> str:
    is_ruby = "\\ad" in code
    while (simpler := _INNERMOST.sub(lambda found: _term(found, is_ruby), code)) != code:
        code = simpler
    return UNKNOWN if "\\" in code else code.strip().translate(str.maketrans("\0\1", "()"))


def _term(found: re.Match[str], is_ruby: bool) -> str:
    """Its own brackets are set aside as control characters, so that the term around it can be found."""
    terms = [term.strip() for term in re.split("[,;]", found[3])]
    match found[1].lower(), terms:
        case "f", [numerator, denominator]:
            written = fraction(numerator, denominator, found.string[: found.start()])
        case "s", [term]:
            written = (lowered if "do" in found[2] else raised)(term)
        case "r", [*degree, term]:
            written = f"{raised(''.join(degree))}√({term})"
        case "o", _ if is_ruby:
            written = terms[-1]
        case "o", ["□", "√" | "✓" | "×" | "✔"]:
            written = TICKED
        case "o", ["○" | "□", term]:
            written = f"({term})"
        case _:
            written = UNKNOWN
    return written.translate(str.maketrans("()", "\0\1"))
