// One page: its image, what is marked on it, and its warning.

import { path } from "../core/api.js";
import { useApi } from "../core/reading.js";
import { html, useEffect, useState, Words } from "../core/ui.js";
import { Notice } from "../parts/states.js";
import { Link } from "./link.js";

const percent = (fraction) => `${100 * fraction}%`;
const over = ({ x0, y0, x1, y1 }) => ({
  left: percent(x0),
  top: percent(y0),
  width: percent(x1 - x0),
  height: percent(y1 - y0),
});

export const pageImage = async (api, docId, number, signal) =>
  (await api.request("GET", path`/documents/${docId}/pages/${number}/image`, { signal })).blob();

/** Not through `useLoad`, which would remember the image after the page has left the screen. */
function PageImage({ docId, page, onShape }) {
  const api = useApi();
  const [{ src, error }, setOutcome] = useState({});
  useEffect(() => {
    const ending = new AbortController();
    pageImage(api, docId, page.page_num, ending.signal).then(
      (blob) => ending.signal.aborted || setOutcome({ src: URL.createObjectURL(blob) }),
      (error) => ending.signal.aborted || setOutcome({ error }),
    );
    return () => ending.abort();
  }, []);
  useEffect(() => () => src && URL.revokeObjectURL(src), [src]);
  const loaded = ({ target }) => onShape(target.naturalWidth / target.naturalHeight);
  if (error) return html`<p class="problem">${page.error ?? error.message}</p>`;
  return src && html`<img src=${src} alt="Page ${page.page_num}" onLoad=${loaded} />`;
}

export function Sheet({ docId, page, near, shape, onShape, marks, words, links }) {
  const printed = page.label && page.label !== `${page.page_num}` && `printed as ${page.label}`;
  const caption = [`Page ${page.page_num}`, printed, page.ocr && "read by OCR"].filter(Boolean).join(" · ");
  const link = ({ box, span, first }) => html`<${Link} link=${span} style=${over(box)} repeated=${!first} />`;
  return html`
    <figure class="sheet" data-page=${page.page_num}>
      ${page.warning && html`<${Notice} tone="warn">${page.warning}<//>`}
      <div class="paper" style=${{ aspectRatio: `${shape}` }}>
        ${near && html`<${PageImage} docId=${docId} page=${page} onShape=${onShape} />`}
        ${marks?.map(({ box, span }) => html`<span class="highlight ${span.tone ?? ""}" style=${over(box)} />`)}
        ${words?.map(({ box }) => html`<span class="word" style=${over(box)} />`)}
        ${near && links?.map(link)}
      </div>
      <${Words} tag="figcaption">${caption}<//>
    </figure>
  `;
}
