// Curves between elements that CSS has laid out, for the topology and the graph.

import { fill, svg } from "../dom.js";

/** Each wire is {from, to, tip, under, onclick}, and runs left to right. Sets `element` on each. */
export function wire(container, wires, signal) {
  const layer = svg("svg.wires", { "aria-hidden": "true" });
  for (const each of wires) {
    each.line = svg("path.line");
    each.head = svg("path.tip");
    each.element = svg("g", each.onclick ? { onclick: each.onclick } : {}, each.line, each.head);
    if (each.title) each.element.append(svg("title", each.title));
  }
  container.prepend(
    fill(
      layer,
      wires.map((each) => each.element),
    ),
  );

  function draw() {
    const origin = layer.getBoundingClientRect();
    for (const { from, to, tip = true, under, line, head } of wires) {
      const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
      const ends = under
        ? [a.left + a.width / 2, a.bottom, b.left + b.width / 2, b.bottom]
        : [a.right, a.top + a.height / 2, b.left, b.top + b.height / 2];
      const [x0, y0, x1, y1] = ends.map((value, at) => value - (at % 2 ? origin.top : origin.left));
      const bend = under
        ? `${x0},${y0 + 44} ${x1},${y1 + 52} ${x1},${y1 + 5}`
        : `${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2 - 4},${y1} ${x1 - (tip ? 5 : 0)},${y1}`;
      line.setAttribute("d", `M${x0},${y0} C${bend}`);
      if (tip) head.setAttribute("d", `M${x1},${y1} ${under ? "l-4,7 h8" : "l-7,-4 v8"} z`);
    }
  }
  const observer = new ResizeObserver(draw);
  observer.observe(container);
  signal.addEventListener("abort", () => observer.disconnect());
}
