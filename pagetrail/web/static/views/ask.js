import { post } from "../api.js";
import { arrowKeys, fill, h, words } from "../dom.js";
import { place } from "../format.js";
import { focusQuery, queryBox } from "../parts/controls.js";
import { SourcePane } from "../parts/source-pane.js";
import { empty, load, notice } from "../parts/states.js";
import { go } from "../route.js";

/** The answer's text, with each [n] as a button for its citation. */
function withMarks(text, buttons) {
  return text.split(/(\[\d+\])/).map((part) => {
    const number = /^\[\d+\]$/.test(part) && Number(part.slice(1, -1));
    const attributes = { onclick: () => buttons[number - 1].click(), "aria-label": `Citation ${number}` };
    return number && buttons[number - 1] ? h("button.numeral", attributes, number) : part;
  });
}

export default async function ask(root, context) {
  const { q = "" } = context.params;
  const results = h("div.results");
  const box = queryBox(q, "Ask a question of the documents", "Ask", (q) => go("ask", { q }));
  const list = arrowKeys(h("section.list", h("h1.unseen", "Ask"), box, results), "input, .hit");
  const pane = new SourcePane(list, context, "Choose a citation to see its words on the page.");
  fill(root, h("div.split", list, pane.element));
  focusQuery(root);
  if (!q) {
    const how = context.session.llm_model
      ? "Every quote in the answer is checked against the text, and opens its page."
      : "No language model is set, so you get the best passages, each with its page.";
    return fill(results, empty("Ask the collection", how));
  }

  const citation = (cited, at) =>
    pane.opens(
      h(
        "button.hit",
        h("span.top", h("span.numeral", at + 1), words("strong", cited.title), words("span.where", place(cited))),
        words("span.excerpt", cited.quote),
      ),
      [cited],
    );
  const answer = async () => {
    const found = await post("/ask", { question: q }, context.signal);
    const buttons = found.citations.map(citation);
    if (!buttons.length) return empty("No answer", found.answer);
    return [
      found.answered &&
        h("div.card.answer", words("p", withMarks(found.answer, buttons)), h("p.muted", `Answered by ${found.model}`)),
      (found.notice || !found.answered) && notice("plain", found.notice ?? found.answer),
      h("p.muted.tally", found.answered ? "Citations" : "Best passages"),
      buttons,
    ];
  };
  await load(results, answer, "Reading the documents");
  pane.openFirst(".hit");
}
