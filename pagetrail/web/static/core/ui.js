// Rendering. Strings only ever become text nodes, and the page's policy forbids any other way.

import { h, htm } from "../vendor/preact.js";

export * from "../vendor/preact.js";
export const html = htm.bind(h);

function languageOf(text) {
  const sample = text.slice(0, 2000);
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(sample)) return "ja";
  return /\p{Script=Han}/u.test(sample) ? "zh-Hans" : undefined;
}

/** An element for a document's words, whose language picks the fonts. Give the text as `of` if the children nest it. */
export function Words({ tag = "span", of, children, ...attributes }) {
  const text =
    of ??
    [children]
      .flat()
      .filter((child) => typeof child === "string")
      .join("");
  return h(tag, { dir: "auto", lang: languageOf(text), ...attributes }, children);
}

/** A key handler that lets up and down move through a container's items. */
export const arrowKeys = (selector) => (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing || !event.target.matches(selector)) return;
  const items = [...event.currentTarget.querySelectorAll(selector)];
  const next = items[items.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
};

/** A form's submit handler, which gets the form's fields by name. */
export const submitting = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
};
