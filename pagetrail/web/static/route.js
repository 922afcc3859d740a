// A view and all that it shows are in the address, as #/view?name=value, so any screen can be shared.

export function current() {
  const [, view, query] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Stays with the present collection and user, unless `params` names others. */
export function link(view, params = {}) {
  const { collection, user } = current().params;
  const given = Object.entries({ collection, user, ...params }).filter(([, value]) => value != null && value !== "");
  return `#/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export function go(view, params) {
  const before = location.href;
  location.hash = link(view, params);
  if (location.href === before) redraw();
}

export const redraw = () => dispatchEvent(new Event("hashchange"));

/** Notes in the address what the view already shows. */
export function remember(changes) {
  const { view, params } = current();
  history.replaceState(null, "", link(view, { ...params, ...changes }));
}

/** The parameters that name a chunk's or a quote's words. */
export const spanOf = (cited) => ({
  chunk: cited.chunk_id,
  start: cited.start_pos,
  end: cited.end_pos,
  run: cited.run_id,
});

export const documentOf = (span) => span.chunk.split("/")[0];
