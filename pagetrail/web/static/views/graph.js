// An entity amid its facts: what points at it on the left, and what it points at on the right.

import { download, get } from "../api.js";
import { arrowKeys, fill, h, words } from "../dom.js";
import { count } from "../format.js";
import { focusQuery, queryBox } from "../parts/controls.js";
import { SourcePane } from "../parts/source-pane.js";
import { action, empty, load } from "../parts/states.js";
import { wire } from "../parts/wires.js";
import { go, link } from "../route.js";

const FACTS = 16;
const FORMATS = { nquads: "N-Quads", turtle: "Turtle", graphml: "GraphML" };

function diagram({ nodes, facts }, pane, signal) {
  const centres = new Set(nodes.filter((each) => !each.distance).map((each) => each.iri));
  const kinds = new Map(nodes.map((each) => [each.iri, each.kind]));
  const node = (name, iri) =>
    iri
      ? words(`a.node.${kinds.get(iri)}`, { href: link("graph", { entity: iri }), title: name }, h("span", name))
      : words("span.node.literal", { title: name }, h("span", name));
  const centre = words("strong.node.centre", nodes[0].name);
  const [left, right, wires] = [h("div.spokes.in"), h("div.spokes.out"), []];
  for (const fact of facts) {
    const label = `${fact.subject}, ${fact.predicate}, ${fact.object}: show the source`;
    const edge = pane.opens(words("button.edge", { "aria-label": label }, fact.predicate), fact.evidence);
    const outgoing = centres.has(fact.subject_iri);
    const other = outgoing ? node(fact.object, fact.object_iri) : node(fact.subject, fact.subject_iri);
    const [from, to] = outgoing ? [centre, other] : [other, centre];
    (outgoing ? right : left).append(...(outgoing ? [edge, other] : [other, edge]));
    const onclick = () => edge.click();
    wires.push({ from, to: edge, tip: false, onclick }, { from: edge, to, onclick });
  }
  const element = h("div.neighbourhood", left.children.length > 0 && left, centre, right.children.length > 0 && right);
  wire(element, wires, signal);
  return element;
}

const entityLink = (name, iri, context) =>
  h(
    "a.hit",
    { href: link("graph", { entity: iri }) },
    words("strong", name),
    context && context !== name && words("span.excerpt", context),
  );

/** Somewhere to start: the entities that the first facts of the collection name most. */
async function suggestions(signal) {
  const seen = new Map();
  for (const { subject, subject_iri: iri } of (await get("/facts", { limit: 400 }, signal)).facts) {
    if (iri) seen.set(iri, { name: subject, iri, facts: (seen.get(iri)?.facts ?? 0) + 1 });
  }
  if (!seen.size) return empty("No facts yet", "They come from documents that a flow such as graphrag has processed.");
  const chip = ({ name, iri }) => words("a.chip.entity", { href: link("graph", { entity: iri }) }, name);
  const most = [...seen.values()].sort((a, b) => b.facts - a.facts).slice(0, 30);
  const save = ([format, name]) => h("button", { onclick: action(() => download("/export", { format })) }, name);
  return [
    h("p.muted.tally", "Start from an entity"),
    h("div.chips", most.map(chip)),
    h("p.muted.tally", "Download the whole graph"),
    h("div.buttons", Object.entries(FORMATS).map(save)),
  ];
}

export default async function graph(root, context) {
  const [{ q = "", entity }, { signal }] = [context.params, context];
  const limit = Math.min(1000, Number(context.params.limit) || FACTS);
  const results = h("div.results");
  const box = queryBox(q, "Find an entity by name or meaning", "Find", (q) => go("graph", { q }));
  const list = arrowKeys(h("section.list", h("h1.unseen", "Graph"), box, results), "input, .hit, .edge");
  const pane = new SourcePane(list, context, "Choose an edge to see the words that state it.");
  fill(root, h("div.split.wide", list, pane.element));
  focusQuery(root);

  async function around() {
    const found = await get("/neighbourhood", { entity, limit }, signal);
    const tally = `${found.truncated ? "The first " : ""}${count(found.facts.length, "fact")}. An edge opens its source; a node moves there.`;
    const more =
      found.truncated && h("a.button.more", { href: link("graph", { entity, limit: 3 * limit }) }, "Show more");
    return [h("p.muted.tally", tally), diagram(found, pane, signal), more];
  }
  async function matches() {
    const { entities } = await get("/entities", { q, k: 20 }, signal);
    if (!entities.length) return empty("No entity found", "Try another name.");
    return [
      h("p.muted.tally", "Entities, best first"),
      entities.map((each) => entityLink(each.name, each.iri, each.context)),
    ];
  }
  await load(results, entity ? around : q ? matches : () => suggestions(signal));
  pane.openFirst(".edge");
}
