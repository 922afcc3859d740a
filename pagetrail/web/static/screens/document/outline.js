// The sections under their headings. The chosen one opens into its paragraphs, and the chosen of those into its points.

import { remember } from "../../core/address.js";
import { spanOf } from "../../core/spans.js";
import { html, useEffect, useMemo, useRef, Words } from "../../core/ui.js";
import { flowed } from "../../parts/marks.js";
import { Empty, Loaded } from "../../parts/states.js";
import { NOWHERE } from "./opens.js";
import { holds, overlaps } from "./provisions.js";

const MARKUP = /[#*_`]+|<\/?\w[^<>]{0,80}>/g;

function Line({ name, opening, page, current, open, params }) {
  const button = useRef();
  useEffect(() => void (current && button.current.scrollIntoView({ block: "nearest" })), [current]);
  return html`
    <button ref=${button} class="section" aria-current=${current} aria-expanded=${open}
      onClick=${() => remember({ ...NOWHERE, all: null, ...params })}>
      ${name && html`<${Words} tag="b">${name}<//>`}
      <${Words}>${flowed(opening.replace(MARKUP, ""))}<//>
      <small>${page}</small>
    </button>
  `;
}

/** `above` is the parent's pinpoint, which is not said again. */
function Parts({ provisions, above = "", childrenOf, chosen }) {
  function part(provision) {
    const { pinpoint, provision_id, heading, opening, page_nums } = provision;
    const inner = childrenOf(provision);
    const open = inner.length ? Boolean(chosen) && holds(provision, chosen) : undefined;
    return html`
      <${Line} name=${pinpoint.startsWith(above) ? pinpoint.slice(above.length) : pinpoint}
        opening=${heading ?? opening}
        page=${page_nums[0]} current=${provision_id === chosen?.provision_id} open=${open}
        params=${{ at: provision_id }} />
      ${open && html`<${Parts} provisions=${inner} above=${pinpoint} childrenOf=${childrenOf} chosen=${chosen} />`}
    `;
  }
  return html`<div class="parts">${provisions.map(part)}</div>`;
}

/** For each section, its clause if it is one, and the provisions that it opens into: the clause's, or recitals. */
function arranged(sections, provisions) {
  const [clauses, others] = [true, false].map((wanted) =>
    provisions.filter((each) => (each.kind === "clause") === wanted),
  );
  const [byId, byParent] = [Map.groupBy(clauses, (each) => each.clause_id), Map.groupBy(others, (each) => each.parent)];
  const childrenOf = (provision) => byParent.get(provision?.provision_id ?? null) ?? [];
  const entries = sections.map((section) => {
    const own = byId.get(section.clause_id)?.find((each) => overlaps(each, section));
    return { section, own, inner: own ? childrenOf(own) : childrenOf(null).filter((each) => overlaps(each, section)) };
  });
  return { entries, childrenOf };
}

function Sections({ sections, status, provisions, provision, clause }) {
  const { entries, childrenOf } = useMemo(() => arranged(sections, provisions), [sections, provisions]);
  function item({ section, own, inner }, at) {
    const above = sections[at - 1]?.heading_path ?? [];
    const differs = section.heading_path.findIndex((heading, level) => heading !== above[level]);
    const fresh = differs < 0 ? [] : section.heading_path.slice(differs);
    const reached = section.start_pos === clause?.start_pos;
    const deeper = reached && provision && inner.some((each) => holds(each, provision));
    const params = own
      ? { at: own.provision_id }
      : spanOf({ ...section, doc_id: status.doc_id, run_id: status.live_run_id });
    return html`
      ${fresh.map((heading, level) => html`<${Words} tag=${differs + level ? "h3" : "h2"}>${heading}<//>`)}
      <${Line} name=${section.clause_id}
        opening=${own?.heading ?? own?.opening ?? section.opening.replace(section.clause_id ?? "", "")}
        page=${section.page_num}
        current=${reached && !deeper} open=${inner.length ? reached : undefined} params=${params} />
      ${
        reached &&
        html`<${Parts} provisions=${inner} above=${own?.pinpoint} childrenOf=${childrenOf} chosen=${provision} />`
      }
    `;
  }
  return entries.map(item);
}

export function Outline({ outline, ...place }) {
  const none = html`<${Empty} title="No text">This document has nothing to outline.<//>`;
  const show = ({ sections }) => (sections.length ? html`<${Sections} sections=${sections} ...${place} />` : none);
  return html`<${Loaded} read=${outline}>${show}<//>`;
}
