import { number, time } from "../../core/format.js";
import { html, useMemo, Words } from "../../core/ui.js";
import { Table } from "../../parts/controls.js";
import { DocumentActions } from "../../parts/document-actions.js";
import { Attributes, documentLink, Notes, Progress, StateBadge, tokens } from "../../parts/status.js";

const COLUMNS = ["Document", "State", "Flow", "#Pages", "#Chunks", "#Facts", "#Tokens", "Added", "_Actions"];

function Row({ status }) {
  const href = documentLink(status);
  const figure = (value) =>
    html`<td class="number minor">${value ? number(value) : html`<span class="muted">–</span>`}</td>`;
  const draw = () => html`
    <tr>
      <td class="main">
        <${Words} tag="a" class="name" href=${href}>${status.title}<//>
        <${Words} tag="p" class="muted" title=${status.doc_id}>
          ${status.doc_name === status.title ? status.doc_id : status.doc_name}
        <//>
        <${Attributes} status=${status} /><${Progress} status=${status} /><${Notes} status=${status} />
      </td>
      <td><${StateBadge} status=${status} /></td>
      <td class="muted whole minor">${status.flow}</td>
      ${[status.pages, status.chunks, status.facts, tokens(status)].map(figure)}
      <td class="muted whole minor">${time(status.created_at)}</td>
      <td class="actions"><${DocumentActions} status=${status} brief /></td>
    </tr>
  `;
  return useMemo(draw, [JSON.stringify(status), href]); // Most rows are the same at each look.
}

export const DocumentTable = ({ documents }) => html`
  <div class="documents">
    <${Table} label="Documents" columns=${COLUMNS}>
      ${documents.map((status) => html`<${Row} key=${status.doc_id} status=${status} />`)}
    <//>
  </div>
`;
