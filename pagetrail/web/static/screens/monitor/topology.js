// The stages as a diagram. Its shape comes from the topics that each reads and writes.

import { remember } from "../../core/address.js";
import { count, duration, number, rate } from "../../core/format.js";
import { html, useEffect, useRef, useState } from "../../core/ui.js";
import { Chart } from "./chart.js";

const TONES = { idle: "plain", working: "good" };

/** A stage's tone, and the word for how it stands. */
export const conditionOf = ({ bottleneck, condition }) =>
  bottleneck ? ["warn", "bottleneck"] : [TONES[condition] ?? "bad", condition.replace("_", " ")];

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

/** Where CSS has put each stage's card, by its name. */
function useCards(diagram) {
  const [cards, setCards] = useState({});
  useEffect(() => {
    const box = ({ dataset, offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height }) => [
      dataset.stage,
      { x, y, width, height },
    ];
    const observer = new ResizeObserver(() =>
      setCards(Object.fromEntries([...diagram.current.querySelectorAll(".stage")].map(box))),
    );
    observer.observe(diagram.current);
    return () => observer.disconnect();
  }, []);
  return cards;
}

/** From one card's right to the next one's left, or `under` the cards that stand between them. */
function Wire({ from, to, under, flowing }) {
  const [x0, y0, x1, y1] = under
    ? [from.x + from.width / 2, from.y + from.height, to.x + to.width / 2, to.y + to.height]
    : [from.x + from.width, from.y + from.height / 2, to.x, to.y + to.height / 2];
  const bend = under
    ? `${x0},${y0 + 44} ${x1},${y1 + 52} ${x1},${y1 + 5}`
    : `${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2 - 4},${y1} ${x1 - 5},${y1}`;
  return html`
    <g class=${flowing ? "flowing" : undefined}>
      <path class="line" d="M${x0},${y0} C${bend}" />
      <path class="tip" d="M${x1},${y1} ${under ? "l-4,7 h8" : "l-7,-4 v8"} z" />
    </g>
  `;
}

function Card({ stage, chosen, style }) {
  const [tone, condition] = conditionOf(stage);
  const figure = (label, value) => html`<span><small>${label}</small><b>${value}</b></span>`;
  return html`
    <button class="stage" style=${style} data-stage=${stage.name} data-tone=${tone} aria-current=${chosen}
      onClick=${() => remember({ stage: stage.name })}>
      <${Chart} values=${stage.history.map((point) => point.rate)} />
      <span class="top"><strong>${stage.name}</strong><span class="dot" /></span>
      <span class="figures">
        ${figure("rate", rate(stage.rate))}${figure("backlog", number(stage.backlog))}
        ${figure("latency", duration(stage.latency))}
      </span>
      <span class="foot">
        <span class="condition">${condition}</span>
        ${stage.errors > 0 && html`<span class="errors">${count(stage.errors, "error")}</span>`}
        ${stage.workers > 0 && html`<span>${count(stage.workers, "worker")}</span>`}
      </span>
    </button>
  `;
}

export function Topology({ stages, chosen }) {
  const diagram = useRef();
  const cards = useCards(diagram);
  const { column, row, links } = arrange(stages);
  const wire = ([a, b]) =>
    cards[a.name] &&
    cards[b.name] &&
    html`
      <${Wire} from=${cards[a.name]} to=${cards[b.name]} under=${column(b) - column(a) > 1}
        flowing=${a.rate > 0 && b.rate > 0} />
    `;
  const card = (stage) => {
    const style = { gridColumn: `${column(stage) + 1}`, gridRow: `${row(stage) + 1} / span 2` };
    return html`<${Card} key=${stage.name} stage=${stage} chosen=${stage === chosen} style=${style} />`;
  };
  return html`
    <div ref=${diagram} class="topology">
      <svg class="wires" aria-hidden="true">${links.map(wire)}</svg>${stages.map(card)}
    </div>
  `;
}
