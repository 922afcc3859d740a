"""Fonts that draw a sign in a letter's place: "m" in the Symbol font is μ."""

from functools import lru_cache

UNKNOWN = "\ufffd"
"""Stands for a picture that has no entry here."""


def _from(code: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, code))


_SYMBOL = {
    **_from(0x20, " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_from(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    **_from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"),
    **_from(0xE0, "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪"),
    **_from(0xF1, "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
}
_WINGDINGS = {
    **_from(0x21, "✏✂✁"),
    **_from(0x28, "☎✆✉"),
    **_from(0x45, "☜☞☝☟"),
    **_from(0x4A, "☺😐☹"),
    **_from(0x6C, "●❍■☐☐☐☐⬧⧫◆❖⬥☒"),
    **_from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from(0x9E, "·•▪○○○◉◎○▪☐"),
    **_from(0xAA, "✦★✶"),
    **_from(0xD7, "◄➢"),
    **_from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    **_from(0xFB, "✗✓☒☑"),
}
_WINGDINGS_2 = {
    **_from(0x2A, "☐"),
    **_from(0x30, "☐"),
    **_from(0x35, "☐"),
    **_from(0x4F, "✗✓☒☑☒☒"),
    **_from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    **_from(0x95, "••●●○○○○◉◉▪▪■■☐☐☐☐"),
}
_WEBDINGS = {0x3D: "●", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"}
_DINGBATS = {
    **{code: chr(0x2700 + code - 0x20) for code in range(0x21, 0x7F)},
    0x25: "☎",
    0x2A: "☛",
    0x2B: "☞",
    0x48: "★",
    0x6C: "●",
    0x6E: "■",
    **_from(0x73, "▲▼◆❖◗"),
    **_from(0xA8, "♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩"),
    **{code: chr(0x2776 + code - 0xB6) for code in range(0xB6, 0xFF)},
    **_from(0xD5, "→↔↕"),
}
_FONTS = {
    **dict.fromkeys(("symbol", "symbolmt", "symbolps", "standardsymbolsps", "standardsyml"), _SYMBOL),
    **dict.fromkeys(("zapfdingbats", "zapfdingbatsitc", "itczapfdingbats", "dingbats", "zadb"), _DINGBATS),
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {},
    "webdings": _WEBDINGS,
}


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str] | None:
    name = font.rpartition("+")[2].partition(",")[0].partition("-")[0]  # As in ABCDEF+Wingdings-Regular.
    if (signs := _FONTS.get("".join(filter(str.isalnum, name)).lower())) is None:
        return None
    table = {code: signs.get(code, UNKNOWN) for code in range(0x21, 0x100)} | {0x20: " "}
    return table | {0xF000 + code: sign for code, sign in table.items()} | {0xA0: " "}


def is_symbol_font(font: str) -> bool:
    return _table(font) is not None


def shown(text: str, font: str) -> str:
    """What the font draws for its own codes, 20 to FF or F020 to F0FF. Other text, and other fonts', stays."""
    return text.translate(table) if (table := _table(font)) else text
