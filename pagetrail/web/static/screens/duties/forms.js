// The dialogs that correct and add a duty, and take in a spreadsheet.

import { path } from "../../core/api.js";
import { count, time } from "../../core/format.js";
import { keptStore } from "../../core/store.js";
import { html, Words } from "../../core/ui.js";
import { openDialog } from "../../parts/dialogs.js";
import { toast } from "../../parts/states.js";
import { KINDS, LIMITS, oneLine } from "./wording.js";

const APPLIES = { "": "Not yet known", true: "Yes", false: "No" };
const PROBLEMS_SHOWN = 5;

const reviewer = keptStore("reviewer", "");

/** With the revision that is on screen, so that the server refuses to overwrite what somebody else has just said. */
export const saveReview = (api, duty, values) =>
  api.change("PATCH", path`/duties/${duty.duty_id}`, { ...values, by: reviewer.get(), revision: duty.review?.revision ?? 0 });

/** As the form shows them: all text. */
function textsOf(duty) {
  const lists = Object.keys(LIMITS).map((field) => [field, duty[field].map(oneLine).join("\n")]);
  const { owner, note, applies } = duty.review ?? {};
  return {
    ...{ party: oneLine(duty.party ?? ""), kind: duty.kind, action: oneLine(duty.action), ...Object.fromEntries(lists) },
    ...{ owner: owner ?? "", note: note ?? "", applies: `${applies ?? ""}` },
  };
}

/** The fields that differ from `before`, as the server takes them. */
function changesIn({ by, ...fields }, before) {
  reviewer.set(by);
  const changed = Object.entries(fields).filter(([name, text]) => text.replaceAll("\r", "") !== before[name]);
  const typed = (name, text) => (name in LIMITS ? text.split(/\r?\n/) : name === "applies" && text ? text === "true" : text);
  return Object.fromEntries(changed.map(([name, text]) => [name, typed(name, text)]));
}

function Fields({ texts }) {
  const line = (name, label, value = texts[name]) => html`<label>${label}<input name=${name} defaultValue=${value} /></label>`;
  const area = (name, label) =>
    html`<label class="across">${label}<textarea name=${name} rows="2" defaultValue=${texts[name]} /></label>`;
  const option = (name) => ([value, text]) => html`<option value=${value} selected=${value === texts[name]}>${text}</option>`;
  const choice = (name, label, options) =>
    html`<label>${label}<select name=${name}>${Object.entries(options).map(option(name))}</select></label>`;
  return html`
    <div class="duty-form">
      ${line("owner", "Owner")}${choice("applies", "Applies to us", APPLIES)}${area("note", "Note")}
      ${line("party", "Party")}${choice("kind", "Kind", KINDS)}${area("action", "Action")}
      ${Object.entries(LIMITS).map(([field, label]) => area(field, `${label}s, one a line`))}
      ${line("by", "Your name, for the history", reviewer.get())}
    </div>
  `;
}

function History({ history }) {
  const said = (values) => Object.entries(values).map(([field, value]) => `${field}: ${value ?? "cleared"}`).join(", ");
  const item = ({ at, by, values, automatic }) =>
    html`<${Words} tag="li">${`${time(at)} · ${automatic ? "The text changed" : (by ?? "Somebody")} · ${said(values)}`}<//>`;
  return html`
    <details class="duty-history"><summary>${count(history.length, "change")} so far</summary><ol>${history.map(item)}</ol></details>
  `;
}

export function editDuty(api, duty) {
  const texts = textsOf(duty);
  openDialog({
    title: `Review ${duty.pinpoint ?? "this duty"}`,
    body: html`<${Fields} texts=${texts} />${duty.review && html`<${History} history=${duty.review.history} />`}`,
    verb: "Save",
    work: (fields) => saveReview(api, duty, changesIn(fields, texts)),
  });
}

export function addDuty(api, { doc_id, pinpoint, sentence, start_pos }) {
  const texts = textsOf({ kind: "must", action: sentence, conditions: [], exceptions: [], deadlines: [] });
  openDialog({
    title: `Add a duty${pinpoint ? ` from ${pinpoint}` : ""}`,
    body: html`<${Fields} texts=${texts} />`,
    verb: "Add",
    async work(fields) {
      const values = { ...changesIn(fields, texts), kind: fields.kind, by: reviewer.get() };
      await api.change("POST", path`/documents/${doc_id}/duties`, { ...values, quote: sentence, start_pos });
      toast("The duty is in the register.");
    },
  });
}

export function importSheet(api) {
  openDialog({
    title: "Import edits",
    body: html`
      <p>Choose a register that was downloaded here. Only the cells that were changed in it are taken in.</p>
      <div class="duty-form">
        <label class="across">Spreadsheet<input type="file" name="file" accept=".xlsx,.csv" required /></label>
        <label class="across">Your name, for the history<input name="by" defaultValue=${reviewer.get()} /></label>
      </div>
    `,
    verb: "Import",
    async work({ by }, form) {
      reviewer.set(by);
      const { changed, added, problems } = await api.change("POST", "/duties/import", new FormData(form));
      const saved = `${count(changed, "row")} changed, ${added} added.`;
      if (!problems.length) return toast(saved);
      const listed = problems.slice(0, PROBLEMS_SHOWN).map(({ row, message }) => `Row ${row}: ${message}`);
      throw new Error([saved, `${count(problems.length, "row")} refused.`, ...listed].join(" "));
    },
  });
}
