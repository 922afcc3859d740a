// One duty with its review, and one sentence that gave none.

import { place } from "../../core/format.js";
import { useApi } from "../../core/reading.js";
import { html, Words } from "../../core/ui.js";
import { Action } from "../../parts/controls.js";
import { Cites } from "../../parts/source-pane.js";
import { Badge } from "../../parts/states.js";
import { addDuty, editDuty, saveReview } from "./forms.js";
import { KINDS, LIMITS, STATES } from "./wording.js";

const Top = ({ of: { title, pinpoint, evidence } }) => html`
  <span class="top">
    <${Words} tag="strong">${title}<//><${Words} class="where">${place({ page_nums: [], ...evidence[0], pinpoint })}<//>
  </span>
`;

const Labelled = ({ label, of, children }) =>
  html`<span class="limit"><i>${label}</i><${Words} of=${of}>${children ?? of}<//></span>`;

function Statement({ duty }) {
  const penalties = duty.penalties.map((each) => each.pinpoint).join(", ");
  return html`
    <${Top} of=${duty} />
    <${Words} class="said" of=${duty.action}>
      ${duty.party && html`<b>${duty.party}</b>${" "}`}<span class="kind ${duty.kind}">${KINDS[duty.kind]}</span>${" "}
      ${duty.lead_in && html`<span class="muted">${duty.lead_in}:</span>${" "}`}${duty.action}
    <//>
    ${Object.entries(LIMITS).map(([field, label]) =>
      duty[field].map((words) => html`<${Labelled} label=${label} of=${words} />`),
    )}
    ${penalties && html`<${Labelled} label="Penalty" of=${penalties} />`}
  `;
}

function Rewording({ review: { was, edits } }) {
  const edit = ({ removed, added }) =>
    html`${removed && html`<del>${removed}</del>`}${" "}${added && html`<ins>${added}</ins>`}${" "}`;
  return html`
    <div class="rewording">
      ${edits.length > 0 && html`<${Labelled} label="Changed" of=${was}>${edits.map(edit)}<//>`}
      <${Labelled} label="Was" of=${was} />
    </div>
  `;
}

export function DutyCard({ duty }) {
  const api = useApi();
  const { review } = duty;
  const state = review?.state ?? "unreviewed";
  const decide = (to, label) =>
    html`
      <${Action} aria-pressed=${state === to}
        work=${() => saveReview(api, duty, { state: state === to ? "unreviewed" : to })}>${label}<//>
    `;
  const entered = [
    review?.applies != null && (review.applies ? "Applies" : "Does not apply"),
    review?.owner,
    duty.origin === "person" ? "Added by a person" : review?.corrected.length > 0 && "Corrected",
    review?.note,
  ].filter(Boolean);
  return html`
    <article class="duty ${state}" aria-label=${`${duty.pinpoint ?? duty.title}: ${duty.action.slice(0, 80)}`}>
      ${
        duty.evidence.length
          ? html`<${Cites} evidence=${duty.evidence}><${Statement} duty=${duty} /><//>`
          : html`<div class="hit"><${Statement} duty=${duty} /></div>`
      }
      ${review?.was && html`<${Rewording} review=${review} />`}
      <div class="review">
        <${Badge} tone=${STATES[state].tone}>${STATES[state].label}<//>
        <${Words} class="entered muted">${entered.join(" · ")}<//>
        ${state !== "obsolete" && html`${decide("confirmed", "Confirm")}${decide("rejected", "Reject")}`}
        <button onClick=${() => editDuty(api, duty)}>Edit</button>
      </div>
    </article>
  `;
}

export function UnreadCard({ sentence }) {
  const api = useApi();
  return html`
    <article class="duty" aria-label=${sentence.sentence.slice(0, 80)}>
      <${Cites} evidence=${sentence.evidence}>
        <${Top} of=${sentence} /><${Words} class="said">${sentence.sentence}<//>
      <//>
      <div class="review">
        <span class="entered"></span><button onClick=${() => addDuty(api, sentence)}>Add as a duty</button>
      </div>
    </article>
  `;
}
