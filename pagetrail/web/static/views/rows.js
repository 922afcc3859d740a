import { download, get, path } from "../api.js";
import { arrowKeys, fill, h, words } from "../dom.js";
import { count, place } from "../format.js";
import { queryBox, table } from "../parts/controls.js";
import { SourcePane } from "../parts/source-pane.js";
import { action, empty, growing, load } from "../parts/states.js";
import { go } from "../route.js";

const isNumber = (field) => ["integer", "number"].includes(field.type);

export default async function rows(root, context) {
  const [{ q = "" }, { signal }] = [context.params, context];
  const { schemas } = await get("/rows", {}, signal);
  if (!schemas.length) {
    return fill(
      root,
      empty(
        "No rows yet",
        "Rows come from a flow with a schema, such as ",
        h("code", "text-rows"),
        ", and need a language model.",
      ),
    );
  }
  const { name, description, fields } = schemas.find((each) => each.name === context.params.schema) ?? schemas[0];
  const route = path`/rows/${name}`;
  const options = schemas.map((each) => h("option", { value: each.name, selected: each.name === name }, each.name));
  const picker = h("select", { "aria-label": "Schema", onchange: () => go("rows", { schema: picker.value }) }, options);
  const save = (format, label) =>
    h("button", { onclick: action(() => download(`${route}/export`, { format, q })) }, label);
  const box = queryBox(q, "Search the rows", "Search", (q) => go("rows", { schema: name, q }));
  box.prepend(picker);
  const [results, tally] = [h("div.results"), words("p.muted", description)];
  const tools = h("div.filters", tally, h("div.buttons", save("csv", "Download CSV"), save("jsonl", "JSON Lines")));
  const list = arrowKeys(h("section.list", h("h1.unseen", "Rows"), box, tools, results), "input, .cite");
  const pane = new SourcePane(list, context, "Choose a row's source to see its words on the page.");
  fill(root, h("div.split.wide", list, pane.element));

  function cell(row, field) {
    const claims = row.conflicts.filter((claim) => claim.field === field.name);
    const claim = ({ value, evidence }) =>
      pane.opens(h("button.conflict", { title: "The sources differ" }, `${value}`), evidence);
    const value = row.values[field.name];
    return words(
      isNumber(field) ? "td.number" : "td",
      claims.length ? claims.map(claim) : value == null ? h("span.faint", "–") : `${value}`,
    );
  }
  const source = ({ evidence }) =>
    pane.opens(
      words("button.cite", place(evidence[0]) || "Text", evidence.length > 1 && ` +${evidence.length - 1}`),
      evidence,
    );
  async function page(after) {
    const found = await get(route, { q, after }, signal);
    fill(tally, [count(found.total, "row"), description].filter(Boolean).join(" · "));
    const line = (row) =>
      h(
        "tr",
        h("td.whole", source(row)),
        fields.map((field) => cell(row, field)),
      );
    return { items: found.rows.map(line), next: found.next };
  }
  const columns = ["Source", ...fields.map((field) => `${isNumber(field) ? "#" : ""}${field.name}`)];
  await load(results, () => {
    const body = h("tbody");
    return growing(body, page, empty("No row matches", "Try other words."), table(columns, body));
  });
  pane.openFirst(".cite");
}
