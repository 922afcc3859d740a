// The facts of the chosen clause, or of the whole document. One that is stated twice is listed at both places.

import { counted, remember } from "../../core/address.js";
import { count, place } from "../../core/format.js";
import { useList } from "../../core/reading.js";
import { html, useMemo, Words } from "../../core/ui.js";
import { ShowMore } from "../../parts/controls.js";
import { Statement } from "../../parts/statement.js";
import { Empty, Loaded } from "../../parts/states.js";
import { Opens } from "./opens.js";

const FACTS = 100;

function Stated({ facts, clause, params }) {
  const all = useMemo(
    () =>
      facts
        .flatMap((fact) => fact.evidence.map((cited) => ({ fact, cited })))
        .sort((a, b) => a.cited.start_pos - b.cited.start_pos),
    [facts],
  );
  const follows = clause && !params.all;
  const listed = follows
    ? all.filter(({ cited }) => cited.start_pos < clause.end_pos && cited.end_pos > clause.start_pos)
    : all;
  const most = counted(params.n, FACTS);
  const item = ({ fact, cited }) => html`
    <${Opens} cited=${cited} params=${params} all=${follows ? null : 1}>
      <${Statement} fact=${fact} /><${Words} tag="small">${place(cited)}<//>
    <//>
  `;
  return html`
    <div class="filters">
      <${Words} class="muted tally" role="status">
        ${count(listed.length, "fact")} in ${follows ? clause.label : "the document"}
      <//>
      ${
        clause &&
        html`
        <${Words} tag="button" class="quiet" onClick=${() => remember({ all: follows ? 1 : null, n: null })}>
          ${follows ? "Show all" : `Only ${clause.label}`}
        <//>
      `
      }
    </div>
    ${listed.slice(0, most).map(item)} ${listed.length > most && html`<${ShowMore} to=${most + FACTS} />`}
  `;
}

export function Facts({ status, clause, params }) {
  const read = useList("/facts", { doc_id: status.doc_id }, "facts", {
    version: `${status.live_run_id} ${status.state}`,
  });
  const none = html`<${Empty} title="No facts">The flow ${status.flow} found none here.<//>`;
  const show = ({ facts }) =>
    facts.length ? html`<${Stated} facts=${facts} clause=${clause} params=${params} />` : none;
  return html`<${Loaded} read=${read}>${show}<//>`;
}
