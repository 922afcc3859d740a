import { go, link } from "../../core/address.js";
import { place, time } from "../../core/format.js";
import { useApi, useLoad, useSession } from "../../core/reading.js";
import { useStore } from "../../core/store.js";
import { html, Words } from "../../core/ui.js";
import { AttributeFilter } from "../../parts/attribute-filter.js";
import { Action, QueryBox } from "../../parts/controls.js";
import { Cites, Split } from "../../parts/source-pane.js";
import { Empty, Loaded, Notice } from "../../parts/states.js";
import { answers, answerTo, ask, askedIn, forget } from "./answers.js";
import { saveReport } from "./report.js";

/** The answer's text, with each [n] as a button for its citation. */
function withNumerals({ answer, citations }) {
  return answer.split(/(\[\d+\])/).map((part, at) => {
    const number = at % 2 && Number(part.slice(1, -1));
    const cited = citations[number - 1];
    return cited
      ? html`<${Cites} class="numeral" evidence=${[cited]} aria-label="Citation ${number}">${number}<//>`
      : part;
  });
}

const Citation = ({ cited, number }) => html`
  <${Cites} evidence=${[cited]}>
    <span class="top">
      <span class="numeral">
        ${number}</span><${Words} tag="strong">${cited.title}<//><${Words} class="where">${place(cited)}
      <//>
    </span>
    <${Words} class="excerpt">${cited.quote}<//>
  <//>
`;

function Answer({ kept }) {
  const [api, { answer }] = [useApi(), kept];
  if (!answer.citations.length) return html`<${Empty} title="No answer">${answer.answer}<//>`;
  return html`
    ${answer.answered && html`<${Words} tag="p" class="card answer" of=${answer.answer}>${withNumerals(answer)}<//>`}
    ${(answer.notice || !answer.answered) && html`<${Notice}>${answer.notice ?? answer.answer}<//>`}
    <div class="filters">
      <p class="muted tally">${answer.answered ? `Answered by ${answer.model}` : "Best passages"} · ${time(kept.at)}</p>
      <${Action} work=${() => saveReport(api, kept)}>Save as a report<//>
    </div>
    ${answer.citations.map((cited, at) => html`<${Citation} cited=${cited} number=${at + 1} />`)}
  `;
}

function Start({ earlier }) {
  const how = useSession().llm_model
    ? "Every quote in the answer is checked against the text, and opens its page."
    : "No language model is set, so you get the best passages, each with its page.";
  if (!earlier.length) return html`<${Empty} title="Ask the collection">${how}<//>`;
  const item = ({ asked, at }) => html`
    <a class="hit" href=${link("ask", asked)}>
      <${Words} tag="strong">${asked.q}<//><span class="muted">${time(at)}</span>
    </a>
  `;
  return html`<p class="muted tally">Earlier answers</p>${earlier.map(item)}`;
}

export default function Ask({ params }) {
  const [api, asked] = [useApi(), askedIn(params)];
  const earlier = useStore(answers).filter((kept) => kept.asked.collection === asked.collection);
  const kept = answerTo(asked);
  const read = useLoad(asked.q && !kept && `ask ${JSON.stringify(asked)}`, () => ask(api, asked));

  function askAnew(q) {
    go(link("ask", { q, where: params.where }));
    if (read.error && q === asked.q) read.again();
    forget({ ...asked, q });
  }
  const waiting = html`<${Loaded} read=${read} what="Reading the documents" />`;
  return html`
    <${Split} title="Ask" params=${params} sources=${kept?.answer.citations.map((cited) => [cited])}
      advice="Choose a citation to see its words on the page.">
      <${QueryBox} value=${asked.q} label="Ask a question of the documents" verb="Ask" onQuery=${askAnew} />
      <div class="chips narrowing"><${AttributeFilter} where=${params.where} /></div>
      <div class="results">
        ${kept ? html`<${Answer} kept=${kept} />` : asked.q ? waiting : html`<${Start} earlier=${earlier} />`}
      </div>
    <//>
  `;
}
