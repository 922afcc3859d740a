import { remember } from "../../core/address.js";
import { isAt, spanIn, spanOf } from "../../core/spans.js";
import { html } from "../../core/ui.js";

/** Clears all in the address that says where in the document the reader is. */
export const NOWHERE = { at: null, page: null, words: null, chunk: null, start: null, end: null, sum: null, run: null };

/** A button in the side panel that marks some words in the document. `also` goes into the address with them. */
export const Opens = ({ cited, params, children, ...also }) => html`
  <button class="fact" aria-current=${isAt(spanIn(params), cited)}
    onClick=${() => remember({ ...NOWHERE, ...spanOf(cited), ...also })}>
    ${children}
  </button>
`;
