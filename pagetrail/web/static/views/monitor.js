import { get, poll } from "../api.js";
import { fill, h } from "../dom.js";
import { count, duration, number, rate } from "../format.js";
import { chart } from "../parts/chart.js";
import { pageHead, table } from "../parts/controls.js";
import { badge, loading, notice } from "../parts/states.js";
import { conditionBadge, topology } from "../parts/topology.js";
import { link, remember } from "../route.js";

const HEALTH = { ok: ["good", "healthy"], waiting: ["bad", "waiting"], stalled: ["bad", "stalled"] };

function alerts({ health, stages }) {
  const slowest = stages.find((stage) => stage.bottleneck);
  const clears = slowest?.rate ? `, about ${duration(slowest.backlog / slowest.rate)} of work` : "";
  return [
    health.problems.length > 0 && notice("bad", health.problems.join(" ")),
    slowest &&
      notice(
        "warn",
        h("b", slowest.name),
        ` is the bottleneck: ${count(slowest.backlog, "message")} waiting${clears}.`,
      ),
  ];
}

function details(stage, runner) {
  const { history } = stage;
  const span = duration(Math.max(1, (history.at(-1).at - history[0].at) / 1e6));
  const plot = (label, value, name, format, tone) => {
    const values = history.map((point) => point[name]);
    const peak = Math.max(...values);
    return h(
      "div.plot",
      h("small", label),
      h("b", value),
      chart(values, tone),
      h("small", `Last ${span}`, peak > 0 && ` · peak ${format(peak)}`),
    );
  };
  const most = Math.max(1, ...Object.values(stage.partitions));
  const partition = ([name, value]) =>
    h("label", h("span", name, " ", h("b", number(value))), h("progress", { value, max: most }));
  const facts = [
    `Reads ${stage.reads.join(", ")}`,
    stage.writes.length && `writes ${stage.writes.join(", ")}`,
    stage.store && `stores in ${stage.store}`,
    `${number(stage.handled)} finished`,
    `${number(stage.in_flight)} in hand`,
    stage.waiting_for.length && `waiting for ${stage.waiting_for.join(", ")}`,
  ];
  return [
    h("div.buttons", h("h2", stage.name), conditionBadge(stage), h("span.muted", facts.filter(Boolean).join(" · "))),
    h(
      "div.plots",
      plot("Rate", rate(stage.rate), "rate", rate),
      plot(runner === "kafka" ? "Consumer lag" : "Backlog", number(stage.backlog), "backlog", number, "warn"),
      plot("Latency", duration(stage.latency), "latency", duration),
      plot(
        "Errors",
        stage.errors ? h("a", { href: link("dead-letters") }, number(stage.errors)) : "0",
        "errors",
        number,
        "bad",
      ),
    ),
    runner === "kafka" &&
      h(
        "div",
        h("h3", "Lag by partition"),
        h("div.progress.partitions", Object.entries(stage.partitions).map(partition)),
      ),
  ];
}

function workerTable({ workers, stages, at }) {
  const row = (worker) => {
    const [names, readings] = [Object.keys(worker.stages), Object.values(worker.stages)];
    const sum = (name) => h("td.number", number(readings.reduce((total, reading) => total + reading[name], 0)));
    return h(
      "tr",
      h("td", h("b", worker.command), h("p.muted", `process ${worker.pid} on ${worker.host}`)),
      h("td", names.length === stages.length ? "all" : names.join(", ")),
      ["in_flight", "handled", "errors"].map(sum),
      h("td.number", duration((at - worker.started_at) / 1e6)),
      h("td.muted", worker.metrics_url ?? "–"),
    );
  };
  if (!workers.length)
    return notice("warn", "No worker is running. Start one with ", h("code", "pagetrail worker"), ".");
  return table(
    ["Worker", "Stages", "#In hand", "#Finished", "#Errors", "#Up", "Metrics"],
    h("tbody", workers.map(row)),
  );
}

export default async function monitor(root, { params, signal }) {
  const [lead, health, notices, workers] = [h("span", "\u00a0"), h("span"), h("div.notices"), h("div")];
  const [canvas, detail] = [h("div.card.canvas", loading()), h("section.card.details", { hidden: true })];
  let [chosen, latest, diagram] = [params.stage, null, null];
  const drawDetails = () =>
    fill(
      detail,
      details(
        latest.stages.find((stage) => stage.name === chosen),
        latest.runner,
      ),
    );
  function onChoose(stage) {
    remember({ stage: (chosen = stage) });
    drawDetails();
  }

  async function look() {
    const found = await get("/monitor", {}, signal);
    if (!found.stages.length) return 500;
    const { stages } = (latest = found);
    if (!diagram) {
      const telling =
        stages.find((stage) => stage.name === chosen) ??
        stages.toSorted((a, b) => b.backlog - a.backlog || b.handled - a.handled)[0];
      diagram = topology(stages, (chosen = telling.name), onChoose, signal);
      fill(canvas, diagram.element);
      detail.hidden = false;
    }
    const waiting = stages.reduce((total, stage) => total + stage.backlog, 0);
    fill(
      lead,
      `${latest.runner === "kafka" ? "On Kafka" : "Embedded"} · ${count(latest.workers.length, "worker")} · ${count(waiting, "message")} waiting`,
    );
    fill(health, badge(...HEALTH[latest.health.status]));
    fill(notices, alerts(latest));
    fill(workers, workerTable(latest));
    diagram.update(stages);
    drawDetails();
    return 2000;
  }
  function lost(error) {
    fill(health, badge("bad", "no answer"));
    fill(notices, notice("bad", `${error.message} The figures below are the last ones known.`));
  }
  fill(root, h("div.page.roomy", pageHead("Monitor", lead, notices, health), canvas, detail, workers));
  poll(signal, look, lost);
}
