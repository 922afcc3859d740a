// A list of hits, citations, facts or rows, beside the original of the chosen one.

import { here, link, remember } from "../core/address.js";
import { place } from "../core/format.js";
import { isAt, NO_SPAN, quoteOf, spanIn, spanOf, useLocation } from "../core/spans.js";
import { arrowKeys, createContext, html, useContext, useEffect, useRef, useState, Words } from "../core/ui.js";
import { Viewer } from "../viewer/viewer.js";
import { CopyLink } from "./controls.js";
import { Scroller } from "./scroller.js";
import { Empty, Loaded, Notice } from "./states.js";

const Choice = createContext();
const named = (evidence) => evidence?.map((each) => `${each.doc_id}/${each.start_pos}-${each.end_pos}`).join();

/** A button in a Split that opens its evidence, a list. With several places, the pane steps through them. */
export function Cites({ evidence, class: kind = "hit", children, ...attributes }) {
  const { chosen, choose } = useContext(Choice);
  return html`
    <button type="button" class="cites ${kind}" ...${attributes} aria-current=${named(evidence) === named(chosen)}
      onClick=${(event) => choose(evidence, event.currentTarget)}>${children}</button>
  `;
}

export const Gone = ({ cited }) => html`
  <div class="gone">
    <${Notice} tone="warn">These words are no longer there: the document has been replaced or deleted since.<//>
    ${
      cited &&
      quoteOf(cited) &&
      html`
      <p class="muted">What was cited, from ${[cited.title, place(cited)].filter(Boolean).join(" · ")}:</p>
      <${Words} tag="blockquote">${quoteOf(cited)}<//>
    `
    }
  </div>
`;

function Source({ span, evidence = [], words, back }) {
  const read = useLocation(span, words);
  const at = evidence.findIndex((each) => isAt(span, each));
  const step = () => remember(spanOf(evidence[(at + 1) % evidence.length]));
  const whole = link("document", { ...span, words: words?.join(" ") });
  const shown = (found) => html`
    <${Viewer} docId=${found.evidence.doc_id} version=${found.evidence.run_id} marks=${[found.evidence]}
      words=${words} wordBoxes=${found.word_boxes} />
  `;
  return html`
    <div class="pane-head">
      ${back}
      <div class="title">
        <${Words} tag="strong">${read.data?.title}<//>
        <${Words} class="muted">${read.data && place({ ...read.data.evidence, pinpoint: evidence[at]?.pinpoint })}<//>
      </div>
      ${evidence.length > 1 && html`<button onClick=${step}>Source ${at + 1} of ${evidence.length} ›</button>`}
      <${CopyLink} href=${here(span)} />
      <a class="button" href=${whole}>Open document</a>
    </div>
    <div class="pane-body">
      ${read.gone ? html`<${Gone} cited=${evidence[at]} />` : html`<${Loaded} read=${read}>${shown}<//>`}
    </div>
  `;
}

/**
 * `sources` holds the evidence of each item of the list. The first is shown, unless the address names other words.
 * On a narrow screen the pane covers the list, so there it is raised only by the address.
 */
export function Split({ title, params, sources = [], words, advice, wide, children }) {
  const [clicked, setClicked] = useState([]);
  const [opener, back] = [useRef(), useRef()];
  const asked = spanIn(params);
  const span = asked ?? (sources[0]?.length ? spanOf(sources[0][0]) : null);
  const chosen = [clicked, ...sources].find((evidence) => evidence.some((each) => isAt(span, each)));

  function choose(evidence, button) {
    opener.current = button;
    setClicked(evidence);
    remember(spanOf(evidence[0]));
  }
  const isCovering = () => Boolean(back.current?.offsetParent);
  const leave = () => (isCovering() ? remember(NO_SPAN) : opener.current?.focus());
  useEffect(() => void (asked ? isCovering() && back.current.focus() : opener.current?.focus()), [Boolean(asked)]);

  const backButton = html`<button ref=${back} class="back" onClick=${leave}>‹ Back</button>`;
  return html`
    <div class="split ${wide ? "wide" : ""} ${asked ? "raised" : ""}">
      <${Scroller} tag="section" name="list" class="list" onKeyDown=${arrowKeys("input[type=search], .cites, a.hit")}>
        <h1 class="unseen">${title}</h1>
        <${Choice.Provider} value=${{ chosen, choose }}>${children}<//>
      <//>
      <section class="source" aria-label="Source" onKeyDown=${(event) => event.key === "Escape" && leave()}>
        ${
          span
            ? html`<${Source} span=${span} evidence=${chosen} words=${words} back=${backButton} />`
            : html`<div class="pane-body"><${Empty} title="The original appears here">${advice}<//></div>`
        }
      </section>
    </div>
  `;
}
