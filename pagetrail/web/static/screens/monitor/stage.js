// One stage's figures over the last few minutes.

import { link } from "../../core/address.js";
import { duration, number, rate } from "../../core/format.js";
import { html } from "../../core/ui.js";
import { Badge } from "../../parts/states.js";
import { Chart } from "./chart.js";
import { conditionOf } from "./topology.js";

function Plot({ label, history, name, format, tone, children }) {
  const values = history.map((point) => point[name]);
  const peak = Math.max(...values);
  const span = duration(Math.max(1, (history.at(-1).at - history[0].at) / 1e6));
  return html`
    <div class="plot">
      <small>${label}</small><b>${children}</b>
      <${Chart} values=${values} tone=${tone} />
      <small>Last ${span}${peak > 0 && ` · peak ${format(peak)}`}</small>
    </div>
  `;
}

function Partitions({ lags }) {
  const most = Math.max(1, ...Object.values(lags));
  const bar = ([name, lag]) =>
    html`<label><span>${name} <b>${number(lag)}</b></span><progress value=${lag} max=${most} /></label>`;
  return html`
    <div><h3>Lag by partition</h3><div class="progress partitions">${Object.entries(lags).map(bar)}</div></div>
  `;
}

export function StageDetails({ stage, onKafka }) {
  const [[tone, condition], { history }] = [conditionOf(stage), stage];
  const facts = [
    `Reads ${stage.reads.join(", ")}`,
    stage.writes.length && `writes ${stage.writes.join(", ")}`,
    stage.store && `stores in ${stage.store}`,
    `${number(stage.handled)} finished`,
    `${number(stage.in_flight)} in hand`,
    stage.waiting_for.length && `waiting for ${stage.waiting_for.join(", ")}`,
  ];
  return html`
    <section class="card details">
      <div class="buttons">
        <h2>
          ${stage.name}</h2><${Badge} tone=${tone}>${condition}<//>
          <span class="muted">${facts.filter(Boolean).join(" · ")}
        </span>
      </div>
      <div class="plots">
        <${Plot} label="Rate" history=${history} name="rate" format=${rate}>${rate(stage.rate)}<//>
        <${Plot} label=${onKafka ? "Consumer lag" : "Backlog"} history=${history} name="backlog" format=${number}
          tone="warn">
          ${number(stage.backlog)}
        <//>
        <${Plot} label="Latency" history=${history} name="latency" format=${duration}>${duration(stage.latency)}<//>
        <${Plot} label="Errors" history=${history} name="errors" format=${number} tone="bad">
          ${stage.errors ? html`<a href=${link("dead-letters")}>${number(stage.errors)}</a>` : "0"}
        <//>
      </div>
      ${onKafka && html`<${Partitions} lags=${stage.partitions} />`}
    </section>
  `;
}
