"""Turns the characters that a PDF names into the ones that a reader would type."""

import re
import unicodedata

# Radicals that Unicode gives no decomposition, though fonts map the plain characters' glyphs to them.
_RADICALS = dict(
    zip(
        "⺁⺇⺌⺎⺏⺐⺒⺓⺔⺘⺛⺝⺞⺟⺠⺡⺣⺤⺦⺨⺩⺪⺫⺬⺭⺮⺯⺰⺶⺸⺹⺼⺾⻁⻂⻃⻄⻅⻆⻈⻉⻊⻋⻌⻍⻏⻐⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
        "厂几小兀尣尢巳幺彑扌旡月歺母民氵灬爫丬犭王疋目示礻竹糹纟羊羊耂月艹虎衤覀西见角讠贝足车辶辶阝钅長镸长门阝雨青韦页风飞食饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
        strict=True,
    )
)
_SYMBOL_BULLETS = dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf0fc\uf06c\uf06e\uf075\uf076", "•")
_UNKNOWN = "\x00-\x08\x0e-\x1f\x7f\ud800-\udfff"
"""What a font without a usable map to Unicode yields."""
_INVISIBLE = "\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff"
_VARIANTS = "\u2f00-\u2fdf\uf900-\ufaff\ufb00-\ufdff\ufe70-\ufefc"
"""Kangxi radicals, compatibility ideographs, ligatures and the shaped forms of Arabic letters."""

_UPRIGHT = dict(
    zip("︐︑︒︓︔︕︖︙︱︵︶︹︺︻︼︽︾︿﹀﹁﹂﹃﹄", "，、。：；！？…—（）〔〕【】《》〈〉「」『』", strict=True)
)
"""The forms that punctuation has in vertical text."""
_PLAIN = _RADICALS | _SYMBOL_BULLETS | _UPRIGHT

_ODD = re.compile(f"[{_UNKNOWN}{_INVISIBLE}{_VARIANTS}{''.join(_PLAIN)}]|\u00ad(?!\\s*$)")
_VARIANT = re.compile(f"[{_VARIANTS}]")


def replacements(text: str) -> dict[int, str]:
    """What to put in place of the character at each index. Signs such as ≥, ² and ½ stay as they are."""
    return {found.start(): _plain(found[0]) for found in _ODD.finditer(text)}


def _plain(char: str) -> str:
    if _VARIANT.match(char):
        return unicodedata.normalize("NFKC", char).strip()
    if unicodedata.category(char) in ("Cc", "Cs"):
        return "\ufffd"
    return _PLAIN.get(char, "")
