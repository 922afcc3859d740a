import { count, duration, number } from "../../core/format.js";
import { useRead } from "../../core/reading.js";
import { html, useRef } from "../../core/ui.js";
import { PageHead, Table } from "../../parts/controls.js";
import { Page } from "../../parts/scroller.js";
import { Badge, Loaded, Loading, Notice } from "../../parts/states.js";
import { StageDetails } from "./stage.js";
import { Topology } from "./topology.js";

const COLUMNS = ["Worker", "Stages", "#In hand", "#Finished", "#Errors", "#Up", "Metrics"];

function Workers({ snapshot: { workers, stages, at } }) {
  function row(worker) {
    const [names, readings] = [Object.keys(worker.stages), Object.values(worker.stages)];
    const sum = (name) =>
      html`<td class="number">${number(readings.reduce((total, reading) => total + reading[name], 0))}</td>`;
    return html`
      <tr>
        <td><b>${worker.command}</b><p class="muted">process ${worker.pid} on ${worker.host}</p></td>
        <td>${names.length === stages.length ? "all" : names.join(", ")}</td>
        ${["in_flight", "handled", "errors"].map(sum)}
        <td class="number">${duration((at - worker.started_at) / 1e6)}</td>
        <td class="muted">${worker.metrics_url ?? "–"}</td>
      </tr>
    `;
  }
  if (!workers.length)
    return html`<${Notice} tone="warn">No worker is running. Start one with <code>pagetrail worker</code>.<//>`;
  return html`<${Table} label="Workers" columns=${COLUMNS}>${workers.map(row)}<//>`;
}

function Figures({ snapshot, wanted }) {
  const { stages, health, runner } = snapshot;
  const busiest = useRef(); // Chosen once, so that the details do not jump from stage to stage.
  if (!stages.length) return html`<${Loading} />`;
  busiest.current ??= stages.toSorted((a, b) => b.backlog - a.backlog || b.handled - a.handled)[0].name;
  const named = (name) => stages.find((stage) => stage.name === name);
  const chosen = named(wanted) ?? named(busiest.current);
  const slowest = stages.find((stage) => stage.bottleneck);
  return html`
    ${health.problems.length > 0 && html`<${Notice} tone="bad">${health.problems.join(" ")}<//>`}
    ${
      slowest &&
      html`
      <${Notice} tone="warn"><b>${slowest.name}</b> is the bottleneck: ${count(slowest.backlog, "message")} waiting.<//>
    `
    }
    <div class="card canvas"><${Topology} stages=${stages} chosen=${chosen} /></div>
    <${StageDetails} stage=${chosen} onKafka=${runner === "kafka"} />
    <${Workers} snapshot=${snapshot} />
  `;
}

function lead({ runner, workers, stages, unfinished, seconds_left }) {
  const waiting = stages.reduce((total, stage) => total + stage.backlog, 0);
  const facts = [
    runner === "kafka" ? "On Kafka" : "Embedded",
    count(workers.length, "worker"),
    `${count(waiting, "message")} waiting`,
    unfinished && `${count(unfinished, "document")} unfinished`,
    seconds_left != null && `about ${duration(Math.max(1, seconds_left))} left`,
  ];
  return facts.filter(Boolean).join(" · ");
}

export default function Monitor({ params }) {
  const read = useRead("/monitor", {}, { every: ({ stages }) => (stages.length ? 2000 : 500) });
  const status = read.error ? "no answer" : read.data?.health.status;
  return html`
    <${Page} roomy>
      <${PageHead} title="Monitor" lead=${read.data && lead(read.data)}>
        ${
          status && html`<${Badge} tone=${status === "ok" ? "good" : "bad"}>${status === "ok" ? "healthy" : status}<//>`
        }
      <//>
      <${Loaded} read=${read}>${(snapshot) => html`<${Figures} snapshot=${snapshot} wanted=${params.stage} />`}<//>
    <//>
  `;
}
