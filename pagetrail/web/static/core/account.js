// Whose page this is. The key is read once, so nothing that one user began can go on under another's key.

import { store } from "./store.js";

const KEY = "pagetrail.key";
const FAREWELL = "pagetrail.farewell";

export const key = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/** Why the last user was signed out, if they did not ask for it. */
export const farewell = sessionStorage.getItem(FAREWELL);
sessionStorage.removeItem(FAREWELL);

/** Set just before the page is thrown away, for whatever must stop first. */
export const leaving = store(false);

function startAnew() {
  leaving.set(true);
  document.body.replaceChildren();
  sessionStorage.clear();
}

export function signIn(secret, lasting) {
  startAnew();
  (lasting ? localStorage : sessionStorage).setItem(KEY, secret);
  location.reload();
}

/** With a reason the address stays, so that the user can sign in again and carry on. */
export function signOut(reason) {
  if (leaving.get()) return;
  startAnew();
  if (localStorage.getItem(KEY) === key) localStorage.removeItem(KEY);
  if (reason) sessionStorage.setItem(FAREWELL, reason);
  else history.replaceState(null, "", location.pathname);
  location.reload();
}

addEventListener("storage", (event) => key && event.key === KEY && event.oldValue === key && signOut());
