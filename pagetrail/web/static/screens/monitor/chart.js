import { html } from "../../core/ui.js";

const [WIDTH, HEIGHT, FEWEST] = [100, 30, 30];

/** A small area chart from zero, with the latest value at the right. It stretches to the size that CSS gives it. */
export function Chart({ values, tone = "" }) {
  const top = Math.max(...values) || 1;
  const step = WIDTH / (Math.max(values.length, FEWEST) - 1);
  const x = (at) => (WIDTH - (values.length - 1 - at) * step).toFixed(2);
  const y = (value) => (HEIGHT - 1 - ((value ?? 0) / top) * (HEIGHT - 3)).toFixed(2);
  const line = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");
  return html`
    <svg class="chart ${values.some(Boolean) ? tone : "flat"}" viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none" aria-hidden="true">
      <polygon points="${x(0)},${HEIGHT} ${line} ${WIDTH},${HEIGHT}" /><polyline points=${line} />
    </svg>
  `;
}
