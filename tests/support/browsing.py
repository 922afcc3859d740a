"""What browser tests do and look at."""

from urllib.parse import parse_qsl, urlencode

import pymupdf
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 720}

_DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector(".dropzone").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""

# Measured on the screen, in fractions of the image that each mark lies on.
_MARKS = """marks => marks.map(mark => {
    const [box, image] = [mark, mark.parentNode.querySelector("img")].map(each => each.getBoundingClientRect());
    const across = [box.left, box.right].map(x => (x - image.left) / image.width);
    const down = [box.top, box.bottom].map(y => (y - image.top) / image.height);
    return [Number(mark.closest("figure").dataset.page), across[0], down[0], across[1], down[1]];
})"""

_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".screen, .list, .document, .panel")]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className || each.tagName)"""


def visit(page, server, screen, **params):
    page.goto(f"{server.url}/#/{screen}?{urlencode(params)}")


def params_of(address):
    return dict(parse_qsl(address.partition("?")[2]))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def sign_in(page, key):
    page.get_by_label("Key", exact=True).fill(key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def drop(page, files):
    """`files` maps names to bytes."""
    expect(page.locator(".dropzone")).to_be_visible()
    page.evaluate(_DROP, [[name, [*content]] for name, content in files.items()])


def chosen_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def copied(page, control):
    page.evaluate("navigator.clipboard.writeText('')")
    control.click()
    expect(page.locator(".toast", has_text="copied").last).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def saved(page, control):
    """The name and bytes of the download that a control starts."""
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def tab_to(page, control):
    """Reaches a control with the Tab key alone."""
    expect(control).to_be_visible()
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key does not reach {control}.")


def words_under(page, selector, content, pages):
    """What the PDF itself prints under the marks, by page."""
    for number in pages:
        expect(page.locator(f"[data-page='{number}'] img")).to_be_attached()
    found, document = {}, pymupdf.open(stream=content)
    for number, x0, y0, x1, y1 in page.locator(selector).evaluate_all(_MARKS):
        sheet = document[number - 1]
        mark = pymupdf.Rect(x0, y0, x1, y1) * pymupdf.Matrix(sheet.rect.width, sheet.rect.height)
        for *corners, word, _, _, _ in sheet.get_text("words"):
            if (mark & (box := pymupdf.Rect(corners))).get_area() > 0.5 * box.get_area():
                found.setdefault(number, []).append(word)
    return {number: " ".join(words) for number, words in found.items()}


def barriers(page):
    """axe-core's serious findings, and what scrolls sideways, at a laptop's width and at a phone's."""
    expect(page.locator(".loading")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = []
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        found += [(size["width"], "scrolls sideways", name) for name in page.evaluate(_TOO_WIDE)]
        rules = {"color-contrast": {"enabled": size is LAPTOP}}  # The dearest rule, and colours are the same at both.
        options = {"resultTypes": ["violations"], "preload": False, "rules": rules}
        for rule in page.evaluate("options => axe.run(options).then(all => all.violations)", options):
            if rule["impact"] in ("serious", "critical"):
                found += [(size["width"], rule["id"], node["html"][:200]) for node in rule["nodes"][:3]]
    return found
