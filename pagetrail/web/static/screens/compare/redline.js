// A text with its edits written into it.

import { html, Words } from "../../core/ui.js";

const CONTEXT = 70;

/** Long stretches between edits are cut short, unless `whole`. */
function between(letters, from, to, whole) {
  const [head, tail] = [from ? CONTEXT : CONTEXT / 2, to < letters.length ? CONTEXT : 0];
  if (whole || to - from <= head + tail + CONTEXT / 2) return letters.slice(from, to).join("");
  return `${letters.slice(from, from + head).join("")} … ${letters.slice(to - tail, to).join("")}`;
}

/** `text` is the new wording, which starts at `start` in its document. Offsets count code points. */
export function Redline({ text, start, edits, whole }) {
  const letters = [...text];
  let at = 0;
  const parts = edits.map(({ removed, added, kind, new_place: place }) => {
    const from = Math.max(at, place.start_pos - start);
    const before = between(letters, at, from, whole);
    at = Math.max(from, place.end_pos - start);
    return html`${before}${removed && html`<del class=${kind}>${removed}</del>`}${added &&
      html`<ins class=${kind}>${added}</ins>`}`;
  });
  return html`<${Words} class="redline" of=${text}>${parts}${between(letters, at, letters.length, whole)}<//>`;
}

/** Words that came or went as a whole. `tag` is ins or del. */
export function Entire({ tag, text, whole }) {
  const letters = [...text];
  const shown = whole || letters.length <= 3 * CONTEXT ? text : `${letters.slice(0, 2 * CONTEXT).join("")} …`;
  return html`<span class="redline"><${Words} tag=${tag}>${shown}<//></span>`;
}

const TONES = { inserted: "good", deleted: "bad", reworded: "warn", "renumbered+reworded": "warn" };

export const ChangeBadge = ({ change }) =>
  change && html`<span class="badge ${TONES[change] ?? "plain"}">${change.replace("+", ", ")}</span>`;
