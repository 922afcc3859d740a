"""Small laws with the text under test in their second article."""

_FIRST = "1. Records shall be kept:\n(a) dry;\n(b) cool;\n(c) dark.\n2. They shall be listed.\n3. Lists shall be open."


def act(second, *more):
    texts = (_FIRST, second, *more, "This Regulation shall apply at once.")
    return "\n\n".join(f"Article {number}\nSubject\n{text}" for number, text in enumerate(texts, 1))


def tiao(second, *more):
    first = "档案应当保存。\n下列档案应当移交：\n（一）文书；\n（二）图纸；\n（三）照片。"
    texts = (first, second, *more, "本法自公布之日起施行。")
    return "\n".join(f"第{number}条 {text}" for number, text in zip("一二三四五六七八九", texts, strict=False))
