// The HTTP API, for the collection that the address names. The key travels only in a header.

import { h } from "./dom.js";
import { current } from "./route.js";

const KEY = "pagetrail.key";

export const key = {
  get: () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY),
  set: (secret, lasting) => (lasting ? localStorage : sessionStorage).setItem(KEY, secret),
  forget: () => [sessionStorage, localStorage].forEach((storage) => storage.removeItem(KEY)),
};

export class ApiError extends Error {
  constructor(status, body) {
    const silent = status ? `The server answered with status ${status}.` : "The server cannot be reached.";
    super(body?.error?.message ?? silent);
    this.status = status;
  }
}

/** A template tag that escapes each value as one part of a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

function address(route, query = {}) {
  const { collection, user } = current().params;
  const pairs = Object.entries({ collection, user: key.get() ? null : user, ...query })
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "");
  return `api/v1${route}?${new URLSearchParams(pairs)}`;
}

const credentials = () => (key.get() ? { Authorization: `Bearer ${key.get()}` } : {});

export async function request(method, route, { query, body, signal } = {}) {
  const headers = { ...credentials(), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(address(route, query), { method, headers, signal, body: JSON.stringify(body) }).catch(
    (error) => Promise.reject(signal?.aborted ? error : new ApiError(0)),
  );
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("signedout"));
  throw new ApiError(response.status, await response.json().catch(() => null));
}

export const get = async (route, query, signal) => (await request("GET", route, { query, signal })).json();
export const post = async (route, body, signal) => (await request("POST", route, { body, signal })).json();
export const remove = async (route) => (await request("DELETE", route)).json();

export async function download(route, query) {
  const response = await request("GET", route, { query });
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''").at(-1));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Not by fetch, which cannot say how much has been sent. */
export function upload(file, fields, scope, onProgress) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
  form.set("file", file);
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", address("/documents", scope));
    sending.responseType = "json";
    for (const header of Object.entries(credentials())) sending.setRequestHeader(...header);
    sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    sending.onloadend = () =>
      sending.status === 202 ? resolve(sending.response) : reject(new ApiError(sending.status, sending.response));
    sending.send(form);
  });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Calls `look` again and again until the signal ends it, after as many milliseconds as it returns. */
export async function poll(signal, look, onError) {
  while (!signal.aborted) {
    const wait = document.hidden ? 500 : await look().catch((error) => void (signal.aborted || onError(error)));
    await pause(wait ?? 3000);
  }
}
