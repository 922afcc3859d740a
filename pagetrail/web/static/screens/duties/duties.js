// The register of duties, beside the page of the chosen one.

import { counted, link, remember } from "../../core/address.js";
import { count, number } from "../../core/format.js";
import { useApi, useList } from "../../core/reading.js";
import { NO_SPAN } from "../../core/spans.js";
import { html } from "../../core/ui.js";
import { AttributeFilter } from "../../parts/attribute-filter.js";
import { Action, FilterBox, ShowMore } from "../../parts/controls.js";
import { Split } from "../../parts/source-pane.js";
import { Empty, Loaded, Warnings } from "../../parts/states.js";
import { DutyCard, UnreadCard } from "./cards.js";
import { importSheet } from "./forms.js";
import { KINDS, STATES } from "./wording.js";

const AT_ONCE = 50;
const MOST_LAWS = 1000;
const narrow = (changes) => remember({ ...changes, n: null, ...NO_SPAN });

function Choice({ name, label, all, options, params }) {
  return html`
    <select aria-label=${label} value=${params[name] ?? ""} onChange=${({ target }) => narrow({ [name]: target.value })}>
      <option value="">${all}</option>
      ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  `;
}

function Filters({ params }) {
  const laws = useList("/documents", {}, "documents", { most: MOST_LAWS }).data?.documents ?? [];
  const states = Object.entries(STATES).map(([state, { label }]) => [state, label]);
  return html`
    <div class="duty-filters">
      <${Choice} name="doc" label="Law" all="All laws" params=${params}
        options=${laws.map((each) => [each.doc_id, [each.title, each.effective].filter(Boolean).join(" · ")])} />
      ${
        !params.unread &&
        html`
          <${Choice} name="kind" label="Kind" all="All kinds" options=${Object.entries(KINDS)} params=${params} />
          <${Choice} name="state" label="Review" all="Any review" options=${states} params=${params} />
        `
      }
      <${AttributeFilter} where=${params.where} />
      <button class="chip" aria-pressed=${Boolean(params.unread)}
        title="Sentences with a modal that gave no duty"
        onClick=${() => narrow({ unread: params.unread ? null : "1" })}>Unread sentences</button>
    </div>
  `;
}

export default function Duties({ params }) {
  const api = useApi();
  const { doc: doc_id, where, party, kind, state, q: contains, unread } = params;
  const query = unread ? { doc_id, where } : { doc_id, where, party, kind, state, contains };
  const [route, field, noun] = unread ? ["/duties/unread", "sentences", "sentence"] : ["/duties", "duties", "duty"];
  const read = useList(route, query, field, { most: counted(params.n, AT_ONCE) });
  const items = read.data?.[field];
  const tally = items && (unread || items.length === 1 ? count(items.length, noun) : `${number(items.length)} duties`);
  const save = (format, label) =>
    html`<${Action} work=${() => api.download("/duties/export", { ...query, format })}>${label}<//>`;

  const none = html`
    <${Empty} title=${unread ? "No unread sentences" : "No duties"}>
      Try other filters, or <a href=${link("documents")}>add a law or a contract</a>.
    <//>
  `;
  const card = (each) =>
    unread
      ? html`<${UnreadCard} key=${`${each.doc_id} ${each.start_pos}`} sentence=${each} />`
      : html`<${DutyCard} key=${each.duty_id} duty=${each} />`;
  const show = (found) => html`
    ${found[field].length ? found[field].map(card) : none}
    ${found.next && html`<${ShowMore} to=${found[field].length + AT_ONCE} />`}
  `;
  return html`
    <${Split} wide title="Duties" params=${params} sources=${items?.map((each) => each.evidence).filter((all) => all.length)}
      advice="Choose a duty to see its words on the page.">
      <div class="query">
        ${
          unread
            ? html`<p class="muted">These sentences have a modal and gave no duty. Add any that binds somebody.</p>`
            : html`
              <${FilterBox} value=${party} label="Party" onFilter=${(party) => narrow({ party })} />
              <${FilterBox} value=${contains} label="Words or pinpoint" onFilter=${(q) => narrow({ q })} />
            `
        }
      </div>
      <${Filters} params=${params} />
      <div class="filters">
        <p class="muted tally" role="status">${tally && `${read.data.next ? "The first " : ""}${tally}`}</p>
        ${
          !unread &&
          html`
            <div class="buttons">
              ${save("xlsx", "Download XLSX")}${save("csv", "CSV")}
              <button onClick=${() => importSheet(api)}>Import edits</button>
            </div>
          `
        }
      </div>
      <div class="results">
        <${Warnings} of=${read.data} />
        <${Loaded} read=${read}>${show}<//>
      </div>
    <//>
  `;
}
