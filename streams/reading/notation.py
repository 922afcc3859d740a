"""How meaning that sits in formatting is written in plain text. Every format writes it the same way."""

import re

TICKED, UNTICKED = "☒", "☐"

_RAISED = dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_SEVERAL_MARKS = re.compile(r"\d{1,3}(?:, ?\d{1,3})+")
_ENDING = re.compile(r"st|nd|rd|th|bis|ter|quater|[oa]s?|e|er|re|ème|me|lle|tm|sm", re.IGNORECASE)
"""Of 1st, Nº, 2e and the like, which mean the same on the line."""
_SET_APART = re.compile(r"[①-⓿❶-➓㉑-㉟]+|\[[^][]*\]|〔[^〔〕]*〕|【[^【】]*】|（[^（）]*）|\([^()]*\)")
_LONGEST_SHIFT = 20
"""Longer text is raised or lowered for its look alone."""


def raised(text: str) -> str:
    """An exponent or a footnote's mark: 10³, $500¹, or 10^(1.5) where Unicode has no small form."""
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    """An index: H₂O, or L_(max) where Unicode has no small form."""
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    if len(core) > _LONGEST_SHIFT or not any(char.isalnum() or char in "+-−" for char in core):
        return text
    if _SEVERAL_MARKS.fullmatch(core) or all(char in forms or char in forms.values() for char in core):
        return "".join(forms.get(char, char) for char in text)
    if _SET_APART.fullmatch(core) or (sign == "^" and _ENDING.fullmatch(core)):
        return text
    return text.replace(core, sign + (core if len(core) == 1 else f"({core})"))


def fraction(numerator: str, denominator: str, before: str = "") -> str:
    """2/3, or (a+b)/2. After a digit in the text `before`, it begins with a space: 1 1/2 is not 11/2."""
    return f"{' ' * before[-1:].isdigit()}{grouped(numerator)}/{grouped(denominator)}"


def grouped(term: str) -> str:
    """In brackets, unless it is one number or word."""
    term = term.strip()
    return term if re.fullmatch(r"[\w.,%]*|\([^()]*\)", term) else f"({term})"
