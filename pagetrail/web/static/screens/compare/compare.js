// Two documents side by side, with a list of what changed and each change marked in both.

import { counted, here, link, remember } from "../../core/address.js";
import { path } from "../../core/api.js";
import { number } from "../../core/format.js";
import { useApi, useList, useRead } from "../../core/reading.js";
import { arrowKeys, html, Words } from "../../core/ui.js";
import { Action, CopyLink, ShowMore } from "../../parts/controls.js";
import { Scroller } from "../../parts/scroller.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { Viewer } from "../../viewer/viewer.js";
import { Impact } from "./impact.js";
import { ChangeBadge, Entire, Redline } from "./redline.js";

const PAIRS = 200;
const FORMATS = { html: "Save redline", xlsx: "XLSX", csv: "CSV" };
const NOTES = { moved: "moved", split: "split", merged: "merged", references_only: "only follows a renumbering" };

const keyOf = (each) => `${each.old_place?.start_pos ?? ""}-${each.new_place?.start_pos ?? ""}`;

function Difference({ each, chosen }) {
  const places = [each.old_place, each.new_place].filter(Boolean);
  const name = [...new Set(places.map((place) => place.pinpoint ?? "Paragraph"))].join(" → ");
  const notes = Object.keys(NOTES).filter((flag) => each[flag]);
  const words =
    places.length > 1
      ? html`<${Redline} text=${each.new_text} start=${each.new_place.start_pos} edits=${each.edits} whole=${chosen} />`
      : html`<${Entire} tag=${each.new_place ? "ins" : "del"} text=${each.new_text ?? each.old_text} whole=${chosen} />`;
  return html`
    <button class="hit" aria-current=${chosen} onClick=${() => remember({ pair: keyOf(each) })}>
      <span class="top"><${Words} tag="strong">${name}<//><${ChangeBadge} change=${each.change} /></span>
      ${notes.length > 0 && html`<span class="trail">${notes.map((flag) => NOTES[flag]).join(" · ")}</span>`}
      ${words}
    </button>
  `;
}

/** The words that changed on one side, or else the whole provision. Without one, the page where it would stand. */
function Side({ status, side, tone, differences, chosen }) {
  const field = `${side}_place`;
  const edited = (chosen?.edits ?? []).map((edit) => edit[field]).filter((place) => place?.end_pos > place?.start_pos);
  const marks = edited.length ? edited.map((place) => ({ ...place, tone })) : [chosen?.[field]].filter(Boolean);
  const before = differences.slice(0, differences.indexOf(chosen) + 1).findLast((each) => each[field]);
  const about = [status.doc_name, status.effective && `from ${status.effective}`].filter(Boolean).join(" · ");
  return html`
    <section class="source" aria-label="The ${side} version">
      <div class="pane-head">
        <a class="title" href=${link("document", { id: status.doc_id })}>
          <${Words} tag="strong">${side === "old" ? "Old" : "New"}: ${status.title}<//>
          <${Words} class="trail">${about}<//>
        </a>
      </div>
      <div class="pane-body">
        <${Viewer} docId=${status.doc_id} version=${status.live_run_id} marks=${marks} label="The ${side} text"
          page=${marks.length ? undefined : before?.[field].page_nums.at(-1)} />
      </div>
    </section>
  `;
}

function Changes({ found, chosen }) {
  const { differences, counts, next } = found;
  const tally = Object.entries(counts).map(([change, total]) => `${number(total)} ${change.replace("+", " and ")}`);
  return html`
    <p class="muted tally" role="status">${tally.join(" · ")}</p>
    <${Warnings} of=${found} />
    ${differences.map((each) => html`<${Difference} key=${keyOf(each)} each=${each} chosen=${each === chosen} />`)}
    ${!differences.length && html`<${Empty} title="No words differ">The two texts have the same wording.<//>`}
    ${next != null && html`<${ShowMore} to=${differences.length + PAIRS} />`}
  `;
}

function Comparison({ old, later, params }) {
  const api = useApi();
  const pair = { old: old.doc_id, new: later.doc_id };
  const options = { most: counted(params.n, PAIRS), version: `${old.live_run_id} ${later.live_run_id}` };
  const read = useList("/diff", { ...pair, whole_text: true, edited: !params.all }, "differences", options);
  const differences = read.data?.differences ?? [];
  const chosen =
    differences.find((each) => keyOf(each) === params.pair) ??
    differences.find((each) => each.edits.length && each.kind !== "text") ??
    differences[0];
  const isImpact = params.tab === "impact";
  const save = ([format, label]) =>
    html`<${Action} class="quiet" work=${() => api.download("/diff/export", { ...pair, format })}>${label}<//>`;
  return html`
    <div class="document-head comparison-head">
      <${Words} tag="h1">What changed in ${later.title}<//>
      <div class="buttons">
        <a class="button quiet" href=${here({ old: pair.new, new: pair.old, pair: null })}>Swap sides</a>
        <${CopyLink} href=${here({})} />${Object.entries(FORMATS).map(save)}
      </div>
    </div>
    <div class="comparison">
      <aside class="side" aria-label="What changed">
        <div class="tabs">
          <button aria-pressed=${!isImpact} onClick=${() => remember({ tab: null })}>Changes</button>
          <button aria-pressed=${isImpact} onClick=${() => remember({ tab: "impact" })}>Impact</button>
          <label class="check" hidden=${isImpact}>
            <input type="checkbox" checked=${!params.all}
              onChange=${({ target }) => remember({ all: target.checked ? null : 1 })} />Hide unchanged
          </label>
        </div>
        <${Scroller} key=${isImpact} name=${`impact ${isImpact}`} stays class="panel results" tabindex="0"
          onKeyDown=${arrowKeys(".hit")}>
          ${isImpact
            ? html`<${Impact} pair=${pair} />`
            : html`<${Loaded} read=${read} what="Comparing">${(found) =>
                html`<${Changes} found=${found} chosen=${chosen} />`}<//>`}
        <//>
      </aside>
      <${Side} status=${old} side="old" tone="removed" differences=${differences} chosen=${chosen} />
      <${Side} status=${later} side="new" tone="added" differences=${differences} chosen=${chosen} />
    </div>
  `;
}

export default function Compare({ params }) {
  const oldRead = useRead(params.old && path`/documents/${params.old}`);
  const newRead = useRead(params.new && path`/documents/${params.new}`);
  if (!(params.old && params.new))
    return html`
      <${Empty} title="Two documents are needed">
        Open one under <a href=${link("documents")}>Documents</a>, and choose another under its Versions.
      <//>
    `;
  const show = (old) =>
    html`<${Loaded} read=${newRead}>${(later) => html`<${Comparison} old=${old} later=${later} params=${params} />`}<//>`;
  return html`<div class="document"><${Loaded} read=${oldRead}>${show}<//></div>`;
}
