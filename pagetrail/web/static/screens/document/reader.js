// A document's pages, beside its tabs.

import { counted, remember } from "../../core/address.js";
import { arrowKeys, html } from "../../core/ui.js";
import { Scroller } from "../../parts/scroller.js";
import { Notice } from "../../parts/states.js";
import { Viewer } from "../../viewer/viewer.js";
import { CitationBox } from "./citation-box.js";
import { useLinks } from "./links.js";
import { ProvisionBar } from "./provision-bar.js";
import { usePlace } from "./provisions.js";
import { TABS } from "./tabs.js";

export function Reader({ status, params }) {
  const words = params.words?.split(" ");
  const place = usePlace(status, params, words);
  const { links, ...cited } = useLinks(status);
  const { marked, provision, problem } = place;
  const chosen = Object.hasOwn(TABS, params.tab) ? params.tab : "outline";
  const tab = ([name, { title }]) =>
    html`<button aria-pressed=${name === chosen} onClick=${() => remember({ tab: name, n: null })}>${title}</button>`;
  return html`
    ${problem && html`<${Notice} tone="warn">The cited words cannot be shown. ${problem}<//>`}
    <div class="document-body">
      <aside class="side" aria-label="In this document">
        ${place.provisions.length > 0 && html`<${CitationBox} docId=${status.doc_id} />`}
        <div class="tabs">${Object.entries(TABS).map(tab)}</div>
        <${Scroller} key=${chosen} name=${chosen} stays class="panel" onKeyDown=${arrowKeys(".section, .fact")}>
          <${TABS[chosen].Panel} status=${status} params=${params} ...${place} ...${cited} />
        <//>
      </aside>
      <div class="reading">
        ${provision && html`<${ProvisionBar} status=${status} provision=${provision} />`}
        <${Viewer} docId=${status.doc_id} version=${status.live_run_id} marks=${marked && [marked]} links=${links}
          words=${words} wordBoxes=${place.wordBoxes} page=${counted(params.page)}
          onPage=${(page) => remember({ page })} />
      </div>
    </div>
  `;
}
