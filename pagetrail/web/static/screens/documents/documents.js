import { counted, go, here, remember } from "../../core/address.js";
import { count, number } from "../../core/format.js";
import { useApi, useRead } from "../../core/reading.js";
import { useStore } from "../../core/store.js";
import { html, useEffect } from "../../core/ui.js";
import { AttributeFilter } from "../../parts/attribute-filter.js";
import { Action, FilterBox, PageHead } from "../../parts/controls.js";
import { Page } from "../../parts/scroller.js";
import { Empty, Loaded, Notice, toast, Warnings } from "../../parts/states.js";
import { STATES } from "../../parts/status.js";
import { DropZone } from "../../uploads/drop-zone.js";
import { useFlows } from "../../uploads/flows.js";
import { uploads } from "../../uploads/queue.js";
import { UploadList } from "../../uploads/upload-list.js";
import { DocumentTable } from "./table.js";

const PAGE = 50;
const ORDERS = { newest: "Newest first", title: "By title" };

function totals(summary) {
  const nouns = ["document", "page", "chunk", "fact", "token"].filter((noun, at) => !at || summary[`${noun}s`]);
  return nouns.map((noun) => count(summary[`${noun}s`], noun)).join(" · ");
}

function StateChips({ chosen, overview }) {
  const chip = (state, total) => html`
    <button key=${state} class="chip state-chip" aria-pressed=${chosen === state}
      onClick=${() => go(here({ state, page: null }))}>
      ${state ?? "all"}${total != null && html`<b>${number(total)}</b>`}
    </button>
  `;
  return [
    chip(undefined, overview?.summary.documents),
    ...STATES.map((state) => chip(state, overview?.summary.states[state])),
    (overview?.behind > 0 || chosen === "behind") && chip("behind", overview?.behind),
  ];
}

function Pager({ skipped, shown, total }) {
  const page = skipped / PAGE + 1;
  const turn = (label, to, possible) =>
    html`<button disabled=${!possible} onClick=${() => go(here({ page: to > 1 ? to : null }))}>${label}</button>`;
  return html`
    <nav class="buttons paging" aria-label="Pages of the list">
      <span class="muted">${number(skipped + 1)}–${number(skipped + shown)} of ${number(total)}</span>
      ${total > PAGE && [turn("‹ Previous", page - 1, page > 1), turn("Next ›", page + 1, skipped + shown < total)]}
    </nav>
  `;
}

function Listing({ overview: { documents, skipped, total, summary }, filtered }) {
  if (total) {
    return html`
      <${DocumentTable} documents=${documents} />
      <${Pager} skipped=${skipped} shown=${documents.length} total=${total} />
    `;
  }
  if (summary.documents || filtered) return html`<${Empty} title="No document matches">Change or clear the filter.<//>`;
  return html`<${Empty} title="No documents yet">Drop files above, or run <code>pagetrail ingest PATH</code><//>`;
}

function RetryFailed() {
  const api = useApi();
  async function work() {
    const { retried, left } = await api.change("POST", "/retry");
    const rest = left.length ? ` A retry cannot mend ${count(left.length, "document")}: see each one's reason.` : "";
    toast(`Retried ${count(retried.length, "document")}.${rest}`, rest && "warn");
  }
  return html`<${Action} work=${work}>Retry failed<//>`;
}

export default function Documents({ params }) {
  const { q, state, where, order = "newest" } = params;
  const wanted = state === "behind" ? { behind: true } : { state };
  const query = { q, where, order, ...wanted, skip: (counted(params.page, 1) - 1) * PAGE, limit: PAGE };
  const every = ({ summary: { states } }) => (states.queued + states.processing ? 1000 : 4000);
  const read = useRead("/overview", query, { every, series: "overview" });
  const [overview, flows] = [read.data, useFlows().data?.flows];

  // A first upload wakes the list at once. During a bulk upload it keeps to its own pace.
  const sending = useStore(uploads).some((upload) => upload.state === "sending");
  useEffect(() => void (overview && read.again()), [sending]);

  const states = overview?.summary.states;
  return html`
    <${Page}>
      <${PageHead} title="Documents" lead=${overview && totals(overview.summary)}>
        ${states?.failed + states?.partial > 0 && html`<${RetryFailed} />`}
      <//>
      ${
        overview?.problems.length > 0 &&
        html`<${Notice} tone="bad">Processing is held up. ${overview.problems.join(" ")}<//>`
      }
      ${flows && html`<${DropZone} flows=${flows} />`}
      <${UploadList} />
      <div class="filters">
        <div class="chips">
          <${StateChips} chosen=${state} overview=${overview} /><${AttributeFilter} where=${where} />
        </div>
        <div class="buttons">
          <select aria-label="Order" value=${order}
            onChange=${({ target }) => remember({ order: target.value, page: null })}>
            ${Object.entries(ORDERS).map(([name, label]) => html`<option value=${name}>${label}</option>`)}
          </select>
          <${FilterBox} value=${q} label="Filter by title, name or id" onFilter=${(q) => remember({ q, page: null })} />
        </div>
      </div>
      ${overview?.summary.documents > 0 || where ? html`<${Warnings} of=${overview} />` : null}
      <${Loaded} read=${read}>${(found) => html`<${Listing} overview=${found} filtered=${where || params.as_of} />`}<//>
    <//>
  `;
}
