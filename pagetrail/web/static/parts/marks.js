// Finds a query's words in a passage.

import { h } from "../core/ui.js";

const SMALL_WORDS = new Set(
  `a an and are as at be by can do does for from how if in is it may must of on or that the to what when where which who
  with 的 了 是 在 和 与 或 吗 什么 哪些 如何 怎么 应当 可以`.split(/\s+/),
);

export function queryWords(query) {
  const parts = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(query.toLowerCase())];
  const all = parts.filter((part) => part.isWordLike && !SMALL_WORDS.has(part.segment)).map((part) => part.segment);
  const long = all.filter((word) => word.length > 1);
  // The segmenter may cut a Chinese term such as 网络运营者, so it is also looked for as it was typed.
  const typed = query.match(/\p{Script=Han}{3,12}/gu) ?? [];
  return [...new Set([...typed, ...(long.length ? long : all)])].slice(0, 30);
}

export function pattern(wanted) {
  const escaped = (word) => word.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  const one = (word) => (/^[a-z0-9]/.test(word) ? `(?<![a-z0-9])${escaped(word)}[a-z]*` : escaped(word));
  return new RegExp(`(${wanted.map(one).join("|") || "(?!)"})`, "giu");
}

const marked = (text, wanted) => text.split(pattern(wanted)).map((part, at) => (at % 2 ? h("mark", null, part) : part));

/** The text on one line. Chinese takes no space where its lines are joined. */
export const flowed = (text) =>
  text
    .replace(/(?<=[\p{Script=Han}，。；：、])\s*\n\s*/gu, "")
    .replace(/\s+/g, " ")
    .trim();

/** The text on one line, from shortly before the first wanted word. */
export function excerpt(text, wanted) {
  const flat = flowed(text);
  const first = flat.search(pattern(wanted));
  if (first < 90) return marked(flat, wanted);
  return marked(`…${flat.slice(first - 40).replace(/^[\udc00-\udfff]|^[a-z]*\s/i, "")}`, wanted);
}
