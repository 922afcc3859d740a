// A node's facts as a tree: a branch for each predicate and direction, which shows a few until it is opened.
// A node at a branch's end opens into its own branches. The address holds what is open.

import { link, remember } from "../../core/address.js";
import { number, place } from "../../core/format.js";
import { useRead } from "../../core/reading.js";
import { checksum } from "../../core/spans.js";
import { html, Words } from "../../core/ui.js";
import { Cites } from "../../parts/source-pane.js";
import { Loaded } from "../../parts/states.js";

export const MOST_FACTS = 1000;
const FEW = 3;

export const nameOf = (node) => (node.law ? `${node.law} · ${node.name}` : node.name);

/** Each group is {key, predicate, outgoing, leaves}, and a leaf is {fact, name, node}. A literal has no node. */
export function groupsOf({ nodes, facts }, only = "") {
  const known = new Map(nodes.map((node) => [node.iri, node]));
  const leaves = facts.map((fact) => {
    const outgoing = known.get(fact.subject_iri)?.distance === 0;
    const node = known.get(outgoing ? fact.object_iri : fact.subject_iri);
    return { fact, outgoing, node, name: node ? nameOf(node) : outgoing ? fact.object : fact.subject };
  });
  const words = only.toLowerCase().split(/\s+/);
  const matches = ({ fact, name }) => words.every((word) => `${fact.predicate} ${name}`.toLowerCase().includes(word));
  const groups = Map.groupBy(leaves.filter(matches), (leaf) => `${leaf.outgoing} ${leaf.fact.predicate_iri}`);
  return [...groups]
    .map(([key, own]) => ({ key, predicate: own[0].fact.predicate, outgoing: own[0].outgoing, leaves: own }))
    .sort((a, b) => b.outgoing - a.outgoing);
}

function opening(params, key) {
  const [open, own] = [params.open?.split(".") ?? [], checksum(key)];
  const isOpen = open.includes(own);
  return [isOpen, () => remember({ open: (isOpen ? open.filter((each) => each !== own) : [...open, own]).join(".") })];
}

function Further({ node, params, trail }) {
  const read = useRead("/neighbourhood", { entity: node.iri, limit: MOST_FACTS });
  return html`
    <${Loaded} read=${read}>
      ${(found) => html`<${Branches} groups=${groupsOf(found)} params=${params} trail=${trail} />`}
    <//>
  `;
}

function Leaf({ leaf: { fact, node, name }, params, trail }) {
  const [isOpen, toggle] = opening(params, trail);
  const label = `${fact.subject}, ${fact.predicate}, ${fact.object}`;
  return html`
    <li>
      <div class="leaf">
        <${Words} tag=${node ? "a" : "span"} class="node" data-kind=${node?.kind}
          href=${node && link("graph", { entity: node.iri })}>
          ${name}
        <//>
        ${
          node &&
          html`
          <button class="quiet" aria-expanded=${isOpen} aria-label="Facts of ${name}" onClick=${toggle}>
            ${isOpen ? "−" : "+"}
          </button>
        `
        }
        <${Cites} class="cite" evidence=${fact.evidence} title=${label}>
          <${Words}>
            ${place(fact.evidence[0]) || "Source"}${fact.evidence.length > 1 && ` +${fact.evidence.length - 1}`}
          <//>
        <//>
      </div>
      ${node && isOpen && html`<${Further} node=${node} params=${params} trail=${trail} />`}
    </li>
  `;
}

function Branch({ group: { predicate, outgoing, leaves }, params, trail }) {
  const [isOpen, toggle] = opening(params, trail);
  const leaf = (each) => html`<${Leaf} leaf=${each} params=${params} trail="${trail} ${each.node?.iri}" />`;
  return html`
    <li class="branch">
      <div class="edge">
        <${Words} title=${outgoing ? "From this node" : "To this node"}>
          ${outgoing ? `${predicate} →` : `← ${predicate}`}
        <//>
        ${
          leaves.length > FEW &&
          html`
            <button class="quiet" aria-expanded=${isOpen} onClick=${toggle}>
              ${isOpen ? "Show fewer" : `Show all ${number(leaves.length)}`}
            </button>
          `
        }
      </div>
      <ul>${(isOpen ? leaves : leaves.slice(0, FEW)).map(leaf)}</ul>
    </li>
  `;
}

export function Branches({ groups, params, trail = "" }) {
  const branch = (group) =>
    html`<${Branch} key=${group.key} group=${group} params=${params} trail="${trail} ${group.key}" />`;
  return html`<ul class="branches">${groups.map(branch)}</ul>`;
}
