// A screen and all that it shows are in the address, as #/screen?name=value, so Back, reload and a shared link work.

import { store } from "./store.js";

const given = (params) => Object.entries(params).filter(([, value]) => value != null && value !== "");

/** `visit` names the entry in the browser's history. `returned` says that Back or Forward has just led to it. */
function read(returned = false) {
  const [, screen = "", query] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  return {
    screen,
    params: Object.fromEntries(given(Object.fromEntries(new URLSearchParams(query)))),
    returned,
    ...history.state,
  };
}

export const address = store(read());
addEventListener("popstate", (event) => address.set(read(Boolean(event.state))));

/** Stays with the present collection, user and date, unless `params` names others. */
export function link(screen, params = {}) {
  const { collection, user, as_of } = address.get().params;
  const query = `${new URLSearchParams(given({ collection, user, as_of, ...params }))}`;
  return `#/${screen}${query && `?${query}`}`;
}

/** The present address, with some parameters changed. Null takes one out. */
export const here = (changes) => link(address.get().screen, { ...address.get().params, ...changes });

export const absolute = (href) => new URL(href, location.href).href;

/** Moves on, so that Back returns here. */
export function go(href) {
  if (absolute(href) !== location.href) history.pushState(null, "", href);
  address.set(read());
}

/** Changes what the screen shows, and adds no step for Back. */
export function remember(changes) {
  history.replaceState(history.state, "", here(changes));
  address.set(read());
}

/** A whole number from 1 in the address, or else `usual`. */
export const counted = (text, usual) => (/^[1-9]\d{0,6}$/.test(text) ? Number(text) : usual);
