// The stages as a diagram. Its shape comes from the topics that each reads and writes.

import { choose, fill, h } from "../dom.js";
import { count, duration, number, rate } from "../format.js";
import { chart } from "./chart.js";
import { badge } from "./states.js";
import { wire } from "./wires.js";

const CONDITIONS = {
  idle: ["plain", "idle"],
  working: ["good", "working"],
  waiting: ["bad", "waiting"],
  stalled: ["bad", "stalled"],
  no_worker: ["bad", "no worker"],
};

const look = (stage) => (stage.bottleneck ? ["warn", "bottleneck"] : CONDITIONS[stage.condition]);
export const conditionBadge = (stage) => badge(...look(stage));

/** A stage's column is its longest way from the start. Last stages take a row each; others stand amid theirs. */
function arrange(stages) {
  const feeds = (a, b) => a !== b && a.writes.some((topic) => b.reads.includes(topic));
  const column = (stage) => Math.max(-1, ...stages.filter((other) => feeds(other, stage)).map(column)) + 1;
  const rows = new Map();
  let free = 0;
  const row = (stage) => {
    if (!rows.has(stage)) {
      const next = stages.filter((other) => feeds(stage, other)).map(row);
      rows.set(stage, next.length ? Math.round((Math.min(...next) + Math.max(...next)) / 2) : 2 * free++);
    }
    return rows.get(stage);
  };
  const links = stages.flatMap((a) => stages.filter((b) => feeds(a, b)).map((b) => [a, b]));
  return { column, row, links };
}

/** Returns the diagram, and the function that brings it up to date. */
export function topology(stages, chosen, onChoose, signal) {
  const { column, row, links } = arrange(stages);
  const element = h("div.topology");
  const cards = {};
  for (const stage of stages) {
    const style = { "grid-column": column(stage) + 1, "grid-row": `${row(stage) + 1} / span 2` };
    const onclick = () => {
      choose(element, cards[stage.name]);
      onChoose(stage.name);
    };
    cards[stage.name] = element.appendChild(h("button.stage", { style, onclick, "data-stage": stage.name }));
  }
  choose(element, cards[chosen]);
  const wires = links.map(([a, b]) => ({
    from: cards[a.name],
    to: cards[b.name],
    under: column(b) - column(a) > 1,
    title: a.writes.filter((topic) => b.reads.includes(topic)).join(", "),
    ends: [a.name, b.name],
  }));
  wire(element, wires, signal);

  function update(latest) {
    const figure = (label, value) => h("span", h("small", label), h("b", value));
    for (const stage of latest) {
      const card = cards[stage.name];
      card.dataset.tone = look(stage)[0];
      fill(
        card,
        chart(stage.history.map((point) => point.rate)),
        h("span.top", h("strong", stage.name), h("span.dot")),
        h(
          "span.figures",
          figure("rate", rate(stage.rate)),
          figure("backlog", number(stage.backlog)),
          figure("latency", duration(stage.latency)),
        ),
        h(
          "span.foot",
          h("span.condition", look(stage)[1]),
          stage.errors > 0 && h("span.errors", count(stage.errors, "error")),
          stage.workers > 0 && h("span", count(stage.workers, "worker")),
        ),
      );
    }
    const moving = new Set(latest.filter((stage) => stage.rate > 0).map((stage) => stage.name));
    for (const each of wires)
      each.element.classList.toggle(
        "flowing",
        each.ends.every((name) => moving.has(name)),
      );
  }
  return { element, update };
}
