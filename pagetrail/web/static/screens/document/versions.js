// The timeline of a document's work, the chosen provision through it, and the way to a comparison.

import { link, remember } from "../../core/address.js";
import { useList, useRead } from "../../core/reading.js";
import { spanOf } from "../../core/spans.js";
import { html, Words } from "../../core/ui.js";
import { FilterBox } from "../../parts/controls.js";
import { Badge, Loaded, Warnings } from "../../parts/states.js";
import { ChangeBadge, Entire, Redline } from "../compare/redline.js";

const OTHERS = 8;
const TONES = { in_force: "good", not_yet_in_force: "busy", undated: "warn" };

const comparing = (old, later) => link("compare", { old: old.doc_id, new: later.doc_id });

function Timeline({ status }) {
  const version = (each, at, all) => {
    const before = each.live_run_id && all.slice(0, at).findLast((other) => other.live_run_id);
    return html`
      <li aria-current=${each.doc_id === status.doc_id}>
        <span class="top">
          <strong>${each.effective ?? "No date"}${each.until && ` until ${each.until}`}</strong>
          <${Badge} tone=${TONES[each.standing]}>${each.standing.replaceAll("_", " ")}<//>
        </span>
        <a href=${link("document", { id: each.doc_id, tab: "versions" })}><${Words}>${each.doc_name}<//></a>
        ${before && html`<a href=${comparing(before, each)}>What changed since ${before.effective ?? before.doc_name}</a>`}
      </li>
    `;
  };
  return html`
    <${Words} tag="h2">Versions of ${status.work}<//>
    <${Loaded} read=${useRead("/versions", { work: status.work })}>
      ${({ versions }) => html`<ol class="timeline">${versions.map(version)}</ol>`}
    <//>
  `;
}

function History({ status, provision }) {
  const read = useRead("/history", { citation: provision.pinpoint, doc_id: status.doc_id });
  function wording({ effective, pinpoint, change, content, edits, place }) {
    const head = html`
      <span class="top">
        <${Words} tag="strong">${effective ?? "No date"}${pinpoint && ` · ${pinpoint}`}<//>
        <${ChangeBadge} change=${change} />
      </span>
    `;
    if (!place) return html`<div class="fact">${head}</div>`;
    const words =
      change === "inserted"
        ? html`<${Entire} tag="ins" text=${content} />`
        : html`<${Redline} text=${content} start=${place.start_pos} edits=${edits} />`;
    const href = link("document", { ...spanOf({ ...place, content }), tab: "versions" });
    return html`<a class="fact" href=${href}>${head}${words}</a>`;
  }
  const others = (found) => ({ warnings: found.warnings.filter((each) => each !== status.caution) });
  return html`
    <${Words} tag="h2">History of ${provision.pinpoint}<//>
    <${Loaded} read=${read}>${(found) => html`<${Warnings} of=${others(found)} />${found.history.map(wording)}`}<//>
  `;
}

function Others({ status, params }) {
  const read = useList("/documents", { q: params.other, as_of: null }, "documents", { most: OTHERS });
  const item = (each) => html`
    <a class="fact" href=${comparing(each, status)}>
      <${Words}>${each.title}<//><${Words} tag="small">${each.doc_name}<//>
    </a>
  `;
  const isOther = (each) => each.doc_id !== status.doc_id && each.live_run_id;
  return html`
    <h2>Compare with any document</h2>
    <div class="filters">
      <${FilterBox} value=${params.other} label="Find a document" onFilter=${(other) => remember({ other })} />
    </div>
    <${Loaded} read=${read}>${({ documents }) => documents.filter(isOther).map(item)}<//>
  `;
}

export function Versions({ status, params, provision }) {
  const advice = (text) => html`<p class="muted none">${text}</p>`;
  return html`
    ${status.work
      ? html`<${Timeline} status=${status} />`
      : advice("To make this a version of a law, edit it and give it a work and the day it took effect.")}
    ${status.work &&
    (provision && provision.kind !== "division"
      ? html`<${History} status=${status} provision=${provision} />`
      : advice("Choose a provision in the outline to see its history here."))}
    <${Others} status=${status} params=${params} />
  `;
}
