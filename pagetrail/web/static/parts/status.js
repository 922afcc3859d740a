// How a document stands.

import { link } from "../core/address.js";
import { count, number } from "../core/format.js";
import { html, Words } from "../core/ui.js";
import { isLocked, Unlock } from "../uploads/unlock.js";
import { Badge } from "./states.js";

const TONES = { queued: "plain", processing: "busy", done: "good", partial: "warn", failed: "bad" };
const BRANCHES = {
  decoded: "Pages",
  vectors: "Searchable",
  extracted: "Extracted",
  triples: "Facts",
  entities: "Entities",
};
const PAGE_NUMBERS = /(?<=\b[Pp]ages? (?:\d+(?:–\d+)?(?:, | and )){0,50})(\d+(?:–\d+)?)/;

export const STATES = Object.keys(TONES);
export const isFinished = (status) => !["queued", "processing"].includes(status.state);
export const tokens = (status) => status.usage.prompt_tokens + status.usage.completion_tokens;
export const StateBadge = ({ status }) => html`<${Badge} tone=${TONES[status.state]}>${status.state}<//>`;

export const documentLink = (status, params) =>
  link("document", { collection: status.collection, id: status.doc_id, ...params });

export function Progress({ status }) {
  function bar([branch, done]) {
    const total = branch === "decoded" ? status.pages : status.chunks;
    if (branch === "decoded" && !total) return null;
    return html`
      <label>
        <span>${BRANCHES[branch] ?? branch} <b>${total ? `${number(done)}/${number(total)}` : "–"}</b></span>
        <progress value=${done} max=${total || 1} />
      </label>
    `;
  }
  return !isFinished(status) && html`<div class="progress">${Object.entries(status.progress).map(bar)}</div>`;
}

/** The pages that a warning names are links to them. */
function Note({ tone, text, status }) {
  const part = (words, at) =>
    at % 2 && status.live_run_id
      ? html`<a href=${documentLink(status, { page: parseInt(words) })}>${words}</a>`
      : words;
  return html`<${Words} tag="p" class="note ${tone}" of=${text}>${text.split(PAGE_NUMBERS).map(part)}<//>`;
}

export function Notes({ status }) {
  const { error, warnings, caution, usage, behind, live_run_id, run_id } = status;
  return html`
    ${
      isLocked(status)
        ? html`<${Unlock} status=${status} />`
        : error && html`<${Note} tone="bad" text=${error} status=${status} />`
    }
    ${caution && html`<${Words} tag="p" class="note warn">${caution}<//>`}
    ${warnings.map((warning) => html`<${Note} tone="warn" text=${warning} status=${status} />`)}
    ${
      usage.rejected > 0 &&
      html`<p class="note">${count(usage.rejected, "record")} from the model failed the checks.</p>`
    }
    ${live_run_id && live_run_id !== run_id && html`<p class="note">Readers still see the earlier version.</p>`}
    ${behind.length > 0 && html`<p class="note warn">Behind: an upgrade would redo its ${behind.join(", ")}.</p>`}
  `;
}

/** What a person has entered about a document. */
export function Attributes({ status }) {
  const { attributes, work, effective, until } = status;
  const pairs = Object.entries({ ...attributes, work, "in force from": effective, until }).filter(
    ([, value]) => value != null,
  );
  const pair = ([name, value]) => html`<${Words} tag="li" of=${name + value}><i>${name}</i> ${`${value}`}<//>`;
  return pairs.length > 0 && html`<ul class="attributes">${pairs.map(pair)}</ul>`;
}
