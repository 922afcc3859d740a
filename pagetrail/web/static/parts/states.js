// What stands in for content that is loading, missing or failed, and small signs of state.

import { fill, h, words } from "../dom.js";

export const loading = (what = "Loading") => h("div.state.loading", { role: "status" }, h("span.spinner"), `${what}…`);

export const empty = (title, ...advice) => h("div.state", words("h2", title), h("p", ...advice));

export const failed = (error, again) =>
  h(
    "div.state.failed",
    { role: "alert" },
    h("h2", error.status === 404 ? "Not found" : "That did not work"),
    words("p", error.message),
    again && error.status !== 404 && h("button", { onclick: again }, "Try again"),
  );

export const notice = (tone, ...text) => words(`div.notice.${tone}`, { role: tone === "bad" && "alert" }, ...text);

export const badge = (tone, text) => h(`span.badge.${tone}`, text);

/** Fills a container with what `make` gives, showing the wait and any failure. */
export async function load(container, make, what) {
  const waiting = loading(what);
  fill(container, waiting);
  const content = await make().catch((error) => failed(error, () => load(container, make, what)));
  if (waiting.parentNode === container) fill(container, content); // Otherwise a later load has taken over.
}

/** A list that grows by a button. `fetchPage(after)` gives the next items, and where to go on. */
export async function growing(list, fetchPage, whenEmpty, frame = list) {
  let after;
  const more = h("button.more", { onclick: action(grow) }, "Show more");
  async function grow() {
    const { items, next } = await fetchPage(after);
    list.append(...items);
    more.hidden = (after = next) == null;
  }
  await grow();
  return list.children.length ? [frame, more] : whenEmpty;
}

export function toast(text, tone = "") {
  const note = words(`div.toast.${tone}`, text);
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), tone ? 9000 : 3500);
}

/** A button's handler: it cannot be run twice at once, and says so if it fails. */
export const action = (work) => async (event) => {
  const button = event.currentTarget;
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await work().catch((error) => toast(error.message, "bad"));
  button.ariaBusy = null;
};
