// A document's references and defined terms, as links for the viewer.

import { link } from "../../core/address.js";
import { path } from "../../core/api.js";
import { useList } from "../../core/reading.js";
import { spanOf } from "../../core/spans.js";
import { html, useMemo, Words } from "../../core/ui.js";
import { flowed } from "../../parts/marks.js";
import { provisionLink, useProvision } from "./provisions.js";

export const targetName = ({ law, target }) => [law, target].filter(Boolean).join(", ");

/** A law that is not stored is searched for, since other documents may speak of it. */
export const targetLink = (reference) =>
  reference.target_doc_id
    ? provisionLink(reference.target_doc_id, reference.target_provision_id)
    : link("search", { q: targetName(reference) });

export function whyNoTarget({ broken, target_doc_id }) {
  if (broken) return "The law has no such provision.";
  return !target_doc_id && "This law is not in the collection.";
}

export const definitionLink = (docId, term) =>
  term.provision_id ? provisionLink(docId, term.provision_id) : link("document", spanOf({ ...term, doc_id: docId }));

function TargetPreview({ first, others }) {
  const { data, error } = useProvision(first.target_doc_id, first.target_provision_id);
  const words = data && flowed([data.lead_in, data.content].filter(Boolean).join("\n"));
  return html`
    <${Words} tag="strong">${data?.citation ?? targetName(first)}<//>
    <${Words} class="excerpt">${words || whyNoTarget(first) || error?.message}<//>
    ${others.length > 0 && html`<${Words} class="muted">Also ${others.map((each) => each.target).join(", ")}<//>`}
  `;
}

const TermPreview = ({ term }) => html`
  <${Words} tag="strong">${[term.term, term.pinpoint].filter(Boolean).join(" · ")}<//>
  <${Words} class="excerpt">${flowed(term.definition)}<//>
`;

/** A list such as "Articles 6 to 9" has one span, so it is one link, which opens the tab that lists its targets. */
function referenceLink([first, ...others]) {
  const preview = () => html`<${TargetPreview} first=${first} others=${others} />`;
  const kind = first.broken ? "broken" : first.target_doc_id ? "reference" : "absent";
  const [cited] = first.evidence;
  const href = others.length ? link("document", { ...spanOf(cited), tab: "references" }) : targetLink(first);
  return { ...cited, kind, label: cited.quote, href, preview };
}

function termLinks(docId, term) {
  const [href, preview] = [definitionLink(docId, term), () => html`<${TermPreview} term=${term} />`];
  return term.uses.map((use) => ({ ...use, kind: "term", label: term.term, href, preview }));
}

export function useLinks({ doc_id, live_run_id: version }) {
  const references = useList("/references", { doc_id }, "references", { version }).data?.references;
  const terms = useList(path`/documents/${doc_id}/terms`, {}, "terms", { version }).data?.terms;
  return useMemo(() => {
    const lists = Map.groupBy(references ?? [], (each) => each.evidence[0].start_pos).values();
    const links = [...[...lists].map(referenceLink), ...(terms ?? []).flatMap((term) => termLinks(doc_id, term))];
    return { references, terms, links: links.sort((a, b) => a.start_pos - b.start_pos) };
  }, [references, terms]);
}
