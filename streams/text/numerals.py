"""Numbers as laws write them: in Chinese, in Roman numerals, in English words, or in digits of any width."""

import re
import unicodedata
from functools import lru_cache

_DIGITS = "零一二三四五六七八九"
_IN_CONTRACTS = "〇壹贰叁肆伍陆柒捌玖"
_VALUES = {char: value for row in (_DIGITS, _IN_CONTRACTS, "○一两", "○一兩") for value, char in enumerate(row)}
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000}
_ROMAN = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_IN_WORDS = {word: value for value, word in enumerate(f"{ONES}|{_TEENS}".split("|"), 1)}
_IN_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)}
_WORDS = {value: word for word, value in _IN_WORDS.items()}
_ODD_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ODD_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}

CHINESE = "".join([*_VALUES, *_UNITS]) + "\u2f00\u2f06\u2f0b\u2f17"
"""For use inside a character class. Some PDFs hold the Kangxi radicals that look like 一, 二, 八 and 十."""

ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXLC])"

SPELLED = rf"(?>(?ai:(?:{_TENS})(?:[- ](?:{ONES})\b)?|{_TEENS}|{ONES}))(?!(?i:[- ]hundred))"
"""From one to ninety-nine."""


@lru_cache(4096)
def value_of(numeral: str) -> int | None:
    """None for what is no number, such as 十十."""
    if re.fullmatch(SPELLED, numeral):
        return sum(_IN_WORDS[word] for word in re.split("[- ]", numeral.lower()))
    numeral = "".join(unicodedata.normalize("NFKC", numeral).split())
    if numeral.isdecimal():
        return int(numeral)
    if re.fullmatch(ROMAN, numeral):
        values = [_ROMAN[letter] for letter in numeral]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    if numeral and all(char in _VALUES for char in numeral):  # Digit by digit, as in 一〇二.
        return int("".join(str(_VALUES[char]) for char in numeral))
    return _with_units(numeral)


def _with_units(numeral: str) -> int | None:
    total, digit, last_unit = 0, 0, 10_000
    for char in numeral:
        if char in _VALUES and not digit:
            digit = _VALUES[char]
        elif char in _UNITS and _UNITS[char] < last_unit:
            last_unit = _UNITS[char]
            total, digit = total + (digit or 1) * last_unit, 0
        else:
            return None
    return total + digit or None


@lru_cache(4096)
def chinese(number: int) -> str:
    if not 0 < number < 10_000:
        return str(number)
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    written = "".join("零" if digit == "0" else _DIGITS[int(digit)] + unit for digit, unit in places)
    written = re.sub("零+", "零", written).strip("零")
    return written[1:] if 10 <= number < 20 else written


def roman(number: int) -> str:
    if not 0 < number < 400:
        return str(number)
    written = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        written += letters * times
    return written


def in_words(number: int) -> str:
    if not 0 < number < 100:
        return str(number)
    return _WORDS.get(number) or f"{_WORDS[number - number % 10]}-{_WORDS[number % 10]}"


def ordinal_in_words(number: int) -> str:
    tens, hyphen, last = in_words(number).rpartition("-")
    return tens + hyphen + _ODD_ORDINALS.get(last, f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th")


ORDINALS = tuple(map(ordinal_in_words, range(1, 13)))
"""From "first" to "twelfth"."""


def letters(number: int) -> str:
    """As lists count: A to Z, then AA, BB."""
    return chr(65 + (number - 1) % 26) * (1 + (number - 1) // 26) if 0 < number < 400 else str(number)
