// The HTTP API. A client is bound to one collection for good, and the key travels only in a header.

import { key, signOut } from "./account.js";
import { store } from "./store.js";

const MOST_AT_ONCE = 1000;
/** These read named documents, whatever the day. The server would warn of a date. */
const UNDATED = /^\/(diff|documents\/(?![^/]+\/cited-by))/;

/** Set after each change that the user makes, so that what is on screen is read again. */
export const changed = store();

export class ApiError extends Error {
  constructor(status, body) {
    const silent = status ? `The server answered with status ${status}.` : "The server cannot be reached.";
    super(body?.error?.message ?? silent);
    this.status = status;
  }
}

/** A template tag that escapes each value as one part of a path. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Api {
  #scope;
  #secret;

  /** Takes the address's parameters, or anything else that names its `collection` and `user`, such as a status. */
  constructor({ collection = "default", user, as_of }, secret = key) {
    this.collection = collection;
    this.#scope = { collection, user: secret ? null : user, as_of };
    this.#secret = secret;
  }

  url(route, query = {}) {
    const pairs = Object.entries({ ...this.#scope, ...(UNDATED.test(route) && { as_of: null }), ...query })
      .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
      .filter(([, value]) => value != null && value !== "");
    return `api/v1${route}?${new URLSearchParams(pairs)}`;
  }

  get #headers() {
    return this.#secret ? { Authorization: `Bearer ${this.#secret}` } : {};
  }

  #refusal(status, body) {
    if (status === 401 && key && this.#secret === key)
      signOut("Your key is unknown or revoked. Any upload under way was stopped.");
    return new ApiError(status, body);
  }

  /** `body` is sent as JSON, unless it is a FormData. Gives the Response, or throws an ApiError. */
  async request(method, route, { query, body, signal } = {}) {
    const json = body && !(body instanceof FormData);
    const headers = { ...this.#headers, ...(json && { "Content-Type": "application/json" }) };
    const options = { method, headers, signal, body: json ? JSON.stringify(body) : body };
    const response = await fetch(this.url(route, query), options).catch(() => Promise.reject(new ApiError(0)));
    if (response.ok) return response;
    throw this.#refusal(response.status, await response.json().catch(() => null));
  }

  async get(route, query, signal) {
    return (await this.request("GET", route, { query, signal })).json();
  }

  /** Follows `next` until the list in `field` has `most` items. The answer's `next` says whether there are more. */
  async list(route, query, field, most = Infinity, signal) {
    const items = [];
    for (let after; ;) {
      const limit = Math.min(MOST_AT_ONCE, most - items.length);
      const found = await this.get(route, { ...query, after, limit }, signal);
      items.push(...found[field]);
      after = found.next;
      if (after == null || items.length >= most) return { ...found, [field]: items };
    }
  }

  /** A POST, PATCH, PUT or DELETE. */
  async change(method, route, body, query) {
    try {
      return await (await this.request(method, route, { body, query })).json();
    } finally {
      changed.set();
    }
  }

  async download(route, query) {
    const response = await this.request("GET", route, { query });
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''").at(-1));
    saveFile(await response.blob(), name);
  }

  /** Not by fetch, which cannot say how much has been sent. */
  upload(file, fields, onProgress, signal) {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
    form.set("file", file);
    return new Promise((resolve, reject) => {
      const sending = new XMLHttpRequest();
      sending.open("POST", this.url("/documents", { as_of: null }));
      sending.responseType = "json";
      for (const header of Object.entries(this.#headers)) sending.setRequestHeader(...header);
      sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
      sending.onloadend = () =>
        sending.status === 202 ? resolve(sending.response) : reject(this.#refusal(sending.status, sending.response));
      signal.addEventListener("abort", () => sending.abort());
      sending.send(form);
    });
  }
}
