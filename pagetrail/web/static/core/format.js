// Numbers, times and citations as people read them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const rate = (value) => `${value >= 100 || !value ? number(Math.round(value)) : value.toFixed(1)}/s`;

export function duration(seconds) {
  if (seconds == null) return "–";
  if (seconds < 1) return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export function bytes(size) {
  const power = Math.min(3, Math.floor(Math.log2(size || 1) / 10));
  return `${+(size / 1024 ** power).toFixed(1)} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
}

export const time = (microseconds) =>
  new Date(microseconds / 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function pages(numbers) {
  if (!numbers.length) return "";
  return numbers.length === 1 ? `p. ${numbers[0]}` : `pp. ${numbers[0]}–${numbers.at(-1)}`;
}

/** Where in its document a chunk or a quote stands. */
export const place = (cited) => [cited.pinpoint ?? cited.clause_id, pages(cited.page_nums)].filter(Boolean).join(" · ");
