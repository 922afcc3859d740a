// How a component reads from the server. It only ever sees an answer to the question that it is asking now.

import { changed } from "./api.js";
import { createContext, useContext, useEffect, useRef, useState } from "./ui.js";

const REMEMBERED = 80;
const AFTER_A_FAILURE = 3000;

/** Holds {api, session} of the screen. */
export const Scope = createContext();
export const useApi = () => useContext(Scope).api;
export const useSession = () => useContext(Scope).session;

/** The latest answers. One is shown at once, as after Back, while it is read again. */
const recent = new Map();
changed.listen(() => recent.clear());

function note(key, data) {
  recent.delete(key);
  recent.set(key, data);
  if (recent.size > REMEMBERED) recent.delete(recent.keys().next().value);
}

/** Reads now, after each change and at each interval. Reads never overlap, so a slow one still gets to the screen. */
function watch(load, interval, report) {
  const ending = new AbortController();
  let [timer, busy, wanted] = [null, false, false];
  async function look() {
    clearTimeout(timer);
    if ((wanted = busy)) return;
    busy = true;
    const began = performance.now();
    const outcome = await load(ending.signal).then(
      (data) => ({ data }),
      (error) => ({ error }),
    );
    busy = false;
    if (ending.signal.aborted) return;
    report(outcome);
    const wait = interval(outcome);
    if (wanted) look();
    else if (wait) timer = setTimeout(lookIfSeen, Math.max(wait, Math.min(10_000, 2 * (performance.now() - began))));
  }
  const lookIfSeen = () => (document.hidden ? (timer = setTimeout(lookIfSeen, 500)) : look());
  const unlisten = changed.listen(look);
  look();
  return { look, end: () => (ending.abort(), clearTimeout(timer), unlisten()) };
}

/**
 * Gives {data, error, loading, again} for `load(signal)`, which `key` names. A false key reads nothing.
 *
 * `every`: milliseconds between reads, or a function from the data to them. After a failure the last data stays.
 * `series`: while it is the same, the data of the key before stays until the new data is there, as for "Show more".
 */
export function useLoad(key, load, { every, series } = {}) {
  const [last, setLast] = useState({});
  const watching = useRef();
  useEffect(() => {
    if (!key) return;
    const interval = ({ data, error }) =>
      every && (error ? AFTER_A_FAILURE : typeof every === "function" ? every(data) : every);
    watching.current = watch(load, interval, ({ data, error }) => {
      if (error) recent.delete(key);
      else note(key, data);
      const outlasts = (before) => every && error.status !== 404 && before.key === key;
      setLast((before) => ({ key, series, error, data: error && outlasts(before) ? before.data : data }));
    });
    return watching.current.end;
  }, [key]);

  const again = () => watching.current.look();
  if (!key) return { loading: false, again };
  if (last.key === key) return { data: last.data, error: last.error, loading: false, again };
  return { data: recent.get(key) ?? (series && series === last.series ? last.data : undefined), loading: true, again };
}

/** One GET in the screen's collection. Give a document's live run as `version`, to follow its replacement. */
export function useRead(route, query, { version, ...options } = {}) {
  const api = useApi();
  return useLoad(route && `${api.url(route, query)} ${version}`, (signal) => api.get(route, query, signal), options);
}

/** The first `most` items, or all, of a list that the server gives in pages, under `field`. */
export function useList(route, query, field, { most, version, ...options } = {}) {
  const api = useApi();
  const series = route && `${api.url(route, query)} ${version}`;
  const load = (signal) => api.list(route, query, field, most, signal);
  return useLoad(route && `${series} ${most} ${field}`, load, { series, ...options });
}
