// An answer as one HTML file that needs no server: its quotes, each with a picture of its place on the page.

import { absolute, link } from "../../core/address.js";
import { path, saveFile } from "../../core/api.js";
import { place, time } from "../../core/format.js";
import { spanOf } from "../../core/spans.js";
import { html, render, Words } from "../../core/ui.js";
import { pageImage } from "../../viewer/sheet.js";

const MARGIN = 0.025;
const HEAD = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 760px; margin: 40px auto; padding: 0 16px; color: #1d2422; font: 16px/1.6 system-ui, sans-serif }
h1 { font-size: 22px } h2 { margin-top: 32px; font-size: 16px } small { color: #5f6865 } section { break-inside: avoid }
p, blockquote { white-space: pre-wrap } blockquote { margin: 0; padding-left: 14px; border-left: 3px solid #12615c }
img { width: 100%; margin-top: 12px; border: 1px solid #c4c0b5 }
</style>`;

/** The band of a page that holds the boxes, with them marked, as a data: address. */
async function crop(image, boxes) {
  const page = await createImageBitmap(image);
  const top = Math.max(0, Math.min(...boxes.map((box) => box.y0)) - MARGIN);
  const bottom = Math.min(1, Math.max(...boxes.map((box) => box.y1)) + MARGIN);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: page.width,
    height: (bottom - top) * page.height,
  });
  const pen = canvas.getContext("2d");
  pen.drawImage(page, 0, -Math.round(top * page.height));
  Object.assign(pen, { globalCompositeOperation: "multiply", fillStyle: "#fff0b0" });
  pen.scale(page.width, page.height);
  for (const { x0, y0, x1, y1 } of boxes) pen.fillRect(x0, y0 - top, x1 - x0, y1 - y0);
  return canvas.toDataURL();
}

/** Null if the document no longer has these words, since its pages would then show others. */
async function cropsOf(api, cited) {
  const { start_pos, end_pos, doc_id } = cited;
  const now = await api.get(path`/documents/${doc_id}/span`, { start_pos, end_pos }).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (now?.evidence.quote !== cited.quote) return null;
  const pages = [...Map.groupBy(now.evidence.boxes, (box) => box.page_num)];
  return Promise.all(
    pages.map(async ([number, boxes]) => [number, await crop(await pageImage(api, doc_id, number), boxes)]),
  );
}

const Quote = ({ cited, number, crops }) => html`
  <section>
    <${Words} tag="h2">[${number}] ${[cited.title, place(cited)].filter(Boolean).join(" · ")}<//>
    <${Words} tag="blockquote">${cited.quote}<//>
    ${crops?.map(([page, src]) => html`<img src=${src} alt="The quote on page ${page}" />`)}
    <p><small>${
      crops
        ? html`<a href=${absolute(link("document", spanOf(cited)))}>Open in Pagetrail</a>`
        : "The document has been replaced or deleted since this was cited."
    }</small></p>
  </section>
`;

export async function saveReport(api, { asked, at, answer }) {
  const crops = await Promise.all(answer.citations.map((cited) => cropsOf(api, cited)));
  const about = [
    answer.answered && `Answered by ${answer.model}`,
    `Collection ${asked.collection}`,
    asked.as_of && `in force on ${asked.as_of}`,
    asked.where && `where ${asked.where}`,
    time(at),
  ];
  const report = html`
    <title>${answer.question}</title>
    <${Words} tag="h1">${answer.question}<//>
    <small>${about.filter(Boolean).join(" · ")}</small>
    ${answer.answered && html`<${Words} tag="p">${answer.answer}<//>`}
    ${answer.notice && html`<p>${answer.notice}</p>`}
    ${answer.citations.map((cited, at) => html`<${Quote} cited=${cited} number=${at + 1} crops=${crops[at]} />`)}
  `;
  const { body } = document.implementation.createHTMLDocument(); // It has no window, so it loads no image.
  render(report, body);
  saveFile(new Blob([HEAD, body.innerHTML], { type: "text/html" }), `${answer.answer_id}.html`);
}
