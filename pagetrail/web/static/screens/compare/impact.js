// What cites the provisions that changed.

import { link } from "../../core/address.js";
import { useList } from "../../core/reading.js";
import { spanOf } from "../../core/spans.js";
import { html, Words } from "../../core/ui.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { ChangeBadge } from "./redline.js";

const LEADS_TO = {
  changed_words: "The citation now names changed words.",
  another_provision: "The citation now names another provision.",
  nothing: "The citation now names nothing.",
};

function Citation({ title, pinpoint, evidence: [cited], target, change, now, leads_to }) {
  const moved = now.length > 0 && `${now}` !== target && `It is now ${now.join(", ")}. `;
  return html`
    <a class="hit" href=${link("document", spanOf(cited))}>
      <span class="top"><${Words} tag="strong">${target}<//><${ChangeBadge} change=${change} /></span>
      <${Words} class="trail">${[title, pinpoint].filter(Boolean).join(" · ")}<//>
      <${Words} tag="q">${cited.quote}<//>
      <${Words} class="muted">${moved}${LEADS_TO[leads_to]}<//>
    </a>
  `;
}

export function Impact({ pair }) {
  const none = html`<${Empty} title="Nothing is touched">No other document cites a provision that changed.<//>`;
  const show = (found) => html`
    <${Warnings} of=${found} />${found.impact.length ? found.impact.map((each) => html`<${Citation} ...${each} />`) : none}
  `;
  return html`<${Loaded} read=${useList("/impact", pair, "impact")}>${show}<//>`;
}
