import { svg } from "../dom.js";

const [WIDTH, HEIGHT, FEWEST] = [100, 30, 30];

/** A small area chart from zero, with the latest value at the right. It stretches to the size that CSS gives it. */
export function chart(values, tone = "") {
  const top = Math.max(...values) || 1;
  const step = WIDTH / (Math.max(values.length, FEWEST) - 1);
  const x = (at) => (WIDTH - (values.length - 1 - at) * step).toFixed(2);
  const line = values.map((value, at) => `${x(at)},${(HEIGHT - 1 - ((value ?? 0) / top) * (HEIGHT - 3)).toFixed(2)}`);
  return svg(
    `svg.chart.${values.some(Boolean) ? tone : "flat"}`,
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polygon", { points: `${x(0)},${HEIGHT} ${line.join(" ")} ${WIDTH},${HEIGHT}` }),
    svg("polyline", { points: line.join(" ") }),
  );
}
