import { counted, go, link, remember } from "../../core/address.js";
import { count } from "../../core/format.js";
import { useApi, useRead } from "../../core/reading.js";
import { html, Words } from "../../core/ui.js";
import { Action, FilterBox, QueryBox, ShowMore } from "../../parts/controls.js";
import { Split } from "../../parts/source-pane.js";
import { Empty, Loaded } from "../../parts/states.js";
import { Branches, groupsOf, MOST_FACTS, nameOf } from "./branches.js";

const FACTS = 300;
const FORMATS = { nquads: "N-Quads", turtle: "Turtle", graphml: "GraphML" };

/** Somewhere to start: the entities that the first facts of the collection name most. */
function Suggestions({ facts }) {
  const api = useApi();
  if (!facts.length)
    return html`
      <${Empty} title="No facts yet">They come from documents that a flow such as graphrag has processed.<//>
    `;
  const entities = facts.filter(
    (fact) => fact.subject_iri && !/^urn:pagetrail:(clause|document):/.test(fact.subject_iri),
  );
  const most = [...Map.groupBy(entities, (fact) => fact.subject_iri).values()].sort((a, b) => b.length - a.length);
  const chip = ([fact]) =>
    html`<${Words} tag="a" class="chip entity" href=${link("graph", { entity: fact.subject_iri })}>${fact.subject}<//>`;
  const save = ([format, name]) => html`<${Action} work=${() => api.download("/export", { format })}>${name}<//>`;
  return html`
    ${
      most.length > 0 &&
      html`<p class="muted tally">Start from an entity</p><div class="chips">${most.slice(0, 30).map(chip)}</div>`
    }
    <p class="muted tally">Download the whole graph</p>
    <div class="buttons">${Object.entries(FORMATS).map(save)}</div>
  `;
}

function Matches({ entities }) {
  if (!entities.length) return html`<${Empty} title="No entity found">Try another name.<//>`;
  const item = ({ name, iri, context }) => html`
    <a class="hit" href=${link("graph", { entity: iri })}>
      <${Words} tag="strong">${name}<//>${context && context !== name && html`<${Words} class="excerpt">${context}<//>`}
    </a>
  `;
  return html`<p class="muted tally">Entities, best first</p>${entities.map(item)}`;
}

function Around({ found, groups, params }) {
  const { facts, nodes, truncated } = found;
  const matching = groups.reduce((total, group) => total + group.leaves.length, 0);
  const tally = `${params.only ? `${matching} of ` : ""}${truncated ? "the first " : ""}${count(facts.length, "fact")}`;
  return html`
    <div class="filters">
      <div class="buttons">
        <${Words} tag="h2" class="centre">${nameOf(nodes[0])}<//><span class="muted tally" role="status">${tally}</span>
      </div>
      <${FilterBox} value=${params.only} label="Filter the facts" onFilter=${(only) => remember({ only })} />
    </div>
    <${Branches} groups=${groups} params=${params} />
    ${truncated && facts.length < MOST_FACTS && html`<${ShowMore} to=${MOST_FACTS} />`}
  `;
}

export default function Graph({ params }) {
  const { q, entity } = params;
  const limit = Math.min(MOST_FACTS, counted(params.n, FACTS));
  const asked = entity
    ? ["/neighbourhood", { entity, limit }]
    : q
      ? ["/entities", { q, k: 20 }]
      : ["/facts", { limit: 400 }];
  const read = useRead(...asked, { series: entity });
  const groups = entity && read.data ? groupsOf(read.data, params.only) : [];
  const show = (found) =>
    html`
      <${entity ? Around : q ? Matches : Suggestions} ...${found} found=${found} groups=${groups} params=${params} />
    `;
  return html`
    <${Split} wide title="Graph" params=${params}
      sources=${groups.flatMap((group) => group.leaves.map((leaf) => leaf.fact.evidence))}
      advice="Choose a fact's source to see the words that state it.">
      <${QueryBox} value=${q} label="Find an entity by name or meaning" verb="Find"
        onQuery=${(q) => go(link("graph", { q }))} />
      <div class="results"><${Loaded} read=${read}>${show}<//></div>
    <//>
  `;
}
