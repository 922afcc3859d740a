import { counted, go, link, remember } from "../core/address.js";
import { path } from "../core/api.js";
import { count, number, place } from "../core/format.js";
import { useApi, useList, useRead } from "../core/reading.js";
import { NO_SPAN } from "../core/spans.js";
import { html, Words } from "../core/ui.js";
import { Action, FilterBox, ShowMore, Table } from "../parts/controls.js";
import { Cites, Split } from "../parts/source-pane.js";
import { Empty, Loaded, Warnings } from "../parts/states.js";

const ROWS = 100;
const isNumber = (field) => ["integer", "number"].includes(field.type);

function Cell({ row, field }) {
  const claims = row.conflicts.filter((claim) => claim.field === field.name);
  const claim = ({ value, evidence }) =>
    html`<${Cites} class="conflict" title="The sources differ" evidence=${evidence}>${`${value}`}<//>`;
  const value = `${row.values[field.name] ?? "–"}`;
  return html`
    <${Words} tag="td" class=${isNumber(field) && "number"} of=${value}>${claims.length ? claims.map(claim) : value}<//>
  `;
}

function RowTable({ found: { rows, total }, schema }) {
  if (!total) return html`<${Empty} title="No row matches">Try other words.<//>`;
  const line = (row) => html`
    <tr>
      <td class="whole">
        <${Cites} class="cite" evidence=${row.evidence}>
          <${Words}>${place(row.evidence[0]) || "Text"}${row.evidence.length > 1 && ` +${row.evidence.length - 1}`}<//>
        <//>
      </td>
      ${schema.fields.map((field) => html`<${Cell} row=${row} field=${field} />`)}
    </tr>
  `;
  const columns = ["Source", ...schema.fields.map((field) => `${isNumber(field) ? "#" : ""}${field.name}`)];
  return html`
    <${Table} label=${schema.name} columns=${columns}>${rows.map(line)}<//>
    ${rows.length < total && html`<${ShowMore} to=${rows.length + ROWS} />`}
  `;
}

function SchemaRows({ schemas, params }) {
  const api = useApi();
  const schema = schemas.find((each) => each.name === params.schema) ?? schemas[0];
  const [route, query] = [path`/rows/${schema.name}`, { contains: params.q }];
  const read = useList(route, query, "rows", { most: counted(params.n, ROWS) });
  const { rows, total } = read.data ?? {};
  const tally = rows && `${rows.length < total ? `${number(rows.length)} of ` : ""}${count(total, "row")}`;
  const save = (format, label) =>
    html`<${Action} work=${() => api.download(`${route}/export`, { ...query, format })}>${label}<//>`;
  return html`
    <${Split} wide title="Rows" params=${params} sources=${rows?.map((row) => row.evidence)}
      advice="Choose a row's source to see its words on the page.">
      <div class="query">
        <select aria-label="Schema" value=${schema.name}
          onChange=${({ target }) => go(link("rows", { schema: target.value }))}>
          ${schemas.map(({ name }) => html`<option value=${name}>${name}</option>`)}
        </select>
        <${FilterBox} value=${params.q} label="Filter the rows"
          onFilter=${(q) => remember({ q, n: null, ...NO_SPAN })} />
      </div>
      <div class="filters">
        <${Words} tag="p" class="muted tally" role="status">
          ${[tally, schema.description].filter(Boolean).join(" · ")}
        <//>
        <div class="buttons">${save("csv", "Download CSV")}${save("jsonl", "JSON Lines")}</div>
      </div>
      <div class="results">
        <${Warnings} of=${read.data} />
        <${Loaded} read=${read}>${(found) => html`<${RowTable} found=${found} schema=${schema} />`}<//>
      </div>
    <//>
  `;
}

export default function Rows({ params }) {
  const none = html`
    <${Empty} title="No rows yet">
      Rows come from a flow with a schema, such as <code>text-rows</code>, and need a language model.
    <//>
  `;
  const show = ({ schemas }) => (schemas.length ? html`<${SchemaRows} schemas=${schemas} params=${params} />` : none);
  return html`<${Loaded} read=${useRead("/rows")}>${show}<//>`;
}
