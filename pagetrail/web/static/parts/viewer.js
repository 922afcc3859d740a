// A document's original pages, or its text if it has none, with cited words highlighted.

import { get, path, request } from "../api.js";
import { fill, h, words } from "../dom.js";
import { marked } from "./marks.js";

const percent = (fraction) => `${100 * fraction}%`;

function boxElement(kind, box) {
  const [left, top, width, height] = [box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0].map(percent);
  return h(`span.${kind}`, { style: { left, top, width, height } });
}

/** Centres the marks if they fit, and otherwise shows the first near the top. */
function reveal(scroller, marks) {
  const frame = scroller.getBoundingClientRect();
  const top = marks[0].getBoundingClientRect().top;
  const height = Math.max(0, marks.at(-1).getBoundingClientRect().bottom - top);
  scroller.scrollTop += top - frame.top - Math.max(48, (frame.height - height) / 2);
}

async function allPages(docId, signal) {
  const pages = [];
  for (let after = 0; after != null;) {
    const found = await get(path`/documents/${docId}/pages`, { text: false, limit: 1000, after }, signal);
    pages.push(...found.pages);
    after = found.next;
  }
  return pages;
}

/** Only pages near the screen hold an image, so a long document costs no more memory than a short one. */
class Sheet {
  constructor(docId, page, signal) {
    Object.assign(this, { docId, page, signal });
    const notes = [
      page.label && page.label !== `${page.page_num}` && `printed as ${page.label}`,
      page.ocr && "read by OCR",
    ];
    this.paper = h("div.paper");
    this.caption = words("figcaption", [`Page ${page.page_num}`, ...notes, page.warning].filter(Boolean).join(" · "));
    this.element = h("figure.sheet", { "data-page": page.page_num }, this.paper, this.caption);
  }

  load() {
    return (this.loading ??= this.#fetch().catch((error) => {
      this.loading = null;
      this.paper.dataset.problem = this.page.error ?? error.message;
    }));
  }

  async #fetch() {
    const route = path`/documents/${this.docId}/pages/${this.page.page_num}/image`;
    const src = URL.createObjectURL(await (await request("GET", route, { signal: this.signal })).blob());
    const image = h("img", { src, alt: `Page ${this.page.page_num}` });
    await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
    URL.revokeObjectURL(src);
    this.image?.remove();
    delete this.paper.dataset.problem;
    this.paper.style.aspectRatio = `${image.naturalWidth} / ${image.naturalHeight}`;
    this.paper.prepend((this.image = image));
  }

  unload() {
    this.image?.remove();
    this.loading = null;
  }
}

function pagedViewer(docId, pages, signal, onPage) {
  const sheets = pages.map((page) => new Sheet(docId, page, signal));
  const stack = h(
    "div.sheets",
    sheets.map((sheet) => sheet.element),
  );
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "Pages" }, stack);
  const input = h("input", { type: "number", min: 1, max: pages.length, value: 1, "aria-label": "Page" });
  let [zoom, turn] = [1, 0];

  const watch = (rootMargin, react) => {
    const onChange = (entries) =>
      entries.forEach((each) => react(sheets[each.target.dataset.page - 1], each.isIntersecting));
    const observer = new IntersectionObserver(onChange, { root: scroller, rootMargin });
    for (const sheet of sheets) observer.observe(sheet.element);
    signal.addEventListener("abort", () => observer.disconnect());
  };
  watch("100% 0px", (sheet, near) => (near ? sheet.load() : sheet.unload()));
  watch("-40% 0px -59% 0px", (sheet, inSight) => inSight && onPage((input.value = sheet.page.page_num)));

  /** Loads first the pages whose size decides where to scroll. False if a later jump has taken over. */
  async function prepare(first, last) {
    const mine = ++turn;
    await Promise.all(sheets.slice(Math.max(0, first - 2), Math.min(last, first + 2)).map((sheet) => sheet.load()));
    return mine === turn;
  }

  async function goTo(pageNum) {
    const number = Math.min(Math.max(1, Math.trunc(pageNum) || 1), pages.length);
    if (!(await prepare(number, number))) return;
    scroller.scrollTop +=
      sheets[number - 1].element.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 16;
  }

  async function show(locations) {
    for (const old of stack.querySelectorAll(".highlight, .word")) old.remove();
    const draw = (kind) => (box) => sheets[box.page_num - 1].paper.appendChild(boxElement(kind, box));
    const boxes = locations.flatMap((each) => each.evidence.boxes);
    const marks = boxes.map(draw("highlight"));
    locations.flatMap((each) => each.word_boxes).forEach(draw("word"));
    if (marks.length && (await prepare(boxes[0].page_num, boxes.at(-1).page_num))) reveal(scroller, marks);
  }

  const zoomBy = (factor) => () => {
    const middle = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
    stack.style.setProperty("--zoom", (zoom = Math.min(3, Math.max(0.5, zoom * factor))));
    scroller.scrollTop = middle * scroller.scrollHeight - scroller.clientHeight / 2;
    scroller.scrollLeft = (scroller.scrollWidth - scroller.clientWidth) / 2;
  };
  input.addEventListener("change", () => goTo(input.valueAsNumber));
  const controls = h(
    "div.pager",
    input,
    `of ${pages.length}`,
    h("button.quiet", { onclick: zoomBy(0.8), "aria-label": "Zoom out" }, "−"),
    h("button.quiet", { onclick: zoomBy(1.25), "aria-label": "Zoom in" }, "+"),
  );
  return { element: h("div.viewer", scroller, controls), show, goTo };
}

/** Offsets count code points, and JavaScript's strings count UTF-16 units. */
function unitsBefore(text, position) {
  let units = 0;
  for (let points = 0; points < position; points++) units += text.codePointAt(units) > 0xffff ? 2 : 1;
  return units;
}

function textViewer(text) {
  const body = words("article.plain", text);
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "Text" }, body);
  async function show(locations, wanted = []) {
    const start = unitsBefore(text, locations[0].evidence.start_pos);
    const end = unitsBefore(text, locations.at(-1).evidence.end_pos);
    const mark = h("mark.cited", marked(text.slice(start, end), wanted));
    fill(body, text.slice(0, start), mark, text.slice(end));
    reveal(scroller, [mark]);
  }
  return { element: h("div.viewer", scroller), show, goTo: () => {} };
}

export async function openViewer(docId, signal, onPage = () => {}) {
  const pages = await allPages(docId, signal);
  if (pages.length) return pagedViewer(docId, pages, signal, onPage);
  return textViewer(await (await request("GET", path`/documents/${docId}/text`, { signal })).text());
}

/** Asks where the span that an address names stands now. */
export const locate = (span, wanted, signal) =>
  get(
    "/evidence",
    { chunk_id: span.chunk, start_pos: span.start, end_pos: span.end, run_id: span.run, word: wanted },
    signal,
  );
