// Above the pages: the chosen provision, and what can be done with it.

import { absolute, remember } from "../../core/address.js";
import { number } from "../../core/format.js";
import { html, Words } from "../../core/ui.js";
import { Action, copy } from "../../parts/controls.js";
import { flowed } from "../../parts/marks.js";
import { provisionLink, useProvision } from "./provisions.js";
import { useCitedBy } from "./references.js";

export function ProvisionBar({ status, provision }) {
  const { data } = useProvision(status.doc_id, provision.provision_id, { version: status.live_run_id });
  const { read, citing } = useCitedBy(status, provision);

  /** An item of a list means little without the words before and after the list. */
  function withCitation() {
    const words = [data.lead_in, data.content, data.closing].filter(Boolean).join("\n");
    const address = absolute(provisionLink(status.doc_id, data.provision_id));
    return copy(`${words}\n\n${data.citation}\n${address}`, "Provision");
  }
  return html`
    <div class="provision-bar">
      <${Words} tag="strong">${provision.pinpoint}<//>
      <${Words} class="trail" title=${data?.lead_in}>${flowed(data?.lead_in ?? provision.heading ?? "")}<//>
      <button class="quiet" onClick=${() => remember({ tab: "references", n: null })}>
        Cited by${read.data && ` ${number(citing.length)}${read.data.next ? "+" : ""}`}
      </button>
      <${Action} class="quiet" disabled=${!data} work=${withCitation}>Copy with citation<//>
    </div>
  `;
}
