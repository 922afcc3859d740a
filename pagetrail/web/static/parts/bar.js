// The bar at the top: the screens, the collection, the date, the theme and who is signed in.

import { signOut } from "../core/account.js";
import { go, link, remember } from "../core/address.js";
import { count } from "../core/format.js";
import { useRead, useSession } from "../core/reading.js";
import { html, useLayoutEffect, useRef } from "../core/ui.js";
import { SCREENS } from "../screens/index.js";
import { unsent } from "../uploads/queue.js";
import { openDialog } from "./dialogs.js";

const THEME = "pagetrail.theme";
const root = document.documentElement;
root.dataset.theme = localStorage.getItem(THEME) ?? "";

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(THEME, (root.dataset.theme = dark ? "light" : "dark"));
}

function newCollection() {
  openDialog({
    title: "New collection",
    body: html`
      <label class="field">Name <input name="name" required pattern=".*\\S.*" maxlength="60" /></label>
      <p class="muted">It comes into being with its first document.</p>
    `,
    verb: "Continue",
    work: ({ name }) => go(link("documents", { collection: name.trim() })),
  });
}

function CollectionPicker({ screen, chosen = "default" }) {
  const { data } = useRead("/collections", {}, { every: 30_000, series: "collections" });
  function choose({ target }) {
    if (target.value) return go(link(screen, { collection: target.value }));
    target.value = chosen;
    newCollection();
  }
  const names = [...new Set([...(data?.collections ?? []), chosen])];
  return html`
    <label class="picker">
      <span>Collection</span>
      <select value=${chosen} onChange=${choose}>
        ${names.map((name) => html`<option key=${name} value=${name}>${name}</option>`)}
        <option key="" value="">New collection…</option>
      </select>
    </label>
  `;
}

/** A year that is being typed passes through 0002 and 0020, which `min` keeps out of the address. */
function DatePicker({ day = "" }) {
  const input = useRef();
  useLayoutEffect(() => void (input.current.value !== day && (input.current.value = day)), [day]);
  const choose = ({ target }) => target.validity.valid && remember({ as_of: target.value });
  return html`
    <label class="picker ${day && "dated"}" title="Read the versions that were in force on a day">
      <span>In force on</span>
      <input ref=${input} type="date" min="1000-01-01" max="9999-12-31" onChange=${choose} />
    </label>
    ${day && html`<button class="quiet" onClick=${() => remember({ as_of: null })}>Today</button>`}
  `;
}

function leave() {
  if (!unsent().length) return signOut();
  const body = html`<p>Signing out drops ${count(unsent().length, "file")} that the server does not have yet.</p>`;
  openDialog({ title: "Sign out?", body, verb: "Sign out", tone: "danger", work: () => signOut() });
}

export function Bar({ screen, params }) {
  const session = useSession();
  const section = SCREENS[screen]?.under ?? screen;
  const offered = Object.entries(SCREENS).filter(([, each]) => !each.under && (session?.admin || !each.admin));
  const tab = ([name, { title, admin }]) =>
    html`<a class=${admin && "admin"} href=${link(name)} aria-current=${name === section && "page"}>${title}</a>`;
  const scoped = session && !SCREENS[screen]?.admin;
  return html`
    <header id="bar">
      <button class="skip" onClick=${() => document.getElementById("screen").focus()}>Skip to content</button>
      <a class="brand" href=${link("documents")}><img src="static/icon.svg" alt="" /><span>Pagetrail</span></a>
      ${session && html`<nav aria-label="Screens">${offered.map(tab)}</nav>`}
      ${
        scoped &&
        html`
        <div class="scope">
          <${CollectionPicker} screen=${section} chosen=${params.collection} />
          <${DatePicker} day=${params.as_of} />
        </div>
      `
      }
      <div class="tools">
        <button class="quiet theme" onClick=${switchTheme} aria-label="Switch between light and dark" title="Theme" />
        ${session?.keyed && html`<button class="quiet" onClick=${leave}>Sign out ${session.user}</button>`}
      </div>
    </header>
  `;
}
