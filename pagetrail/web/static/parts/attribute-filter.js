// Narrows a screen to the documents with some attributes. The address holds the filter as `where`, in the API's JSON.

import { go, here } from "../core/address.js";
import { useRead } from "../core/reading.js";
import { NO_SPAN } from "../core/spans.js";
import { html, Words } from "../core/ui.js";
import { openDialog } from "./dialogs.js";

const OPERATORS = {
  $eq: "is",
  $ne: "is not",
  $gte: "is at least",
  $lte: "is at most",
  $gt: "is over",
  $lt: "is under",
};
const isObject = (value) => value?.constructor === Object;

/** As the command reads a value: a JSON number or boolean is one, and any other is text. */
export const typed = (text) => (/^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(text) ? JSON.parse(text) : text);

/** The filter as a list of [name, operator, value]. Null for one that only the API can say. */
function conditionsIn(where = "{}") {
  let filter;
  try {
    filter = JSON.parse(where);
  } catch {
    return null;
  }
  if (!isObject(filter)) return null;
  const conditions = Object.entries(filter).flatMap(([name, test]) =>
    isObject(test) ? Object.entries(test).map((each) => [name, ...each]) : [[name, "$eq", test]],
  );
  return conditions.every(([name, operator]) => name[0] !== "$" && OPERATORS[operator]) ? conditions : null;
}

function apply(conditions) {
  const tests = [...Map.groupBy(conditions, ([name]) => name)].map(([name, own]) => [
    name,
    Object.fromEntries(own.map(([, ...test]) => test)),
  ]);
  const where = tests.length ? JSON.stringify(Object.fromEntries(tests)) : null;
  go(here({ where, ...NO_SPAN, page: null, n: null }));
}

function add(conditions, names) {
  const options = (pairs) => pairs.map(([value, label]) => html`<option value=${value}>${label}</option>`);
  const body = html`
    <label class="field">Attribute <select name="name">${options(names.map((name) => [name, name]))}</select></label>
    <label class="field">Test <select name="operator">${options(Object.entries(OPERATORS))}</select></label>
    <label class="field">Value <input name="value" required /></label>
  `;
  const work = ({ name, operator, value }) => apply([...conditions, [name, operator, typed(value.trim())]]);
  openDialog({ title: "Filter by an attribute", body, verb: "Filter", work });
}

export function AttributeFilter({ where }) {
  const names = useRead("/attributes").data?.keys ?? [];
  const conditions = conditionsIn(where);
  const chip = (label, rest) =>
    html`
      <${Words} tag="button" class="chip on" title="Take this filter off" onClick=${() => apply(rest)}>${label} ✕<//>
    `;
  const condition = ([name, operator, value], at) =>
    chip(`${name} ${OPERATORS[operator]} ${value}`, conditions.toSpliced(at, 1));
  return html`
    ${conditions ? conditions.map(condition) : chip(where, [])}
    ${
      conditions &&
      names.length > 0 &&
      html`<button class="chip" onClick=${() => add(conditions, names)}>Filter by attribute</button>`
    }
  `;
}
