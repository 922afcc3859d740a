// Says that a document looks like a version of another, and lets the user accept that.

import { link } from "../core/address.js";
import { Api, path } from "../core/api.js";
import { pages } from "../core/format.js";
import { useRead } from "../core/reading.js";
import { html, Words } from "../core/ui.js";
import { openDialog } from "./dialogs.js";

function Dates({ of: { doc_name, effective, dates }, name }) {
  const quoted = ({ role, date, quote, page_nums }) => html`
    <li><b>${[`${role} ${date}`, pages(page_nums)].filter(Boolean).join(", ")}</b> <${Words} tag="q">${quote}<//></li>
  `;
  return html`
    <label class="field">
      <${Words}>${doc_name} is in force from<//>
      <input type="date" name=${name} defaultValue=${effective ?? ""} required=${Boolean(effective)} />
    </label>
    <ul class="found-dates">
      ${dates.map(quoted)}
      ${!effective && html`<li>Its text leaves that day open. With no date, every day shows it.</li>`}
    </ul>
  `;
}

function review(status, found) {
  const body = html`
    <label class="field">Work<input name="work" defaultValue=${found.work} required /></label>
    <${Dates} of=${found.version_of} name="other_effective" /><${Dates} of=${found} name="effective" />
  `;
  const work = (fields) => new Api(status).change("POST", path`/documents/${status.doc_id}/accept`, fields);
  openDialog({ title: "Two versions of one work", body, verb: "Accept", work });
}

export function Suggestion({ status }) {
  const route = status.live_run_id && !status.work && "/suggestions";
  const [found] = useRead(route, { doc_id: status.doc_id }, { version: status.live_run_id }).data?.suggestions ?? [];
  if (!found) return null;
  const other = found.version_of;
  return html`
    <p class="note suggestion">
      <${Words}>This looks like a version of ${other.doc_name}.<//>
      <a href=${link("compare", { old: other.doc_id, new: status.doc_id })}>Compare them</a>
      <button onClick=${() => review(status, found)}>Accept…</button>
    </p>
  `;
}
