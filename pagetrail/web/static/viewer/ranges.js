// Draws a stretch of text with the marks and links that lie in it.

import { h } from "../core/ui.js";
import { pattern } from "../parts/marks.js";
import { Link } from "./link.js";

/** Offsets count code points, and JavaScript's strings count UTF-16 units. Gives the function from one to the other. */
export function unitsOf(text) {
  const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match, before) => match.index - before);
  return (position) => position + wide.findLastIndex((at) => at < position) + 1;
}

/** Each range is {from, to, wrap}, in units. Where they overlap, an earlier one is the outer. */
export function rangesOf(text, units, marks, words, links) {
  const range = (span, wrap) => ({ from: units(span.start_pos), to: units(span.end_pos), wrap });
  const cited = marks.map((mark) => range(mark, (inner) => h("mark", { class: `cited ${mark.tone ?? ""}` }, inner)));
  const found = cited.flatMap(({ from, to }) =>
    [...text.slice(from, to).matchAll(pattern(words))].map((match) => ({
      from: from + match.index,
      to: from + match.index + match[0].length,
      wrap: (inner) => h("mark", { class: "found" }, inner),
    })),
  );
  let reached = 0;
  const apart = links
    .toSorted((a, b) => a.start_pos - b.start_pos)
    .filter((link) => link.start_pos >= reached && (reached = link.end_pos));
  return {
    cited,
    linked: apart.map((link) => ({ ...range(link, (inner) => h(Link, { link }, inner)), href: link.href })),
    found,
  };
}

export const within = (ranges, from, to) => ranges.filter((range) => range.from < to && range.to > from);

/** `layers` holds lists of ranges, the outermost first. */
export function drawn(text, from, to, [ranges, ...inner]) {
  if (from >= to) return null;
  if (!ranges) return text.slice(from, to);
  const parts = [];
  let at = from;
  for (const range of within(ranges, from, to).sort((a, b) => a.from - b.from)) {
    const [start, end] = [Math.max(at, range.from), Math.min(to, range.to)];
    if (start >= end) continue;
    parts.push(drawn(text, at, start, inner), range.wrap(drawn(text, start, end, inner)));
    at = end;
  }
  return [...parts, drawn(text, at, to, inner)];
}
