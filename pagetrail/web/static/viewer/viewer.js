// A document's original pages, or its text if it has none, with words marked.

import { path } from "../core/api.js";
import { useApi, useList, useLoad } from "../core/reading.js";
import { html } from "../core/ui.js";
import { Loaded } from "../parts/states.js";
import { Pages } from "./pages.js";
import { Text } from "./text.js";

function Unpaged({ docId, version, ...shown }) {
  const api = useApi();
  const route = path`/documents/${docId}`;
  const read = useLoad(`text ${api.url(route)} ${version}`, async (signal) => {
    const asked = [api.get(route, {}, signal), api.request("GET", `${route}/text`, { signal })];
    const [status, response] = await Promise.all(asked);
    // Response.text() would drop a byte order mark, and so shift every offset.
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await response.arrayBuffer());
    const markdown = status.kind === "text/markdown" && (await import("./markdown.js"));
    return { text, Format: markdown?.Markdown };
  });
  return html`<${Loaded} read=${read}>${(found) => html`<${Text} ...${found} ...${shown} />`}<//>`;
}

/**
 * `version`: the live run's id, so that a replacement is followed.
 * `marks`: a list of {start_pos, end_pos, boxes}, each with an optional `tone`: added or removed. They are scrolled to.
 * `words`, `wordBoxes`: searched words within the marks, and where they stand on the pages. The first is kept in view.
 * `links`: a list of {start_pos, end_pos, boxes, label, href, preview}, where `preview()` draws what the link leads to.
 * `page`, `onPage`: a page to show instead of the marks, and who is told when the user has moved to another.
 */
export function Viewer({ docId, version, marks = [], words = [], wordBoxes = [], links = [], ...rest }) {
  const read = useList(path`/documents/${docId}/pages`, { text: false }, "pages", { version });
  const shown = { key: `${docId} ${version}`, docId, version, marks, words, wordBoxes, links, ...rest };
  const draw = ({ pages }) => html`<${pages.length ? Pages : Unpaged} pages=${pages} ...${shown} />`;
  return html`<div class="viewer"><${Loaded} read=${read}>${draw}<//></div>`;
}
