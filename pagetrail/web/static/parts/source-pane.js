// The pane beside a list of hits, citations, facts or rows, which shows the original of the chosen one.

import { choose, fill, h, words } from "../dom.js";
import { place } from "../format.js";
import { documentOf, link, remember, spanOf } from "../route.js";
import { copyLink } from "./controls.js";
import { empty, failed, loading } from "./states.js";
import { locate, openViewer } from "./viewer.js";

export class SourcePane {
  #head = h("div.pane-head");
  #body = h("div.pane-body");
  #turn = 0;
  #open = null;

  constructor(list, { params, signal }, advice, wanted = []) {
    Object.assign(this, { list, params, signal, wanted });
    this.element = h("section.source", { "aria-label": "Source" }, this.#head, this.#body);
    fill(this.#body, empty("The original appears here", advice));
    signal.addEventListener("abort", () => this.#open?.closing.abort());
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && this.#leave());
    if (params.chunk) this.#show(params, true);
  }

  /** Makes a button open its evidence. With several places, the pane steps through them. */
  opens(button, evidence) {
    const isLinked = ({ chunk_id, start_pos, end_pos }) =>
      chunk_id === this.params.chunk && `${start_pos}-${end_pos}` === `${this.params.start}-${this.params.end}`;
    if (!this.linked && evidence.some(isLinked)) choose(this.list, (this.linked = button));
    button.addEventListener("click", (event) => {
      choose(this.list, button);
      this.#step(evidence, 0, event.isTrusted);
    });
    return button;
  }

  /** Opens the first item, unless the address names another. */
  openFirst(selector) {
    if (!this.params.chunk) this.list.querySelector(selector)?.click();
  }

  #step(evidence, at, raise) {
    const span = spanOf(evidence[at]);
    const onclick = () => this.#step(evidence, (at + 1) % evidence.length, true);
    if (raise) remember(span);
    this.#show(
      span,
      raise,
      evidence.length > 1 && h("button", { onclick }, `Source ${at + 1} of ${evidence.length} ›`),
    );
  }

  #leave() {
    this.element.classList.remove("raised");
    this.list.querySelector("[aria-current]")?.focus();
  }

  /** On a narrow screen the pane covers the list, so it is raised only when asked for. */
  async #show(span, raise, stepper) {
    const [turn, docId] = [++this.#turn, documentOf(span)];
    const back = h("button.back", { onclick: () => this.#leave() }, "‹ Back");
    this.element.classList.toggle("raised", raise);
    if (this.#open?.run !== span.run || this.#open?.docId !== docId) {
      this.#open?.closing.abort();
      const closing = new AbortController();
      this.#open = { docId, run: span.run, closing, viewer: openViewer(docId, closing.signal) };
      fill(this.#body, loading());
    }
    const { chunk, start, end, run } = span;
    const whole = h("a.button", { href: link("document", { id: docId, chunk, start, end, run }) }, "Open document");
    try {
      const [location, viewer] = await Promise.all([locate(span, this.wanted, this.signal), this.#open.viewer]);
      if (turn !== this.#turn) return;
      const title = h("div.title", words("strong", location.title), words("span.muted", place(location.evidence)));
      fill(this.#head, back, title, stepper, copyLink(), whole);
      if (!viewer.element.isConnected) fill(this.#body, viewer.element);
      await viewer.show([location], this.wanted);
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#open.closing.abort();
      this.#open = null;
      fill(this.#head, back, h("div.title"), whole);
      fill(
        this.#body,
        failed(error, () => this.#show(span, raise, stepper)),
      );
    }
  }
}
