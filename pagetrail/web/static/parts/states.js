// What stands in for content that is loading, missing or failed, and small signs of state.

import { store, useStore } from "../core/store.js";
import { html, Words } from "../core/ui.js";

export const Loading = ({ what = "Loading" }) =>
  html`<div class="state loading" role="status"><span class="spinner" />${what}…</div>`;

export const Empty = ({ title, children }) =>
  html`<div class="state"><${Words} tag="h2">${title}<//><p>${children}</p></div>`;

export const Failed = ({ error, again }) => html`
  <div class="state failed" role="alert">
    <h2>${error.status === 404 ? "Not found" : "That did not work"}</h2>
    <${Words} tag="p">${error.message}<//>
    ${again && error.status !== 404 && html`<button onClick=${again}>Try again</button>`}
  </div>
`;

/** A tone is good, warn, bad, busy or plain. */
export const Notice = ({ tone = "plain", children }) =>
  html`<${Words} tag="div" class="notice ${tone}" role=${tone === "bad" ? "alert" : undefined}>${children}<//>`;

export const Badge = ({ tone = "plain", children }) => html`<span class="badge ${tone}">${children}</span>`;

/** The notices that come with a list. */
export const Warnings = ({ of }) => of?.warnings?.map((warning) => html`<${Notice} tone="warn">${warning}<//>`);

/** Shows the wait for a read, or its failure, or else what its child, a function, makes of the data. */
export function Loaded({ read, what, children: show }) {
  if (read.data === undefined) {
    return read.error ? html`<${Failed} error=${read.error} again=${read.again} />` : html`<${Loading} what=${what} />`;
  }
  const outdated = read.error && html`<${Notice} tone="bad">${read.error.message} What you see may be out of date.<//>`;
  return html`${outdated}${show(read.data)}`;
}

const toasts = store([]);

export function toast(text, tone = "") {
  const note = { text, tone };
  toasts.set([...toasts.get(), note]);
  setTimeout(() => toasts.set(toasts.get().filter((each) => each !== note)), tone ? 9000 : 3500);
}

export const Toasts = () => html`
  <div id="toasts" role="status">
    ${useStore(toasts).map((note) => html`<${Words} key=${note} tag="div" class="toast ${note.tone}">${note.text}<//>`)}
  </div>
`;
