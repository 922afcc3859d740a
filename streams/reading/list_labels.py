"""The ways that lists count, under the names that CSS gives them where it has one."""

from collections.abc import Callable, Sequence

from streams.reading.symbol_fonts import shown
from streams.text.numerals import chinese, in_words, letters, ordinal_in_words, roman

BULLET = "•"
UNKNOWN_COUNTING = "A list counts in a way that is not known, and was given digits."

_LATIN = "abcdefghijklmnopqrstuvwxyz"


def _listed(signs: Sequence[str]) -> Callable[[int], str]:
    return lambda number: signs[number - 1] if 0 < number <= len(signs) else str(number)


def _alphabetic(signs: str) -> Callable[[int], str]:
    """After z come aa and ab."""

    def written(number: int) -> str:
        before, last = divmod(number - 1, len(signs))
        return (written(before) if before else "") + signs[last] if number > 0 else str(number)

    return written


def _respelt(write: Callable[[int], str], usual: str, other: str) -> Callable[[int], str]:
    return lambda number: write(number).translate(str.maketrans(usual, other))


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


COUNTINGS: dict[str, Callable[[int], str]] = {
    "none": lambda number: "",
    "decimal": str,
    "decimal-leading-zero": "{:02}".format,
    "fullwidth-decimal": _respelt(str, "0123456789", "０１２３４５６７８９"),
    "cjk-decimal": _respelt(str, "0123456789", "〇一二三四五六七八九"),
    "circled-decimal": _listed("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "bracketed-decimal": "({})".format,
    "dotted-decimal": "{}.".format,
    **dict.fromkeys(("lower-alpha", "lower-latin"), _alphabetic(_LATIN)),
    **dict.fromkeys(("upper-alpha", "upper-latin"), _alphabetic(_LATIN.upper())),
    "lower-doubled": lambda number: letters(number).lower(),
    "upper-doubled": letters,
    "lower-roman": lambda number: roman(number).lower(),
    "upper-roman": roman,
    "lower-greek": _alphabetic("αβγδεζηθικλμνξοπρστυφχψω"),
    "lower-russian": _alphabetic("абвгдежзиклмнопрстуфхцчшщыэюя"),
    **dict.fromkeys(("simp-chinese-informal", "trad-chinese-informal", "cjk-ideographic"), chinese),
    "japanese-informal": chinese,
    "bracketed-chinese": lambda number: f"（{chinese(number)}）",
    "simp-chinese-formal": _respelt(chinese, "一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟"),
    "trad-chinese-formal": _respelt(chinese, "一二三四五六七八九十百千", "壹貳參肆伍陸柒捌玖拾佰仟"),
    "cjk-heavenly-stem": _listed("甲乙丙丁戊己庚辛壬癸"),
    "cjk-earthly-branch": _listed("子丑寅卯辰巳午未申酉戌亥"),
    "katakana": _alphabetic("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワ"),
    "katakana-iroha": _alphabetic(
        "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシ"
    ),
    "hangul": _alphabetic("가나다라마바사아자차카타파하"),
    "ordinal": _ordinal,
    "words": lambda number: in_words(number).capitalize(),
    "ordinal-words": lambda number: ordinal_in_words(number).capitalize(),
}


def bullet(sign: str, font: str = "") -> str:
    """A tick or a box says something. All other bullets are alike."""
    sign = shown(sign, font)
    return sign if sign in (*"☐☑☒✓✔✗✘",) else BULLET
