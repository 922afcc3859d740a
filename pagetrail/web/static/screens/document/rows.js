// The rows that one document gives, schema by schema.

import { path } from "../../core/api.js";
import { place } from "../../core/format.js";
import { useApi, useLoad } from "../../core/reading.js";
import { html, Words } from "../../core/ui.js";
import { Empty, Loaded } from "../../parts/states.js";
import { Opens } from "./opens.js";

export function Rows({ status: { doc_id, live_run_id, state }, params }) {
  const api = useApi();
  const read = useLoad(`rows ${api.url("", { doc_id })} ${live_run_id} ${state}`, async (signal) => {
    const { schemas } = await api.get("/rows", {}, signal);
    const lists = await Promise.all(
      schemas.map(({ name }) => api.list(path`/rows/${name}`, { doc_id }, "rows", Infinity, signal)),
    );
    return lists.map(({ rows }) => rows).filter((rows) => rows.length);
  });
  const field = ([name, value]) => value != null && html`<${Words} of=${`${value}`}><i>${name}</i> ${`${value}`}<//>`;
  const item = ({ values, evidence: [cited] }) =>
    html`
      <${Opens} cited=${cited} params=${params}>${Object.entries(values).map(field)}<${Words}
        tag="small">${place(cited)}<//><//>
    `;
  const group = (rows) => html`<${Words} tag="h2">${rows[0].schema}<//>${rows.map(item)}`;
  const none = html`<${Empty} title="No rows">Rows come from a flow with a schema, such as text-rows.<//>`;
  return html`<${Loaded} read=${read}>${(groups) => (groups.length ? groups.map(group) : none)}<//>`;
}
