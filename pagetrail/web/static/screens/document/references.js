// What cites the chosen provision, what it cites, and the defined terms that it uses.

import { counted, link } from "../../core/address.js";
import { path } from "../../core/api.js";
import { useList } from "../../core/reading.js";
import { spanOf } from "../../core/spans.js";
import { html, Words } from "../../core/ui.js";
import { ShowMore } from "../../parts/controls.js";
import { flowed } from "../../parts/marks.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { definitionLink, targetLink, targetName, whyNoTarget } from "./links.js";
import { holds } from "./provisions.js";

const CITING = 100;

const Entry = ({ href, title, note }) => html`
  <a class="fact" href=${href}>
    <${Words} tag="b">${title}<//>${note && html`<${Words} tag="small" class="excerpt">${note}<//>`}
  </a>
`;

/** The words that cite a provision, each once however many of their targets lie in it. */
export function useCitedBy(status, provision, most = CITING) {
  const route = provision && path`/documents/${status.doc_id}/cited-by`;
  const read = useList(route, { provision_id: provision?.provision_id }, "references", {
    most,
    version: status.live_run_id,
  });
  const places = Map.groupBy(read.data?.references ?? [], (each) => `${each.doc_id}/${each.evidence[0].start_pos}`);
  return { read, citing: [...places.values()].map(([first]) => first) };
}

function CitedBy({ status, provision, params }) {
  const most = counted(params.n, CITING);
  const { read, citing } = useCitedBy(status, provision, most);
  function entry({ doc_id, title, pinpoint, evidence: [cited] }) {
    const name = [doc_id !== status.doc_id && title, pinpoint].filter(Boolean).join(", ") || title;
    return html`<${Entry} href=${link("document", spanOf(cited))} title=${name} note=${flowed(cited.quote)} />`;
  }
  const show = (found) => html`
    <${Warnings} of=${found} />
    ${citing.length ? citing.map(entry) : html`<p class="muted none">Nothing in this collection.</p>`}
    ${found.next && html`<${ShowMore} to=${most + CITING} />`}
  `;
  return html`<section aria-label="Cited by"><h2>Cited by</h2><${Loaded} read=${read}>${show}<//></section>`;
}

const Group = ({ title, entries }) =>
  entries.length > 0 && html`<section aria-label=${title}><h2>${title}</h2>${entries}</section>`;

export function References({ status, params, provision, references = [], terms = [] }) {
  if (!provision) return html`<${Empty} title="No provision is chosen">Choose one in the outline.<//>`;
  const targets = Map.groupBy(
    references.filter((each) => holds(provision, each.evidence[0])),
    targetName,
  );
  const target = ([name, [first]]) =>
    html`<${Entry} href=${targetLink(first)} title=${name} note=${whyNoTarget(first)} />`;
  const used = terms.filter((term) => term.uses.some((use) => holds(provision, use)));
  const term = (each) =>
    html`<${Entry} href=${definitionLink(status.doc_id, each)} title=${each.term} note=${flowed(each.definition)} />`;
  return html`
    <${Group} title="Cites" entries=${[...targets].map(target)} />
    <${CitedBy} status=${status} provision=${provision} params=${params} />
    <${Group} title="Defined terms" entries=${used.map(term)} />
  `;
}
