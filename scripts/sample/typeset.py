"""Typesets the samples. After editing one's HTML, run it with that file's name, such as `zh` or `cycles_2025`."""

import io
import sys
from pathlib import Path

import pymupdf

HERE = Path(__file__).parent
PAGE = pymupdf.paper_rect("a5")
CSS = """
body { font-family: serif; font-size: 11pt; line-height: 1.35 }
h1, h2, h3, .note { text-align: center; text-indent: 0 }
h1 { font-size: 18pt; margin: 0 } h2 { font-size: 12.5pt; margin: 10pt 0 4pt } h3 { font-size: 11pt; margin: 8pt 0 2pt }
p { margin: 0 0 4pt; text-align: justify }
"""
CHINESE = "body { font-size: 12pt; line-height: 1.9 } p { text-indent: 24pt; margin: 0 }"
SAMPLES = {
    "zh": ("samples/community_records_zh.pdf", "社区档案保管条例", CHINESE),
    "en": ("samples/community_records_en.pdf", "Community Records Regulation", ""),
    "cycles_2022": ("examples/demo/cycles_2022.pdf", "Shared Cycles Regulation", ""),
    "cycles_2025": ("examples/demo/cycles_2025.pdf", "Shared Cycles Regulation", ""),
}


def typeset(name: str, path: str, title: str, css: str) -> None:
    story, out = pymupdf.Story((HERE / f"{name}.html").read_text("utf-8"), CSS + css), io.BytesIO()
    writer = pymupdf.DocumentWriter(out)
    story.write(writer, lambda *_: (PAGE, pymupdf.Rect(40, 60, PAGE.width - 40, PAGE.height - 60), None))
    writer.close()
    document = pymupdf.open(stream=out)
    for page in document:
        for top, words in ((24, title), (PAGE.height - 42, f"– {page.number + 1} –")):
            margin = pymupdf.Rect(40, top, PAGE.width - 40, top + 20)
            page.insert_htmlbox(margin, words, css="* { font-size: 8pt; color: #666; text-align: center }")
    document.set_metadata({"title": title})
    document.subset_fonts()
    document.ez_save(HERE.parents[1] / path, garbage=4, no_new_id=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SAMPLES:
        typeset(name, *SAMPLES[name])
