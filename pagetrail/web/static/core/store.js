// State that outlives a screen. A page serves one user and is loaded anew at sign-out, so no store needs clearing.

import { useLayoutEffect, useState } from "./ui.js";

export function store(value) {
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of [...listeners]) listener(value);
    },
    /** Returns the function that ends the listening. */
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** A store that also outlives a reload of this tab, until sign-out. */
export function keptStore(name, first) {
  const key = `pagetrail.${name}`;
  const kept = store(JSON.parse(sessionStorage.getItem(key)) ?? first);
  kept.listen((value) => {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      sessionStorage.removeItem(key); // The storage is full. The value lasts until the next reload.
    }
  });
  return kept;
}

/** The store's value. The component is drawn again when it changes. */
export function useStore(source) {
  const [, draw] = useState();
  useLayoutEffect(() => source.listen(() => draw({})), [source]);
  return source.get();
}
