// Controls that several screens share.

import { absolute, remember } from "../core/address.js";
import { html, submitting, useEffect, useLayoutEffect, useRef, useState, Words } from "../core/ui.js";
import { toast } from "./states.js";

const TYPING_PAUSE = 250;

/** A button whose `work` cannot run twice at once, and which says so if it fails. */
export function Action({ work, children, ...attributes }) {
  const [busy, setBusy] = useState();
  async function run() {
    if (busy) return;
    setBusy(true);
    try {
      await work();
    } catch (error) {
      toast(error.message, "bad");
    }
    setBusy();
  }
  return html`<button type="button" ...${attributes} aria-busy=${busy} onClick=${run}>${children}</button>`;
}

/** Shows the address's value when that changes, and otherwise leaves what is being typed alone. */
function useInput(value) {
  const input = useRef();
  useLayoutEffect(() => void (input.current.value !== value && (input.current.value = value)), [value]);
  return input;
}

/** A screen's main box. It takes the caret, unless the user is moving along the bar with the keyboard. */
export function QueryBox({ value = "", label, verb, onQuery }) {
  const input = useInput(value);
  useEffect(
    () => void (document.querySelector("#bar :focus-visible") || input.current.focus({ preventScroll: true })),
    [],
  );
  return html`
    <form class="query" role="search" onSubmit=${submitting(({ q }) => onQuery(q.trim()))}>
      <input ref=${input} name="q" type="search" placeholder=${label} aria-label=${label} maxlength="10000" />
      <button class="primary">${verb}</button>
    </form>
  `;
}

/** Narrows a list as the user types. */
export function FilterBox({ value = "", label, onFilter }) {
  const [input, timer] = [useInput(value), useRef()];
  useLayoutEffect(() => () => clearTimeout(timer.current), []);
  function typed(event) {
    clearTimeout(timer.current);
    if (!event.isComposing) timer.current = setTimeout(() => onFilter(input.current.value), TYPING_PAUSE);
  }
  return html`<input ref=${input} class="filter" type="search" placeholder=${label} aria-label=${label} maxlength="400"
    onInput=${typed} oncompositionend=${typed} />`;
}

/** Puts the list's new length in the address, as `n`. */
export const ShowMore = ({ to }) => html`<button class="more" onClick=${() => remember({ n: to })}>Show more</button>`;

export async function copy(text, what) {
  if (!navigator.clipboard) throw new Error("This browser copies only over HTTPS or on localhost.");
  await navigator.clipboard.writeText(text);
  toast(`${what} copied`);
}

export const CopyLink = ({ href }) =>
  html`<${Action} class="quiet" work=${() => copy(absolute(href), "Link")}>Copy link<//>`;

/** A column named with a leading # holds numbers, and one with a leading _ is named only to a screen reader. */
export function Table({ label, columns, children }) {
  const head = (name) => html`
    <th scope="col" class=${name.startsWith("#") ? "number" : undefined}>
      <${Words} class=${name.startsWith("_") ? "unseen" : undefined}>${name.replace(/^[#_]/, "")}<//>
    </th>
  `;
  return html`
    <div class="table" role="region" aria-label=${label} tabindex="0">
      <table>
        <thead><tr>${columns.map(head)}</tr></thead>
        <tbody>${children}</tbody>
      </table>
    </div>
  `;
}

export const PageHead = ({ title, lead, children }) => html`
  <div class="head">
    <div><${Words} tag="h1">${title}<//><p class="muted">${lead || "\u00a0"}</p></div>
    <div class="buttons">${children}</div>
  </div>
`;
