import { counted, go, link } from "../core/address.js";
import { count, place } from "../core/format.js";
import { useRead } from "../core/reading.js";
import { html, useMemo, Words } from "../core/ui.js";
import { AttributeFilter } from "../parts/attribute-filter.js";
import { QueryBox, ShowMore } from "../parts/controls.js";
import { excerpt, queryWords } from "../parts/marks.js";
import { Cites, Split } from "../parts/source-pane.js";
import { Empty, Loaded, Warnings } from "../parts/states.js";
import { CitedLinks } from "./document/cited-links.js";

const [HITS, MOST_HITS] = [20, 1000];
/** Whatever may be one. The server decides. */
const CITATION = /\d|第|\b[IVX]+\b/;

const Hit = ({ hit, words }) => html`
  <${Cites} evidence=${[hit]}>
    <span class="top"><${Words} tag="strong">${hit.title}<//><${Words} class="where">${place(hit)}<//></span>
    ${hit.heading_path.length > 0 && html`<${Words} class="trail">${hit.heading_path.join(" › ")}<//>`}
    <${Words} class="excerpt" of=${hit.content}>${useMemo(() => excerpt(hit.content, words), [hit.content, words])}<//>
  <//>
`;

function Hits({ found, more, words }) {
  const { hits } = found;
  if (!hits.length) {
    return html`
      <${Warnings} of=${found} />
      <${Empty} title="Nothing found">Try other words or filters, or <a href=${link("documents")}>add documents</a>.<//>
    `;
  }
  return html`
    <${Warnings} of=${found} />
    <p class="muted tally" role="status">${count(hits.length, "passage")}, best first</p>
    ${hits.map((hit) => html`<${Hit} key=${hit.chunk_id} hit=${hit} words=${words} />`)}
    ${more && html`<${ShowMore} to=${more} />`}
  `;
}

export default function Search({ params }) {
  const { q = "", where, doc: only } = params;
  const k = Math.min(MOST_HITS, counted(params.n, HITS));
  const read = useRead(
    q && "/search",
    { q, k, where, doc_id: only },
    { series: JSON.stringify([q, where, only, params.as_of]) },
  );
  const more = (read.loading || read.data?.hits.length === k) && k < MOST_HITS && k + HITS;
  const cited = useRead(CITATION.test(q) && "/cite", { q, where, doc_id: only }).data;
  const words = useMemo(() => queryWords(q), [q]);
  const show = (found) => html`<${Hits} found=${found} more=${more} words=${words} />`;
  const hint = html`
    <${Empty} title="Search the collection">
      Try a phrase, a question or a citation, such as Article 17 or <${Words}>第四条<//>.
    <//>
  `;
  return html`
    <${Split} title="Search" params=${params} sources=${read.data?.hits.map((hit) => [hit])} words=${words}
      advice="Choose a hit to see its words on the page.">
      <${QueryBox} value=${q} label="Search by words, meaning or citation" verb="Search"
        onQuery=${(q) => (go(link("search", { q, where, doc: only })), q === params.q && read.again())} />
      <div class="chips narrowing">
        ${
          only &&
          html`
          <${Words} tag="a" class="chip on" title="Search all documents" href=${link("search", { q, where })}>
            Only in ${only} ✕
          <//>
        `
        }
        <${AttributeFilter} where=${where} />
        <${CitedLinks} provisions=${cited?.provisions} />
      </div>
      <div class="results">
        ${q ? html`<${Loaded} read=${read} what="Searching">${show}<//>` : hint}
      </div>
    <//>
  `;
}
